// The inspector's page for a train.
import { button, el, iconButton } from "../dom.js";
import { distance, KMH, plural, speed } from "../format.js";
import { swatchOf } from "../map/palette.js";
import { explain } from "../trouble.js";
import { facts, heading } from "./parts.js";

/** @import { Methods, Order } from "../../js/types/protocol.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Part } from "./parts.js" */

const NOT_YET_KNOWN = "…";
const STATUSES = new Map([
  ["idle", ["Idle", ""]],
  ["running", ["Running", "good"]],
  ["dwelling", ["At a stop", ""]],
  ["waiting", ["Waiting", "warning"]],
  ["stored", ["In a depot", ""]],
]);

/**
 * @param {Scene} scene
 * @param {string} id
 * @returns {Part[]}
 */
export const trainParts = (scene, id) =>
  [titlePart, motionPart, waitingPart, schedulePart, drivePart].map((part) => part(scene, id));

/** @typedef {(scene: Scene, id: string) => Part} TrainPart */

/** @type {TrainPart} */
function titlePart(scene, id) {
  const { status } = scene.state.trains[id];
  const why = scene.trouble.get(id);
  const [word, tone] = why ? [why, "danger"] : (STATUSES.get(status) ?? [status, ""]);
  const follow = () => {
    scene.following = !scene.following;
    scene.announce();
  };
  const build = () => {
    const follower = iconButton("follow", "Follow", follow);
    follower.setAttribute("aria-pressed", String(scene.following));
    return [heading(scene, id, swatchOf(id), el("span", { class: "badge", "data-tone": tone }, word), follower)];
  };
  return { shows: [word, scene.following], build };
}

/** @type {TrainPart} */
function motionPart({ state, client, closeUp: { route, train } }, id) {
  const { cars, length, owner, drive, depot, why } = state.trains[id];
  const kmh = String(Math.round((client.trainPose(id)?.speed ?? 0) * KMH));
  const reversals = route?.reversals ? `, ${plural(route.reversals, "reversal")}` : "";
  const noRoute = drive ? "As you steer it" : "None";
  const way = route && (route.stop === undefined ? noRoute : `${distance(route.length)} to ${route.stop}${reversals}`);
  const turnouts = train?.turnouts?.map(({ junction, from, to }) => `${junction} (${from} → ${to})`);
  const entries = {
    Depot: depot,
    Why: why && explain(why),
    Route: way ?? NOT_YET_KNOWN,
    Turnouts: depot ? undefined : turnouts ? turnouts.join(", ") || "None under it" : NOT_YET_KNOWN,
    Owner: owner,
  };
  const size = `${plural(cars.length, "car")} · ${distance(length)}`;
  const build = () => [
    el("div", { class: "row" }, el("p", { class: "grow speed" }, kmh, el("small", {}, " km/h")), el("small", {}, size)),
    facts(entries),
  ];
  return { shows: [kmh, size, entries], build };
}

/** @type {TrainPart} */
function waitingPart(scene, id) {
  const others = scene.state.trains[id].waiting_for ?? [];
  const link = (/** @type {string} */ other) =>
    el(
      "p",
      {},
      button(other, () => scene.showTrain(other), { class: "link" }),
    );
  return { shows: others, build: () => (others.length > 0 ? [el("h3", {}, "Waiting for"), ...others.map(link)] : []) };
}

/** @param {Order} order */
const noteOn = ({ via, hold, dwell }) => (via !== undefined ? "via" : hold ? "hold" : dwell ? `${dwell} s` : "");

/** @type {TrainPart} */
function schedulePart(scene, train) {
  const { schedule, order: current, status, why } = scene.state.trains[train];
  const { orders, repeat } = schedule;
  const isAdding = scene.tool === "schedule";
  const isHeld = why?.cause === "hold";

  /** @type {(order: Order, index: number) => Node} */
  const row = (order, index) => {
    const name = order.stop ?? order.station ?? order.via;
    const drop = () =>
      scene.command("set_schedule", { train, orders: orders.filter((_, i) => i !== index), repeat, resume: true });
    const cells = [el("span", { class: "grow clip" }, name), el("small", {}, noteOn(order))];
    const isCurrent = String(index === current && status !== "idle");
    return el(
      "li",
      { class: "row", "aria-current": isCurrent },
      ...cells,
      scene.mayBuild && iconButton("close", `Drop ${name}`, drop),
    );
  };
  const actions = () => [
    button("Add stops", () => scene.useTool(isAdding ? "select" : "schedule"), {
      class: "grow",
      "aria-pressed": String(isAdding),
    }),
    isHeld && button("Release", () => scene.command("release", { train })),
    orders.length > 1 && button("Skip", () => scene.command("skip_order", { train })),
  ];
  const build = () => [
    el("h3", {}, orders.length > 0 && !repeat ? "Schedule, once" : "Schedule"),
    orders.length > 0
      ? el("ol", { class: "orders" }, ...orders.map(row))
      : el("p", { class: "faint" }, "No stops yet."),
    scene.mayBuild && el("div", { class: "row" }, ...actions()),
  ];
  return { shows: [schedule, current, status === "idle", isHeld, isAdding], build };
}

/** @type {TrainPart} */
function drivePart(scene, train) {
  const { drive, max_speed: most, can_reverse: canReverse } = scene.state.trains[train];
  /** @param {Partial<Methods["drive"]["params"]>} change */
  const send = (change) => {
    const present = scene.state.trains[train]?.drive;
    return scene.command("drive", { train, speed: 0, ...present, ...change });
  };
  const build = () => {
    if (!scene.mayBuild) return [];
    if (!drive) return [button("Drive it yourself", () => send({ speed: most / 2 }), { title: "Drops its schedule" })];
    const range = {
      type: "range",
      class: "grow",
      min: "0",
      max: String(most),
      step: String(most / 20),
      "aria-label": "Throttle",
    };
    const throttle = el("input", {
      ...range,
      value: String(drive.speed),
      change: () => send({ speed: throttle.valueAsNumber }),
    });
    const halt = () => send({ speed: 0 });
    const turns = /** @type {const} */ (["left", "straight", "right"]).map((turn) =>
      button(turn[0].toUpperCase() + turn.slice(1), () => send({ turn }), {
        class: "grow",
        "aria-pressed": String(turn === drive.turn),
      }),
    );
    return [
      el("h3", {}, `Driving, up to ${speed(drive.speed)}`),
      el(
        "div",
        { class: "row" },
        throttle,
        button("Halt", halt),
        canReverse && button("Reverse", () => send({ direction: "back" })),
      ),
      el("div", { class: "row", role: "group", "aria-label": "At turnouts" }, ...turns),
    ];
  };
  return { shows: [drive, most, canReverse], build };
}

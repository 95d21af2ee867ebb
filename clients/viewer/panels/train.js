// The inspector's page for a train.
import { button, el, iconButton } from "../dom.js";
import { distance, isolated, KMH, plural, speed, time } from "../format.js";
import { ordersAgain } from "../inverse.js";
import { laidAside, layAside } from "../laid-aside.js";
import { swatchOf } from "../map/palette.js";
import { explain, placeOf } from "../trouble.js";
import { orderPart } from "./order.js";
import { facts, heading, link, numberField } from "./parts.js";
import { scheduleButtonsPart, schedulePart } from "./schedule.js";

/** @import { Methods } from "../../js/types/protocol.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Page, Part } from "./parts.js" */

const NOT_YET_KNOWN = "…";
const STATUSES = new Map([
  ["idle", ["Idle", ""]],
  ["running", ["Running", "good"]],
  ["dwelling", ["At a stop", ""]],
  ["waiting", ["Waiting", "warning"]],
  ["stored", ["In a depot", ""]],
]);

/** @type {Page} */
export const trainPage = (scene, id) => ({
  controls: [titlePart, speedPart, drivePart, schedulePart, orderPart, scheduleButtonsPart, priorityPart].map((part) => part(scene, id)),
  news: [routePart, waitingPart].map((part) => part(scene, id)),
});

/** @typedef {(scene: Scene, id: string) => Part} TrainPart */

/** @type {TrainPart} */
function titlePart(scene, id) {
  const { status } = scene.state.trains[id];
  const why = scene.trouble.get(id);
  const [word, tone] = why ? [why, "danger"] : (STATUSES.get(status) ?? [status, ""]);
  const build = () => {
    const follower = iconButton("follow", "Follow", () => scene.toggleFollowing());
    follower.setAttribute("aria-pressed", String(scene.following));
    return [heading(scene, id, swatchOf(id), el("span", { class: "badge", "data-tone": tone }, word), follower)];
  };
  return { shows: [word, scene.following], build };
}

/** @type {TrainPart} */
function speedPart({ state, client }, id) {
  const { cars, length, why } = state.trains[id];
  const kmh = String(Math.round((client.trainPose(id)?.speed ?? 0) * KMH));
  // One line whatever it says, so that the buttons below stay put.
  const note = why ? explain({ cause: why.cause, until: why.until }) : `${plural(cars.length, "car")} · ${distance(length)}`;
  const build = () => [
    el("div", { class: "row" }, el("p", { class: "speed" }, kmh, el("small", {}, " km/h")), el("small", { class: "grow clip aside" }, note)),
  ];
  return { shows: [kmh, note], build };
}

/** @type {TrainPart} */
function routePart(scene, id) {
  const { state, closeUp: { route, train } } = scene;
  const { owner, drive, depot, why } = state.trains[id];
  const reversals = route?.reversals ? `, ${plural(route.reversals, "reversal")}` : "";
  const noRoute = drive ? "As you steer it" : "None";
  const way = route && (route.stop === undefined ? noRoute : `${distance(route.length)} to ${isolated(route.stop)}${reversals}`);
  const turnouts = train?.turnouts?.map(({ junction, from, to }) => `${junction} (${from} → ${to})`);
  const entries = {
    Depot: depot,
    Route: way ?? NOT_YET_KNOWN,
    Next: route?.halts?.map(({ stop, arrival }) => `${isolated(stop)} at ${time(arrival)}`).join("\n") || undefined,
    Turnouts: depot ? undefined : turnouts ? turnouts.join(", ") || "None under it" : NOT_YET_KNOWN,
    Owner: owner,
  };
  const [place, signal] = [placeOf(why, state), why?.signal];
  const go = () => (signal === undefined ? place && scene.showPlace(place) : scene.show({ kind: "signal", id: signal }));
  const cause = () => (why && (place || signal !== undefined) ? link(explain(why), go) : undefined);
  return { shows: [entries, why], build: () => [facts({ Why: cause(), ...entries })] };
}

/** @type {TrainPart} */
function waitingPart(scene, id) {
  const others = scene.state.trains[id].waiting_for ?? [];
  const row = (/** @type {string} */ other) => el("p", {}, link(other, () => scene.show({ kind: "train", id: other })));
  return { shows: others, build: () => (others.length > 0 ? [el("h3", {}, "Waiting for"), ...others.map(row)] : []) };
}

/** @type {TrainPart} */
function priorityPart(scene, train) {
  const { priority } = scene.state.trains[train];
  const set = (value = 0) => scene.edits.make(() => [{ method: "set_train", params: { train, priority: value } }]);
  return { shows: priority, build: () => [scene.may("set_train", scene.state.trains[train]) && numberField("Priority", priority ?? 0, set)] };
}

/** @type {TrainPart} */
function drivePart(scene, train) {
  const { drive, max_speed: most, can_reverse: canReverse } = scene.state.trains[train];
  /** @param {Partial<Methods["drive"]["params"]>} change */
  const send = (change) =>
    scene.edits.inTurn(async () => {
      const { drive: present, reversed } = scene.state.trains[train] ?? {};
      if (!present) return;
      // A `drive` that does not repeat a reversal calls it off.
      if (scene.reversing.get(train) !== reversed) scene.reversing.delete(train);
      if (change.direction === "back") scene.reversing.set(train, reversed);
      const direction = scene.reversing.has(train) ? "back" : "ahead";
      await scene.client.call("drive", { train, speed: present.speed, turn: present.turn, direction, ...change });
    });
  const takeOver = () =>
    scene.edits.make(() => {
      const { schedule, order, drive: already } = scene.state.trains[train];
      if (already) return [];
      layAside(scene, train, { schedule, order });
      scene.reversing.delete(train);
      return [{ method: "drive", params: { train, speed: most / 2 } }];
    });
  const aside = laidAside(scene, train);
  const build = () => {
    if (!scene.may("drive", scene.state.trains[train])) return [];
    if (!drive) return [button("Drive it yourself", takeOver)];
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
      aside && button("Hand it back", () => scene.edits.make(() => [ordersAgain(train, aside)])),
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

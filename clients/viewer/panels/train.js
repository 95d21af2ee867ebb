// The inspector's page for a train.
import { button, el, iconButton } from "../dom.js";
import { distance, isolated, KMH, plural, time } from "../format.js";
import { swatchOf } from "../map/palette.js";
import { restraintOn } from "../outlook.js";
import { explain, placeOf } from "../trouble.js";
import { driverParts } from "./driver.js";
import { orderPart } from "./order.js";
import { badge, facts, heading, link, numberField } from "./parts.js";
import { scheduleButtonsPart, schedulePart } from "./schedule.js";

/** @import { Scene } from "../scene.js" */
/** @import { Page, Part } from "./parts.js" */

const NOT_YET_KNOWN = "…";
const CAR_PIXELS = 40;
const PRIORITIES = { min: "-100", max: "100" };
const STATUSES = new Map([
  ["idle", ["Idle", ""]],
  ["running", ["Running", "good"]],
  ["dwelling", ["At a stop", ""]],
  ["waiting", ["Waiting", "warning"]],
  ["stored", ["In a depot", ""]],
]);

/** @type {Page} */
export const trainPage = (scene, id) => ({
  controls: [titlePart, speedPart, driverParts, schedulePart, orderPart, scheduleButtonsPart, priorityPart, shuntPart].flatMap((part) => part(scene, id)),
  news: [routePart, waitingPart].map((part) => part(scene, id)),
});

/** @typedef {(scene: Scene, id: string) => Part} TrainPart */

/** @type {TrainPart} */
function titlePart(scene, id) {
  const { status, powered } = scene.state.trains[id];
  const why = scene.trouble.get(id);
  const [word, tone] = why ? [why, "danger"] : powered === false ? ["Parked", ""] : (STATUSES.get(status) ?? [status, ""]);
  const build = () => {
    const follower = iconButton("follow", "Follow", () => scene.toggleFollowing());
    follower.setAttribute("aria-pressed", String(scene.following));
    return [heading(scene, id, swatchOf(id), badge(word, tone), follower)];
  };
  return { shows: [word, scene.following], build };
}

/** @type {TrainPart} */
function speedPart(scene, id) {
  const { state, client } = scene;
  const { cars, length, why, schedule, order } = state.trains[id];
  const hasLostPartner = why?.cause === "stop_gone" && schedule.orders[order]?.couple !== undefined;
  const kmh = String(Math.round((client.trainPose(id)?.speed ?? 0) * KMH));
  // One line whatever it says, so that the buttons below stay put.
  const cause = hasLostPartner ? "Its train to couple is gone" : why && explain({ cause: why.cause, until: why.until });
  const note = cause ?? restraintOn(scene, id) ?? `${plural(cars.length, "car")} · ${distance(length)}`;
  const build = () => [
    el("div", { class: "row" }, el("p", { class: "speed" }, kmh, el("small", {}, " km/h")), el("small", { class: "grow clip aside", title: note }, note)),
  ];
  return { shows: [kmh, note], build };
}

/** @type {TrainPart} */
function routePart(scene, id) {
  const { state, closeUp: { route, train } } = scene;
  const { owner, drive, depot, why, cars } = state.trains[id];
  const reversals = route?.reversals ? `, ${plural(route.reversals, "reversal")}` : "";
  const noRoute = drive ? "As you steer it" : "None";
  const { schedule, order } = state.trains[id];
  const goal = route?.stop ?? (route?.length ? schedule.orders[order]?.couple : undefined);
  const way = route && (goal === undefined ? noRoute : `${distance(route.length)} to ${isolated(goal)}${reversals}`);
  const turnouts = train?.turnouts?.map(({ junction, from, to }) => `${junction} (${from} → ${to})`);
  const entries = {
    Depot: depot,
    Route: way ?? NOT_YET_KNOWN,
    Next: route?.halts?.map(({ stop, arrival }) => `${isolated(stop)} at ${time(arrival)}`).join("\n") || undefined,
    Turnouts: depot ? undefined : turnouts ? turnouts.join(", ") || "None under it" : NOT_YET_KNOWN,
    "Turned round": cars.flatMap(({ flipped }, index) => (flipped ? [`car ${index + 1}`] : [])).join(", ") || undefined,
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
  return { shows: priority, build: () => [scene.may("set_train", scene.state.trains[train]) && numberField("Priority", priority ?? 0, set, PRIORITIES)] };
}

/** @type {TrainPart} */
function shuntPart(scene, train) {
  const found = scene.state.trains[train];
  const [mayCouple, mayUncouple] = [scene.may("couple", found), scene.may("uncouple", found)];
  const [isStored, isSingle] = [found.status === "stored", found.cars.length === 1];
  const uncouple = () => {
    const { camera, client } = scene;
    const middle = client.trainPose(train)?.cars[found.cars.length >> 1];
    const scale = Math.min(CAR_PIXELS / found.cars[0].length, (0.7 * Math.min(camera.width, camera.height)) / found.length);
    if (middle && camera.scale < scale) camera.glideTo(camera.viewOf(middle, scale));
    scene.useTool("uncouple");
  };
  const buttons = () => [
    mayCouple && button("Couple to…", () => scene.useTool("couple"), { class: "grow", disabled: isStored }),
    mayUncouple && button("Uncouple…", uncouple, { class: "grow", disabled: isStored || isSingle }),
  ];
  const build = () => [(mayCouple || mayUncouple) && el("div", { class: "row" }, ...buttons())];
  return { shows: [mayCouple, mayUncouple, isStored, found.cars.length], build, isJoined: true };
}

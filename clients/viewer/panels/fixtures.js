// The inspector's pages for stops and tracks.
import { button, choice, el } from "../dom.js";
import { assigning, dutyOf, withStopRenamed } from "../duty.js";
import { checkedName, compassWord, distance, height, isolated, percent, speed } from "../format.js";
import { addStopAgain } from "../inverse.js";
import { outlineOf } from "../map/outline.js";
import { oneWayBackward, parallelTo } from "../tools/reshape.js";
import { badge, facts, field, heading, link, numberField } from "./parts.js";

/** @import { Methods, Track } from "../../js/types/protocol.js" */
/** @import { Command } from "../inverse.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Page } from "./parts.js" */

/**
 * An id never changes, so the stop is made again, and every schedule is told.
 * @param {Scene} scene
 * @param {string} id
 * @param {string} name
 * @returns {Promise<Command[]>}
 */
async function renaming(scene, id, name) {
  const { stops, trains } = (await scene.client.call("get_state")).state;
  if (Object.hasOwn(stops, name)) throw new Error(`Another stop is called ${isolated(name)}.`);
  if (Object.values(trains).some(({ depot }) => depot === id)) throw new Error("A depot can be renamed only while it is empty.");
  const callers = Object.entries(trains).filter(([, { schedule }]) => schedule.orders.some(({ stop, via }) => (stop ?? via) === id));
  return [
    { method: "remove_stop", params: { stop: id } },
    addStopAgain(checkedName(name), stops[id]),
    ...callers.map(([caller, train]) => assigning(caller, withStopRenamed(dutyOf(train), id, name), true)),
  ];
}

/** @type {Page} */
export function stopPage(scene, id) {
  const stop = scene.state.stops[id];
  /** @param {() => Omit<Methods["set_stop"]["params"], "stop">} change */
  const set = (change) => scene.edits.make(() => [{ method: "set_stop", params: { stop: id, ...change() } }]);
  const rename = async (/** @type {string} */ name) => {
    const done = name && name !== id && (await scene.edits.make(() => renaming(scene, id, name)));
    // The field may have been left by picking something else.
    if (done && scene.selection?.id === id) scene.select({ kind: "stop", id: name });
    return done;
  };
  const fields = () => [
    field("Name", id, rename),
    field("Station", stop.station ?? "", (name) => set(() => ({ station: name ? checkedName(name) : null }))),
    numberField("Most trains", stop.limit, (limit) => set(() => ({ limit: limit ?? null })), { min: "0", placeholder: "Any" }),
  ];
  const mayChange = scene.may("set_stop", stop);
  const fixed = mayChange ? {} : { Station: stop.station, "Most trains": stop.limit?.toString() };
  const build = () => [
    heading(scene, id, undefined, badge(stop.depot ? "Depot" : "Stop")),
    facts({ ...fixed, Length: distance(stop.length), Track: stop.track, Owner: stop.owner }),
    ...(mayChange ? fields() : []),
  ];
  const stored = Object.keys(scene.state.trains).filter((train) => scene.state.trains[train].depot === id);
  const storedLink = (/** @type {string} */ train) => el("p", {}, link(train, () => scene.select({ kind: "train", id: train })));
  const listStored = () => (stored.length > 0 ? [el("h3", {}, "In the depot"), ...stored.map(storedLink)] : []);
  return { controls: [{ shows: stop, build }], news: [{ shows: stored, build: listStored }] };
}

/**
 * @param {Scene} scene
 * @param {string} id
 * @param {Track} track
 */
function directionChoice(scene, id, { one_way: oneWay, preferred, start }) {
  const [ahead, back] = [0, 180].map((turn) => `${compassWord(start.heading + turn)}wards`);
  const words = { both: "Both ways", forward: `Prefer ${ahead}`, backward: `Prefer ${back}`, only: `Only ${ahead}`, turned: `Only ${back}` };
  const present = oneWay ? "only" : (preferred ?? "both");
  const select = choice(words, present);
  select.disabled = !scene.may("set_track", scene.state.tracks[id]);
  select.addEventListener("change", () => {
    const chosen = select.value;
    select.value = present;
    scene.edits.make(async () => {
      if (chosen === "turned") return oneWayBackward((await scene.client.call("get_state")).state, id);
      const way = chosen === "forward" || chosen === "backward" ? chosen : null;
      return [{ method: "set_track", params: { track: id, one_way: chosen === "only", preferred: way } }];
    });
  });
  return el("label", { class: "field" }, "Direction", select);
}

/** @type {Page} */
export function trackPage(scene, id) {
  const track = scene.state.tracks[id];
  const { length, speed_limit: limit, speed_limits: ranges, pieces, start, end, owner } = track;
  /** @type {(label: string, side: number) => Node} */
  const parallel = (label, side) => button(label, () => scene.edits.make(() => [parallelTo(track, side)]), { class: "grow" });
  const build = () => {
    const radius = Math.min(...pieces.map((piece) => piece.radius ?? Infinity));
    const grade = Math.max(...pieces.map((piece) => Math.abs(piece.grade)));
    const { low, high } = outlineOf(track);
    const [left, right] = [90, 270].map((turn) => `Double to the ${compassWord(90 * Math.round((start.heading + turn) / 90))}`);
    return [
      heading(scene, id, undefined, badge("Track")),
      facts({
        Length: distance(length),
        "Speed limit": limit === undefined ? "None" : speed(limit),
        "In parts": ranges?.map((range) => `${speed(range.speed_limit)} from ${distance(range.from)} to ${distance(range.to)}`).join("\n"),
        "Tightest curve": radius < Infinity ? distance(radius) : undefined,
        Height: [...new Set([low, high].map(height))].join(" to "),
        "Steepest ramp": grade > 0 ? percent(grade) : undefined,
        "Open to": track.only?.join(", "),
        Owner: owner,
      }),
      directionChoice(scene, id, track),
      scene.may("lay_track") && el("div", { class: "row tight" }, parallel(left, 1), parallel(right, -1)),
    ];
  };
  return { controls: [{ shows: [length, limit, ranges, track.one_way, track.preferred, track.only, owner, start, end], build }], news: [] };
}

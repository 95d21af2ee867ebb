import { button, byId, el, refill } from "../dom.js";
import { distance, speed } from "../format.js";
import { facts, heading, metaPart } from "./parts.js";
import { trainParts } from "./train.js";

/** @import { Scene, Thing } from "../scene.js" */
/** @import { Part } from "./parts.js" */

/**
 * @param {Scene} scene
 * @returns {() => void} Brings it up to date.
 */
export function inspectorPanel(scene) {
  const node = byId("inspector");
  scene.eachClient((client) =>
    client.on("event", ({ type, train }) => {
      if (type === "removed" && train === scene.selectedTrain && !client.state.trains[train ?? ""]) scene.select();
    }),
  );

  return () => {
    const { selection, mayBuild } = scene;
    const parts = selection && partsOf(scene, selection);
    node.hidden = !parts;
    if (!parts) return;
    refill(node, selection, () => parts.map(() => el("section")));
    parts.forEach(({ shows, build }, i) => refill(node.children[i], [shows, mayBuild], build));
  };
}

/**
 * @param {Scene} scene
 * @param {Thing} thing
 * @returns {Part[] | undefined} Nothing if it is not in the mirror.
 */
function partsOf(scene, thing) {
  const { kind, id } = thing;
  const found = scene.state[`${kind}s`][id];
  if (!found) return undefined;
  const remove = () => [scene.mayBuild && button(`Remove ${kind}`, () => scene.remove(thing), { class: "danger" })];
  const own = { train: trainParts, stop: stopParts, track: trackParts }[kind](scene, id);
  return [...own, metaPart(found.meta), { shows: id, build: remove }];
}

/**
 * @param {Scene} scene
 * @param {string} id
 * @returns {Part[]}
 */
function stopParts(scene, id) {
  const stop = scene.state.stops[id];
  const build = () => [
    heading(scene, id, undefined, el("span", { class: "badge" }, "Stop")),
    facts({ Station: stop.station, Length: distance(stop.length), Track: stop.track, Owner: stop.owner }),
  ];
  return [{ shows: stop, build }];
}

/**
 * @param {Scene} scene
 * @param {string} id
 * @returns {Part[]}
 */
function trackParts(scene, id) {
  const { length, speed_limit: limit, one_way: oneWay, pieces, start, end, owner } = scene.state.tracks[id];
  const toggle = () => scene.command("set_track", { track: id, one_way: !oneWay });
  const build = () => {
    const radius = Math.min(...pieces.map((piece) => piece.radius ?? Infinity));
    const heights = [...new Set([start.z, end.z].map((z) => z.toFixed(1)))];
    return [
      heading(scene, id, undefined, el("span", { class: "badge" }, "Track")),
      facts({
        Length: distance(length),
        "Speed limit": limit === undefined ? "None" : speed(limit),
        "Tightest curve": radius < Infinity ? distance(radius) : undefined,
        Height: `${heights.join(" to ")} m`,
        Owner: owner,
      }),
      button("One way", toggle, { "aria-pressed": String(oneWay), disabled: !scene.mayBuild }),
    ];
  };
  return [{ shows: [length, limit, oneWay, owner, start, end], build }];
}

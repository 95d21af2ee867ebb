// The inspector's pages for signals and turnouts.
import { button, choice, el } from "../dom.js";
import { compassWord, distance, height, isolated } from "../format.js";
import { addSignalAgain } from "../inverse.js";
import { isSameLeg, locking } from "../locks.js";
import { vertexAt } from "../map/outline.js";
import { opposite } from "../tools/plan.js";
import { badge, facts, heading, link } from "./parts.js";

/** @import { Place } from "../../js/types/protocol.js" */
/** @import { Command } from "../inverse.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Page } from "./parts.js" */

/** @type {Page} */
export function signalPage(scene, id) {
  const signal = scene.state.signals[id];
  const { track, at, direction, hold, aspect, owner } = signal;
  const toggle = () => scene.edits.make(() => [{ method: "set_signal", params: { signal: id, hold: !hold } }]);
  /** @returns {Command[]} */
  const turning = () => [
    { method: "remove_signal", params: { signal: id } },
    addSignalAgain(id, { ...scene.state.signals[id], direction: opposite(direction) }),
  ];
  const buttons = () => [
    el(
      "div",
      { class: "row" },
      scene.may("set_signal", signal) && button("Hold at stop", toggle, { class: "grow", "aria-pressed": String(hold) }),
      scene.may("add_signal", signal) && button("Turn round", () => scene.edits.make(turning), { class: "grow" }),
    ),
  ];
  const about = () => {
    const place = scene.state.tracks[track] && vertexAt(scene.state.tracks[track], at);
    const way = place && compassWord((Math.atan2(place.sin, place.cos) * 180) / Math.PI + (direction === "forward" ? 0 : 180));
    return [facts({ "For trains going": way, Place: `${distance(at)} on ${isolated(track)}`, Owner: owner })];
  };
  const title = () => [heading(scene, id, undefined, aspect === "clear" ? badge("Signal: clear", "good") : badge("Signal: stop", "danger"))];
  return {
    controls: [
      { shows: aspect, build: title },
      { shows: [track, at, direction, owner], build: about, isJoined: true },
      { shows: [hold, direction, owner], build: () => (scene.may("set_signal", signal) ? buttons() : []), isJoined: true },
    ],
    news: [],
  };
}

/**
 * A track that loops back has two legs on one side.
 * @param {Place[]} side
 * @param {Place} leg
 */
const legName = (side, { track, at }) => (side.filter((leg) => leg.track === track).length > 1 ? `${track} at ${distance(at)}` : track);

/**
 * @param {Scene} scene
 * @param {string} id
 * @param {number} index Of the side.
 */
function lockChoice(scene, id, index) {
  const { sides, lock = [], heading: bearing } = scene.state.junctions[id];
  const side = sides[index];
  const locked = side.findIndex((leg) => lock.some((each) => isSameLeg(each, leg)));
  const present = locked < 0 ? "free" : `leg ${locked}`;
  const select = choice({ free: "Free", ...Object.fromEntries(side.map((leg, i) => [`leg ${i}`, `Locked to ${legName(side, leg)}`])) }, present);
  // A junction is the owner's of the oldest track at it, which comes first on one of its sides.
  select.disabled = !sides.some(([first]) => first && scene.may("set_junction", scene.state.tracks[first.track] ?? {}));
  select.addEventListener("change", () => {
    const chosen = side.filter((_, i) => `leg ${i}` === select.value);
    select.value = present;
    scene.edits.make(() => {
      const junction = scene.state.junctions[id];
      const others = junction.lock?.filter((leg) => !side.some((each) => isSameLeg(each, leg))) ?? [];
      return [locking(junction, [...others, ...chosen])];
    });
  });
  return el("label", { class: "field" }, `To the ${compassWord(bearing + (index === 0 ? 180 : 0))}`, select);
}

/** @type {Page} */
export function junctionPage(scene, id) {
  const { sides, lock, position, z } = scene.state.junctions[id];
  const legLink = (/** @type {Place} */ { track }) => el("p", {}, link(track, () => scene.select({ kind: "track", id: track })));
  const build = () => [
    heading(scene, id, undefined, badge("Turnout")),
    ...[0, 1].map((index) => sides[index].length > 1 && lockChoice(scene, id, index)),
    el("h3", {}, "Trains pass between"),
    ...sides[0].map(legLink),
    el("h3", {}, "And"),
    ...sides[1].map(legLink),
  ];
  const entries = { Blades: position?.map((leg, side) => isolated(legName(sides[side], leg))).join(" to "), Height: height(z) };
  return { controls: [{ shows: [sides, lock], build }], news: [{ shows: entries, build: () => [facts(entries)] }] };
}

import { isolated, time } from "./format.js";

/** @import { MirrorState } from "../js/src/index.js" */
/** @import { Cause, Why } from "../js/types/protocol.js" */

const STUCK = new Map([
  ["no_route", "No route"],
  ["stalled", "Stalled"],
]);

/** @type {Record<Cause, string>} */
const CAUSES = {
  dwell: "Dwelling",
  timetable: "Keeping to its timetable",
  headway: "Keeping its headway",
  hold: "Held until released",
  train: "Another train is in the way",
  stop_full: "Its stop is full",
  stop_gone: "Its stop is gone",
  not_connected: "The track ends",
  one_way: "One-way track",
  curve: "Too tight a curve",
  class: "Its class is not allowed",
  access: "The track’s owner has closed it",
  cannot_reverse: "It would have to reverse",
  too_long: "Too long to turn",
  grade: "Too steep",
  buffer: "A buffer stop",
  signal: "A signal is at stop",
  turnout: "A turnout is locked against it",
};

/** @param {Why} why */
export function explain({ cause, until, signal, track, at = 0 }) {
  if (signal !== undefined) return `The signal ${isolated(signal)} is at stop`;
  if (until !== undefined) return `Leaves at ${time(until)}`;
  return track === undefined ? CAUSES[cause] : `${CAUSES[cause]} at ${Math.round(at)} m on ${isolated(track)}`;
}

/**
 * Where to look for the cause, if that is known.
 * @param {Why | undefined} why
 * @param {MirrorState} state
 * @returns {{track: string, at: number} | undefined}
 */
export function placeOf(why, { signals }) {
  if (why?.signal !== undefined) return signals[why.signal];
  return why?.track === undefined ? undefined : { track: why.track, at: why.at ?? 0 };
}

/**
 * The trains that will not move until a player acts, and why.
 * @param {MirrorState["trains"]} trains
 * @param {Set<string>} reported Those named by `deadlock` events. Any that have moved on are taken out.
 */
export function findTrouble(trains, reported) {
  /** @type {Map<string, string>} */
  const trouble = new Map();
  /** @type {Map<string, string[]>} */
  const waiting = new Map();
  for (const [id, { status, waiting_for: others }] of Object.entries(trains)) {
    const why = STUCK.get(status);
    if (why) trouble.set(id, why);
    if (others?.length) waiting.set(id, others);
    else reported.delete(id);
  }
  for (const id of [...reported, ...rings(waiting)]) if (trains[id]) trouble.set(id, "Deadlock");
  return trouble;
}

/**
 * A deadlock is reported once, perhaps before this page was opened, so the state is searched too.
 * @param {Map<string, string[]>} waiting Whittled down to trains that wait only for each other.
 */
function rings(waiting) {
  for (let before = -1; before !== waiting.size;) {
    before = waiting.size;
    for (const [id, others] of waiting) if (!others.every((other) => waiting.has(other))) waiting.delete(id);
  }
  for (let before = -1; before !== waiting.size;) {
    before = waiting.size;
    const awaited = new Set([...waiting.values()].flat());
    for (const id of waiting.keys()) if (!awaited.has(id)) waiting.delete(id);
  }
  return waiting.keys();
}

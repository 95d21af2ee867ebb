// Locks as edits. A junction gets a new id whenever its track is laid again, so a lock that is kept
// for undo finds its junction by one of its legs.

/** @import { Junction, Place, State } from "../js/types/protocol.js" */
/** @import { Command } from "./inverse.js" */

const SAME_METRES = 0.05;

/** @type {(a: Place, b: Place) => boolean} */
export const isSameLeg = (a, b) => a.track === b.track && a.direction === b.direction && Math.abs(a.at - b.at) < SAME_METRES;

/** @param {Junction} junction */
export const isTurnout = ({ sides }) => sides[0].length + sides[1].length > 2;

/**
 * @param {Junction} junction
 * @param {Place[]} lock
 * @returns {Command}
 */
export const locking = ({ sides }, lock) => ({ method: "set_junction", params: { junction: "", lock }, leg: lock[0] ?? sides.flat()[0] });

/**
 * The junctions on a track that are locked.
 * @param {State} state
 * @param {string} track
 */
export const lockedOn = ({ junctions }, track) =>
  Object.values(junctions).filter(({ lock, sides }) => lock && sides.flat().some((leg) => leg.track === track));

/**
 * A command from `locking`, for the junction as it is now. Any other is left as it is.
 * @param {Command} command
 * @param {State} state
 * @returns {Command}
 */
export function aimed(command, { junctions }) {
  const { method, params, leg } = command;
  if (method !== "set_junction" || !leg) return command;
  const found = Object.entries(junctions).find(([, { sides }]) => sides.flat().some((each) => isSameLeg(each, leg)));
  if (!found) throw Object.assign(new Error("That turnout is gone."), { reason: "not_found" });
  const lock = found[1].sides.flat().filter((each) => params.lock?.some((wanted) => isSameLeg(each, wanted)));
  return { method, params: { junction: found[0], lock } };
}

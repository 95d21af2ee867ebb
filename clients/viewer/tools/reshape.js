// New track that is worked out from track that is there.
import { addSignalAgain, addStopAgain, layAgain, signalsOn, stopsOn } from "../inverse.js";
import { lockedOn, locking } from "../locks.js";
import { opposite } from "./plan.js";

/** @import { Place, State, Track } from "../../js/types/protocol.js" */
/** @import { Command } from "../inverse.js" */

export const TRACK_SPACING = 4.5;

/**
 * @param {Track} track
 * @param {number} side 1 for its left, -1 for its right.
 * @returns {Command}
 */
export function parallelTo({ start, pieces, speed_limit }, side) {
  const [offset, heading] = [side * TRACK_SPACING, (start.heading * Math.PI) / 180];
  const from = { ...start, x: start.x - offset * Math.sin(heading), y: start.y + offset * Math.cos(heading) };
  const shapes = pieces.map(({ length, radius, angle = 0, grade }) => {
    if (!radius) return { length, grade };
    const beside = radius - Math.sign(angle) * offset;
    if (beside <= 0) throw new Error("This track curves too tightly for another on that side.");
    return { radius: beside, angle, grade: (grade * radius) / beside };
  });
  return { method: "lay_track", params: { from, pieces: shapes, speed_limit } };
}

/**
 * One-way track runs forward, so to run the other way it is laid again from its far end.
 * @param {State} state
 * @param {string} id
 * @returns {Command[]}
 */
export function oneWayBackward(state, id) {
  const track = state.tracks[id];
  const mirrored = (/** @type {number} */ at) => Math.max(0, track.length - at);
  /** @type {(place: Place) => Place} */
  const moved = (place) => (place.track === id ? { track: id, at: mirrored(place.at), direction: opposite(place.direction) } : place);
  const turned = {
    ...track,
    start: { ...track.end, heading: (track.end.heading + 180) % 360 },
    pieces: track.pieces.map((piece) => ({ ...piece, angle: piece.angle && -piece.angle, grade: -piece.grade })).reverse(),
    speed_limits: track.speed_limits?.map((range) => ({ ...range, from: mirrored(range.to), to: mirrored(range.from) })),
    one_way: true,
    preferred: undefined,
  };
  return [
    { method: "remove_track", params: { track: id } },
    layAgain(id, turned),
    ...stopsOn(state, id).map(([name, stop]) => addStopAgain(name, stop.track === id ? { ...stop, at: mirrored(stop.at) } : stop)),
    ...signalsOn(state, id).map(([name, signal]) => addSignalAgain(name, { ...signal, ...moved(signal) })),
    ...lockedOn(state, id).map((junction) => locking(junction, junction.lock?.map(moved) ?? [])),
  ];
}

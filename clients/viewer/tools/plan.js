// Turns two points of a drag into the parameters of `lay_track`.
import { between, clamp } from "../map/box.js";
import { nearestTrack, vertexAt } from "../map/outline.js";
import { closest, reachOf } from "../map/pick.js";

/** @import { Direction, Methods, PlaceInput } from "../../js/types/protocol.js" */
/** @import { Point } from "../map/camera.js" */
/** @import { Scene } from "../scene.js" */

/**
 * A point, which may have snapped to a track. At a free end, `outward` leads off the track.
 * @typedef {Point & {on?: {track: string, at: PlaceInput["at"], z: number, cos: number, sin: number, outward?: Direction}}} Anchor
 */
/** @typedef {Methods["lay_track"]["params"]} Plan */

const TIGHTEST_RADIUS = 15;
const WIDEST_RADIUS = 400;
const SNAP_DEGREES = 2;

/**
 * Junctions attract from further off than plain track does.
 * @param {Scene} scene
 * @param {Point} point
 * @returns {Anchor}
 */
export function snap(scene, point) {
  const { tracks, junctions } = scene.state;
  const candidates = Object.values(junctions).map((junction) => ({ junction, distance: between(junction, point) }));
  const [behind = [], ahead = []] = closest(candidates, reachOf(scene) * 1.3)?.junction.sides ?? [];
  const leg = behind[0] ?? ahead[0];
  if (leg && tracks[leg.track]) {
    const { x, y, ...rest } = vertexAt(tracks[leg.track], leg.at);
    if (behind.length > 0 && ahead.length > 0)
      return { x, y, on: { ...rest, track: leg.track, at: placeOn(tracks[leg.track], leg.at) } };
    const isStart = leg.direction === "forward";
    return {
      x,
      y,
      on: { ...rest, track: leg.track, at: isStart ? "start" : "end", outward: isStart ? "backward" : "forward" },
    };
  }
  const near = nearestTrack(tracks, point, reachOf(scene));
  if (!near) return point;
  const { x, y, ...rest } = vertexAt(near.track, near.at);
  return { x, y, on: { ...rest, track: near.id, at: placeOn(near.track, near.at) } };
}

/**
 * The state's length is rounded, so the end is named rather than measured.
 * @param {{length: number}} track
 * @param {number} at
 */
const placeOn = ({ length }, at) => (at >= length ? "end" : at);

/**
 * The way to leave an anchor on a track, in order to head for a point.
 * @param {Anchor} anchor
 * @param {NonNullable<Anchor["on"]>} on
 * @param {Point} point
 * @returns {Direction}
 */
function leaving({ x, y }, { cos, sin, outward }, point) {
  return outward ?? ((point.x - x) * cos + (point.y - y) * sin >= 0 ? "forward" : "backward");
}

/** @type {(direction: Direction) => Direction} */
export const opposite = (direction) => (direction === "forward" ? "backward" : "forward");

/**
 * The ways to join two anchors, widest curves first.
 * @param {Anchor} start
 * @param {Anchor} end
 * @param {number} rise How much higher a loose end lies than the other.
 * @returns {Plan[]}
 */
export function plansFor(start, end, rise) {
  const length = between(start, end);
  if (start.on && end.on) {
    const from = { track: start.on.track, at: start.on.at, direction: leaving(start, start.on, end) };
    const to = { track: end.on.track, at: end.on.at, direction: opposite(leaving(end, end.on, start)) };
    return [1.2, 0.65, 0.45, 0.22].map((share) => ({
      from,
      to,
      radius: clamp(length * share, TIGHTEST_RADIUS, WIDEST_RADIUS),
    }));
  }
  if (start.on) return [branch(start, start.on, end, rise)];
  if (end.on) return [branch(end, end.on, start, rise)];
  const bearing = (Math.atan2(end.y - start.y, end.x - start.x) * 180) / Math.PI;
  const square = Math.round(bearing / 45) * 45;
  const heading = Math.abs(bearing - square) < SNAP_DEGREES ? square : bearing;
  return [{ from: { x: start.x, y: start.y, heading }, pieces: [{ length }], grade: (100 * rise) / length }];
}

/**
 * A curve off a track, and then a straight to a loose point.
 * @param {Anchor} anchor
 * @param {NonNullable<Anchor["on"]>} on
 * @param {Point} point
 * @param {number} rise
 * @returns {Plan}
 */
function branch(anchor, on, point, rise) {
  const direction = leaving(anchor, on, point);
  const from = { track: on.track, at: on.at, direction };
  const sign = direction === "forward" ? 1 : -1;
  const [dx, dy] = [point.x - anchor.x, point.y - anchor.y];
  const [ahead, aside] = [sign * (dx * on.cos + dy * on.sin), Math.abs(dy * on.cos - dx * on.sin)];
  if (on.outward && aside < (ahead * SNAP_DEGREES * Math.PI) / 180) {
    return { from, pieces: [{ length: ahead }], grade: (100 * rise) / ahead };
  }
  // Just inside the one arc that would reach the point: a wider curve would have to loop round.
  const radius = clamp((0.95 * (dx * dx + dy * dy)) / (2 * aside), TIGHTEST_RADIUS, WIDEST_RADIUS);
  return { from, to: { x: point.x, y: point.y, z: on.z + rise }, radius };
}

/**
 * The same rails, laid from their far end, so that a one-way track runs the way that it was dragged.
 * @param {Plan} plan
 * @param {import("../../js/types/protocol.js").Track} track What the plan gives.
 * @returns {Plan}
 */
export function turnedRound({ one_way }, { end, pieces }) {
  return {
    from: { ...end, heading: end.heading - 180 },
    pieces: pieces
      .map(({ length, radius, angle = 0, grade }) =>
        radius ? { radius, angle: -angle, grade: -grade } : { length, grade: -grade },
      )
      .reverse(),
    one_way,
  };
}

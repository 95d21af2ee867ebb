import { around, overlaps } from "./box.js";
import { legsOf, nearestTrack, vertexAt } from "./outline.js";
import { palette } from "./palette.js";
import { BED_SCALE } from "./rails.js";

/** @import { MirrorState } from "../../js/src/index.js" */
/** @import { Stop, Track } from "../../js/types/protocol.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {{id: string, stop: Stop, track: Track, centre: import("./outline.js").Vertex, side: number}} Platform */

/**
 * @param {Pen} pen
 * @param {MirrorState} state
 * @returns {Platform[]}
 */
export function platformsInView({ camera }, { stops, tracks }) {
  const box = camera.box();
  return Object.entries(stops).flatMap(([id, stop]) => {
    const centre = tracks[stop.track] && vertexAt(tracks[stop.track], stop.at);
    if (!centre || !overlaps(box, around(centre, stop.length / 2))) return [];
    const upper = centre.cos >= 0 ? 1 : -1;
    const side = camera.scale >= BED_SCALE ? freeSide(tracks, stop, centre, upper) : upper;
    return [{ id, stop, track: tracks[stop.track], centre, side }];
  });
}

/** @type {WeakMap<Stop, number>} */
const sides = new WeakMap();

/**
 * The side of its track that has more room for a platform: 1 for left, -1 for right.
 * @param {Record<string, Track>} tracks
 * @param {Stop} stop
 * @param {Platform["centre"]} centre
 * @param {number} preferred
 */
function freeSide(tracks, stop, { x, y, cos, sin }, preferred) {
  const room = (/** @type {number} */ side) =>
    nearestTrack(tracks, { x: x - sin * side * 12, y: y + cos * side * 12 }, 11)?.distance ?? 11;
  const isBlocked = (/** @type {number} */ side) =>
    nearestTrack(tracks, { x: x - sin * side * 4.5, y: y + cos * side * 4.5 }, 3.5);
  const score = (/** @type {number} */ side) => (isBlocked(side) ? -1 : room(side));
  const side = sides.get(stop) ?? (score(-preferred) > score(preferred) ? -preferred : preferred);
  sides.set(stop, side);
  return side;
}

/**
 * @param {Pen} pen
 * @param {MirrorState} state
 * @param {Platform[]} stops
 */
export function drawPlatforms(pen, { tracks }, stops) {
  const { scale } = pen.camera;
  const width = pen.size(3, 3 + 3 * Math.min(scale, 1));
  const offset = (pen.size(2, 1.5 + 2.5 * Math.min(scale, 1)) + width / 2) / scale;
  for (const { stop, centre, side } of stops) {
    const colour = stop.depot ? palette.depot : palette.platform;
    const beside = { x: centre.x - centre.sin * side * offset, y: centre.y + centre.cos * side * offset };
    if (stop.length * scale < width) {
      pen.disc(beside, width / 2, colour);
    } else {
      // A leg that runs against the stop's own track has its left on the other side.
      const legs = legsOf(stop);
      const isForward = (/** @type {(typeof legs)[0] | undefined} */ leg) => !leg || leg.to >= leg.from;
      const own = isForward(legs.find(({ track }) => track === stop.track));
      for (const leg of legs) {
        pen.stroke(pen.legs(tracks, [leg], (isForward(leg) === own ? side : -side) * offset), colour, width, { cap: "butt" });
      }
    }
  }
}

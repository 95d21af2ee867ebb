// Which way each turnout's blades lie, and which of its legs a lock has closed.
import { isSameLeg } from "../locks.js";
import { clamp } from "./box.js";
import { trace, vertexAt } from "./outline.js";
import { palette } from "./palette.js";

/** @import { MirrorState } from "../../js/src/index.js" */
/** @import { Junction, Place, Track } from "../../js/types/protocol.js" */
/** @import { Pen } from "./pen.js" */

/** From further off, a turnout's legs cannot be told apart. */
export const BLADE_SCALE = 0.8;
const BLADE_METRES = 40;

/** @type {(track: Track, leg: Place) => number} */
const bladesEnd = ({ length }, { at, direction }) => clamp(at + (direction === "forward" ? BLADE_METRES : -BLADE_METRES), 0, length);

/**
 * @param {Pen} pen
 * @param {MirrorState["tracks"]} tracks
 * @param {Junction[]} turnouts
 */
export function drawBlades(pen, tracks, turnouts) {
  const path = new Path2D();
  for (const { sides, position = [] } of turnouts) {
    position.forEach((leg, side) => {
      const track = tracks[leg.track];
      if (track && sides[side].length > 1) trace(path, pen.camera, track, leg.at, bladesEnd(track, leg));
    });
  }
  pen.stroke(path, palette.blade, pen.size(0.9, 3.2), { cap: "butt" });
}

/**
 * A square on the turnout, and a cross on each leg that is closed.
 * @param {Pen} pen
 * @param {MirrorState["tracks"]} tracks
 * @param {Junction[]} turnouts
 */
export function drawLocks(pen, tracks, turnouts) {
  const { camera, context } = pen;
  const crosses = new Path2D();
  const arm = 3.5 / camera.scale;
  context.fillStyle = palette.ink;
  for (const { x, y, sides, lock } of turnouts) {
    if (!lock) continue;
    context.fillRect(camera.left(x) - 4, camera.top(y) - 4, 8, 8);
    const isOpen = (/** @type {Place} */ leg) => lock.some((each) => isSameLeg(each, leg));
    for (const leg of sides.flatMap((side) => (side.some(isOpen) ? side : []))) {
      if (isOpen(leg) || !tracks[leg.track] || camera.scale < BLADE_SCALE) continue;
      const mark = vertexAt(tracks[leg.track], bladesEnd(tracks[leg.track], leg));
      for (const slant of [arm, -arm]) pen.line([{ x: mark.x - arm, y: mark.y - slant }, { x: mark.x + arm, y: mark.y + slant }], crosses);
    }
  }
  pen.stroke(crosses, palette.danger, 2);
}

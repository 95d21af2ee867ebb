// Track, at three levels of detail: a line, a line on its bed, and rails on sleepers.
import { trace, vertexAt } from "./outline.js";
import { palette } from "./palette.js";

/** @import { Track } from "../../js/types/protocol.js" */
/** @import { Bridge } from "./bridges.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {{track: Track, from: number, to: number}} Stretch */

export const BED_SCALE = 0.15;
const SLEEPER_SCALE = 3.5;
const BED_WIDTH = 4.2;
const HALF_GAUGE = 0.75;
const HALF_SLEEPER = 1.3;
const SHORTEST_BRIDGE_PIXELS = 18;
const ARROW_SPACING_PIXELS = 150;

/**
 * @param {Pen} pen
 * @param {Stretch[]} stretches
 * @param {number[]} offsets
 */
function pathOf({ camera }, stretches, offsets = [0]) {
  const path = new Path2D();
  for (const offset of offsets)
    for (const { track, from, to } of stretches) trace(path, camera, track, from, to, offset);
  return path;
}

/**
 * Evenly spaced places, which keep still as the view moves.
 * @param {Stretch} stretch
 * @param {number} spacing
 */
function* placesAlong({ track, from, to }, spacing) {
  const step = track.length / Math.max(1, Math.round(track.length / spacing));
  for (let at = (Math.ceil(from / step - 0.5) + 0.5) * step; at <= to; at += step) yield vertexAt(track, at);
}

/**
 * @param {Pen} pen
 * @param {Stretch[]} stretches
 */
export function drawTrack(pen, stretches) {
  const { scale } = pen.camera;
  if (scale >= BED_SCALE)
    pen.stroke(pathOf(pen, stretches), palette.bed, pen.size(BED_WIDTH, 3 + 5 * Math.min(scale, 1)));
  drawRails(pen, stretches);
  if (scale >= BED_SCALE) drawArrows(pen, stretches);
}

/**
 * @param {Pen} pen
 * @param {Stretch[]} stretches
 */
function drawRails(pen, stretches) {
  const { scale } = pen.camera;
  if (scale < SLEEPER_SCALE) {
    pen.stroke(pathOf(pen, stretches), palette.rail, pen.size(0.9, 1.9), { cap: "butt" });
    return;
  }
  const sleepers = new Path2D();
  for (const stretch of stretches) {
    for (const { x, y, cos, sin } of placesAlong(stretch, scale < 8 ? 1.6 : 0.8)) {
      const [dx, dy] = [sin * HALF_SLEEPER, cos * HALF_SLEEPER];
      pen.line(
        [
          { x: x - dx, y: y + dy },
          { x: x + dx, y: y - dy },
        ],
        sleepers,
      );
    }
  }
  pen.stroke(sleepers, palette.sleeper, pen.size(0.26, 1.6), { cap: "butt" });
  pen.stroke(pathOf(pen, stretches, [HALF_GAUGE, -HALF_GAUGE]), palette.rail, pen.size(0.13, 1.2), { cap: "butt" });
}

/**
 * @param {Pen} pen
 * @param {Stretch[]} stretches
 */
function drawArrows(pen, stretches) {
  const { scale } = pen.camera;
  const size = pen.size(1.1, scale < 0.6 ? 3.2 : 4) / scale;
  const arrows = new Path2D();
  for (const stretch of stretches) {
    if (!stretch.track.one_way || stretch.track.length * scale < 40) continue;
    for (const { x, y, cos, sin } of placesAlong(stretch, ARROW_SPACING_PIXELS / 2 ** Math.round(Math.log2(scale)))) {
      const wing = (/** @type {number} */ side) => ({
        x: x - (cos + side * sin) * size,
        y: y - (sin - side * cos) * size,
      });
      pen.line([wing(1), { x, y }, wing(-1)], arrows);
    }
  }
  pen.stroke(arrows, scale < SLEEPER_SCALE ? palette.rail : palette.ink, pen.size(0.3, 1.5));
}

/**
 * Bridges at one height are drawn together, so that tracks side by side share a deck.
 * @param {Pen} pen
 * @param {Bridge[]} bridges
 */
export function drawBridges(pen, bridges) {
  const spans = bridges.map(({ track, from, to }) => {
    const more = (pen.size(to - from, SHORTEST_BRIDGE_PIXELS) / pen.camera.scale - (to - from)) / 2;
    return { track, from: Math.max(0, from - more), to: Math.min(track.length, to + more) };
  });
  const path = pathOf(pen, spans);
  const width = pen.size(BED_WIDTH + 1, 4 + 5 * Math.min(pen.camera.scale, 1));
  const parapets = pen.size(0.7, 2.5);
  pen.stroke(path, "#000", width + 3.5 * parapets, { cap: "butt", alpha: 0.1 });
  pen.stroke(path, palette.rail, width + parapets, { cap: "butt" });
  pen.stroke(path, palette.deck, width, { cap: "butt" });
  drawRails(pen, spans);
}

// Signals. Each stands on the right of its track, as its trains see it, and points the way that they go.
import { around, overlaps } from "./box.js";
import { vertexAt } from "./outline.js";
import { palette } from "./palette.js";
import { BED_SCALE } from "./rails.js";

/** @import { MirrorState } from "../../js/src/index.js" */
/** @import { Place, Signal } from "../../js/types/protocol.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Vertex } from "./outline.js" */
/** @import { Pen } from "./pen.js" */

/** @type {WeakMap<Place, Vertex>} */
const feet = new WeakMap();

/** @param {Camera} camera */
const lampPixels = ({ scale }) => Math.min(3 + 2 * scale, 6.5);

/**
 * The corners of a signal's mast, from its track to its lamp.
 * @param {MirrorState["tracks"]} tracks
 * @param {Place} signal
 * @param {Camera} camera
 */
export function mastOf(tracks, signal, camera) {
  if (!tracks[signal.track]) return undefined;
  const foot = feet.get(signal) ?? vertexAt(tracks[signal.track], signal.at);
  feet.set(signal, foot);
  const sign = signal.direction === "forward" ? 1 : -1;
  const [cos, sin] = [foot.cos * sign, foot.sin * sign];
  const [out, on] = [Math.max(2.6, (lampPixels(camera) + 6) / camera.scale), (lampPixels(camera) + 6) / camera.scale];
  const knee = { x: foot.x + sin * out, y: foot.y - cos * out };
  return { foot, knee, lamp: { x: knee.x + cos * on, y: knee.y + sin * on }, cos, sin };
}

/**
 * Colour is not all that tells aspects apart: clear is an arrow, stop a disc, and held a disc with a bar.
 * @param {Pen} pen
 * @param {MirrorState["tracks"]} tracks
 * @param {Array<Place & Partial<Signal>>} signals One with no aspect is a ghost.
 */
export function drawSignals(pen, tracks, signals) {
  const { camera, context } = pen;
  if (camera.scale < BED_SCALE) return;
  const [box, radius] = [camera.box(), lampPixels(camera)];
  const reach = radius / camera.scale;
  const [masts, arrows, discs, ghosts, bars] = Array.from({ length: 5 }, () => new Path2D());
  for (const signal of signals) {
    const mast = mastOf(tracks, signal, camera);
    if (!mast || !overlaps(box, around(mast.lamp, 4 * reach))) continue;
    const { foot, knee, lamp, cos, sin } = mast;
    /** @type {(on: number, left: number) => {x: number, y: number}} */
    const near = (on, left) => ({ x: lamp.x + (cos * on - sin * left) * reach, y: lamp.y + (sin * on + cos * left) * reach });
    pen.line([foot, knee, lamp], masts);
    if (signal.aspect === "stop") {
      discs.moveTo(camera.left(lamp.x) + radius, camera.top(lamp.y));
      discs.arc(camera.left(lamp.x), camera.top(lamp.y), radius, 0, 2 * Math.PI);
    } else {
      pen.line([near(1.5, 0), near(-0.8, 1.15), near(-0.8, -1.15)], signal.aspect ? arrows : ghosts);
    }
    if (signal.hold) pen.line([near(0, 0.65), near(0, -0.65)], bars);
  }
  pen.stroke(masts, palette.ink, 1.4);
  for (const [lamps, colour] of /** @type {const} */ ([[arrows, palette.good], [discs, palette.danger], [ghosts, palette.accent]])) {
    context.fillStyle = colour;
    context.fill(lamps);
  }
  pen.stroke(bars, palette.card, radius * 0.45, { cap: "butt" });
}

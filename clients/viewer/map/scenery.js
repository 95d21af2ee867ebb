// What does not move. It has a canvas of its own, a little larger than the window, which the browser
// slides and stretches while the view changes: a large network is drawn only once the view rests.
import { isTurnout } from "../locks.js";
import { around, clamp, contains, grown, overlaps } from "./box.js";
import { findBridges } from "./bridges.js";
import { drawNames } from "./names.js";
import { stretchesIn } from "./outline.js";
import { palette } from "./palette.js";
import { Pen } from "./pen.js";
import { drawPlatforms, platformsInView } from "./platforms.js";
import { drawProfile, labelProfile } from "./profile.js";
import { BED_SCALE, drawTrack } from "./rails.js";

/** @import { MirrorState } from "../../js/src/index.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Bridge } from "./bridges.js" */
/** @import { Plate } from "./plates.js" */

const MARGIN_PIXELS = 160;
const REST_MS = 120;
const FEW_STRETCHES = 100;
const UNCROWDED_STRETCHES = 50;
const FINEST_WEIGHT = 0.5;
const BUSY_REPAINT_MS = 400;
const PROFILE_SCALE = 0.5;

export class Scenery {
  /** @type {Bridge[]} Drawn with the trains, since some pass under them. */
  bridges = [];
  /** @type {Plate[]} Drawn with the trains, which would otherwise hide them. */
  plates = [];
  /** @type {string[]} The turnouts in view. Their blades move too often to be drawn here. */
  turnouts = [];
  /** @type {Pen | undefined} The one that it was last drawn with. */
  pen;
  isStale = true;
  #canvas;
  #paintedAt = 0;
  #isHeavy = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /**
   * @param {Scene} scene
   * @param {number} now
   * @param {number} movedAt When the view last changed.
   * @returns {boolean} Whether it was drawn anew.
   */
  update(scene, now, movedAt) {
    const { camera } = scene;
    const old = this.pen?.camera;
    const isUncovered = !old || !contains(old.box(), camera.box());
    const isDue = this.isStale || isUncovered || old.scale !== camera.scale;
    const isOverdue = (isUncovered || this.isStale) && now - this.#paintedAt > BUSY_REPAINT_MS;
    const mayPaint = !this.#isHeavy || isOverdue || (!this.isStale && now - movedAt > REST_MS);
    const painted = old && !(isDue && mayPaint) ? old : this.#paint(scene, now);
    const corner = painted.toWorld({ x: 0, y: 0 });
    // On whole pixels of the screen, it stays sharp.
    const [left, top] = [camera.left(corner.x), camera.top(corner.y)].map(
      (offset) => Math.round(offset * devicePixelRatio) / devicePixelRatio,
    );
    this.#canvas.style.transform = `translate(${left}px, ${top}px) scale(${camera.scale / painted.scale})`;
    return painted !== old;
  }

  /**
   * @param {Scene} scene
   * @param {number} now
   */
  #paint({ camera, state, client }, now) {
    const pen = new Pen(this.#canvas, camera.widened(MARGIN_PIXELS));
    const box = grown(pen.camera.box(), 5);
    const stretches = Object.values(state.tracks).flatMap((track) =>
      stretchesIn(track, box).map(([from, to]) => ({ track, from, to })),
    );
    const platforms = platformsInView(pen, state);
    const isClose = camera.scale >= BED_SCALE;
    pen.weight = clamp(Math.sqrt(UNCROWDED_STRETCHES / stretches.length), FINEST_WEIGHT, 1);
    drawGrid(pen);
    pen.hasProfile = camera.scale >= PROFILE_SCALE && stretches.length <= FEW_STRETCHES;
    if (pen.hasProfile) drawProfile(pen, stretches);
    if (isClose) drawPlatforms(pen, state, platforms);
    drawTrack(pen, stretches);
    if (isClose) drawBuffers(pen, state);
    this.plates = drawNames(pen, camera, state.tracks, platforms);
    if (pen.hasProfile) labelProfile(pen, stretches);
    const tracks = isClose ? [...new Set(stretches.map(({ track }) => track))] : [];
    this.bridges = findBridges(tracks, client.settings?.headroom ?? Infinity);
    const junctions = isClose ? Object.entries(state.junctions) : [];
    this.turnouts = junctions.filter(([, each]) => isTurnout(each) && overlaps(box, around(each, 0))).map(([id]) => id);
    this.#isHeavy = stretches.length > FEW_STRETCHES;
    this.#paintedAt = now;
    this.isStale = false;
    this.pen = pen;
    return pen.camera;
  }
}

/**
 * The roundest length that is at most this long.
 * @param {number} metres
 */
export function roundLength(metres) {
  const power = 10 ** Math.floor(Math.log10(metres));
  return power * ([5, 2].find((factor) => factor * power <= metres) ?? 1);
}

/** @param {Pen} pen */
function drawGrid({ camera, context }) {
  const step = roundLength(120 / camera.scale);
  const { min_x, min_y, max_x, max_y } = camera.box();
  context.fillStyle = palette.grid;
  for (let x = Math.ceil(min_x / step) * step; x < max_x; x += step)
    context.fillRect(Math.round(camera.left(x)), 0, 1, camera.height);
  for (let y = Math.ceil(min_y / step) * step; y < max_y; y += step)
    context.fillRect(0, Math.round(camera.top(y)), camera.width, 1);
}

/**
 * @param {Pen} pen
 * @param {MirrorState} state
 */
function drawBuffers(pen, { junctions }) {
  const box = pen.camera.box();
  const half = pen.size(1.7, 2 + 2.5 * Math.min(pen.camera.scale, 1)) / pen.camera.scale;
  const bars = new Path2D();
  for (const {
    x,
    y,
    heading,
    sides: [behind, ahead],
  } of Object.values(junctions)) {
    if ((behind.length > 0 && ahead.length > 0) || !overlaps(box, around({ x, y }, 0))) continue;
    const [dx, dy] = [Math.sin((heading * Math.PI) / 180) * half, Math.cos((heading * Math.PI) / 180) * half];
    pen.line(
      [
        { x: x - dx, y: y + dy },
        { x: x + dx, y: y - dy },
      ],
      bars,
    );
  }
  pen.stroke(bars, palette.rail, pen.size(0.6, 2));
}

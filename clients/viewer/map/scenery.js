// What does not move. It has a canvas of its own, a little larger than the window, which the browser
// slides and stretches while the view changes: a large network is drawn only once the view rests.
import { around, clamp, contains, grown, overlaps } from "./box.js";
import { findBridges } from "./bridges.js";
import { legsOf, nearestTrack, stretchesIn, vertexAt } from "./outline.js";
import { palette } from "./palette.js";
import { Pen } from "./pen.js";
import { BED_SCALE, drawTrack } from "./rails.js";

/** @import { MirrorState } from "../../js/src/index.js" */
/** @import { Stop, Track } from "../../js/types/protocol.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Bridge } from "./bridges.js" */

const MARGIN_PIXELS = 160;
const REST_MS = 120;
const FEW_STRETCHES = 100;
const UNCROWDED_STRETCHES = 50;
const FINEST_WEIGHT = 0.5;
const BUSY_REPAINT_MS = 400;
const MOST_NAMES = 400;
const NAME_PIXELS = 20;

export class Scenery {
  /** @type {Bridge[]} Drawn with the trains, since some pass under them. */
  bridges = [];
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
    const stops = stopsInView(pen, state);
    const isClose = camera.scale >= BED_SCALE;
    pen.weight = clamp(Math.sqrt(UNCROWDED_STRETCHES / stretches.length), FINEST_WEIGHT, 1);
    drawGrid(pen);
    if (isClose) drawPlatforms(pen, state, stops);
    drawTrack(pen, stretches);
    if (isClose) drawBuffers(pen, state);
    drawNames(pen, state, stops);
    const tracks = isClose ? [...new Set(stretches.map(({ track }) => track))] : [];
    this.bridges = findBridges(tracks, client.settings?.headroom ?? Infinity);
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

/** @typedef {{id: string, stop: Stop, centre: import("./outline.js").Vertex, side: number}} StopInView */

/**
 * @param {Pen} pen
 * @param {MirrorState} state
 * @returns {StopInView[]}
 */
function stopsInView({ camera }, { stops, tracks }) {
  const box = camera.box();
  return Object.entries(stops).flatMap(([id, stop]) => {
    const centre = tracks[stop.track] && vertexAt(tracks[stop.track], stop.at);
    if (!centre || !overlaps(box, around(centre, stop.length / 2))) return [];
    const upper = centre.cos >= 0 ? 1 : -1;
    return [{ id, stop, centre, side: camera.scale >= BED_SCALE ? freeSide(tracks, stop, centre, upper) : upper }];
  });
}

/** @type {WeakMap<Stop, number>} */
const sides = new WeakMap();

/**
 * The side of its track that has more room for a platform: 1 for left, -1 for right.
 * @param {Record<string, Track>} tracks
 * @param {Stop} stop
 * @param {StopInView["centre"]} centre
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
 * @param {StopInView[]} stops
 */
function drawPlatforms(pen, { tracks }, stops) {
  const { scale } = pen.camera;
  const width = pen.size(3, 3 + 3 * Math.min(scale, 1));
  const offset = (pen.size(2, 1.5 + 2.5 * Math.min(scale, 1)) + width / 2) / scale;
  for (const { stop, centre, side } of stops) {
    const beside = { x: centre.x - centre.sin * side * offset, y: centre.y + centre.cos * side * offset };
    if (stop.length * scale < width) {
      pen.disc(beside, width / 2, palette.platform);
    } else {
      // A leg that runs against the stop's own track has its left on the other side.
      const legs = legsOf(stop);
      const isForward = (/** @type {(typeof legs)[0] | undefined} */ leg) => !leg || leg.to >= leg.from;
      const own = isForward(legs.find(({ track }) => track === stop.track));
      for (const leg of legs) {
        pen.stroke(pen.legs(tracks, [leg], (isForward(leg) === own ? side : -side) * offset), palette.platform, width, {
          cap: "butt",
        });
      }
    }
  }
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

/**
 * The side on which a name would cover less track.
 * @param {Record<string, Track>} tracks
 * @param {StopInView["centre"]} centre
 * @param {number} preferred
 * @param {number} scale
 */
function clearerSide(tracks, { x, y, cos, sin }, preferred, scale) {
  // Names are level, so one beside a line that runs north reaches further from it.
  const distances = [NAME_PIXELS, NAME_PIXELS * (1 + Math.abs(sin)), NAME_PIXELS * (1 + 2 * Math.abs(sin))];
  const covered = (/** @type {number} */ side) =>
    distances
      .map((pixels) => (side * pixels) / scale)
      .filter((out) => nearestTrack(tracks, { x: x - sin * out, y: y + cos * out }, NAME_PIXELS / 2 / scale)).length;
  return covered(-preferred) < covered(preferred) ? -preferred : preferred;
}

/**
 * One name for each station, larger stations first, and a mark where platforms are too small to see.
 * @param {Pen} pen
 * @param {MirrorState} state
 * @param {StopInView[]} stops
 */
function drawNames(pen, { tracks }, stops) {
  const { scale } = pen.camera;
  /** @type {Map<string, StopInView[]>} */
  const stations = new Map();
  for (const each of stops) {
    const name = each.stop.station ?? each.id;
    if (!stations.get(name)?.push(each)) stations.set(name, [each]);
  }
  const weight = (/** @type {StopInView[]} */ platforms) => platforms.length + (platforms[0].stop.station ? 1 : 0);
  const ranked = [...stations].sort(([, a], [, b]) => weight(b) - weight(a)).slice(0, MOST_NAMES);
  const isCrowded = scale < BED_SCALE && ranked.length > 40;
  for (const [name, platforms] of ranked) {
    if (isCrowded && !platforms[0].stop.station) continue;
    const { centre, side: usual } = platforms[0];
    // Where track lies thick no side is clear, and looking would cost the most.
    const side = pen.weight < 1 ? usual : clearerSide(tracks, centre, usual, scale);
    const away = { x: -centre.sin * side, y: centre.cos * side };
    const reach = (/** @type {StopInView} */ each) => each.centre.x * away.x + each.centre.y * away.y;
    const { id: stop, centre: outermost } = platforms.reduce((a, b) => (reach(b) > reach(a) ? b : a));
    if (scale < BED_SCALE) pen.disc(outermost, 3.2, palette.card, palette.ink, 1.4);
    const gap = scale < BED_SCALE ? 4 : pen.size(5.5, 11);
    pen.label(name, outermost, { away, gap, size: isCrowded ? 11 : 13, room: isCrowded ? 22 : 0, stop });
  }
}

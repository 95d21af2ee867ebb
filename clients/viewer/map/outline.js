// Tracks as lines of points, for drawing them and finding them under the pointer.
import { trackPose } from "../../js/src/index.js";
import { around, clamp, contains, overlaps } from "./box.js";

/** @import { Leg, Region, Stop, Track } from "../../js/types/protocol.js" */
/** @import { Camera, Point } from "./camera.js" */

/** @typedef {{at: number, x: number, y: number, z: number, cos: number, sin: number}} Vertex */
/** @typedef {{vertices: Vertex[], box: Region, low: number, high: number}} Outline */

const SAG_METRES = 0.03;
const MOST_DEGREES_A_STEP = 10;
const MOST_VERTICES = 20_000;
const LEAST_PIXELS_A_STEP = 3;

/** @type {WeakMap<Track, Outline>} */
const outlines = new WeakMap();

/**
 * @param {Track} track
 * @param {number} at
 * @returns {Vertex}
 */
export function vertexAt(track, at) {
  const { x, y, z, heading } = trackPose(track, at);
  return { at, x, y, z, cos: Math.cos((heading * Math.PI) / 180), sin: Math.sin((heading * Math.PI) / 180) };
}

/** @param {Track} track */
export function outlineOf(track) {
  let outline = outlines.get(track);
  if (!outline) outlines.set(track, (outline = makeOutline(track)));
  return outline;
}

/**
 * @param {Track} track
 * @returns {Outline}
 */
function makeOutline(track) {
  const vertices = [vertexAt(track, 0)];
  let start = 0;
  for (const { length, radius, angle = 0 } of track.pieces) {
    const wanted = radius
      ? Math.max(length / Math.sqrt(8 * radius * SAG_METRES), Math.abs(angle) / MOST_DEGREES_A_STEP)
      : 1;
    const steps = Math.ceil(Math.min(wanted, MOST_VERTICES / track.pieces.length));
    for (let i = 1; i <= steps; i++) vertices.push(vertexAt(track, start + (length * i) / steps));
    start += length;
  }
  const box = around(vertices[0], 0);
  let [low, high] = [Infinity, -Infinity];
  for (const { x, y, z } of vertices) {
    box.min_x = Math.min(box.min_x, x);
    box.max_x = Math.max(box.max_x, x);
    box.min_y = Math.min(box.min_y, y);
    box.max_y = Math.max(box.max_y, y);
    low = Math.min(low, z);
    high = Math.max(high, z);
  }
  return { vertices, box, low, high };
}

/**
 * The stretches of a track that lie in a box.
 * @param {Track} track
 * @param {Region} box
 * @returns {Array<[number, number]>}
 */
export function stretchesIn(track, box) {
  const { vertices, box: own } = outlineOf(track);
  if (contains(box, own)) return [[0, track.length]];
  /** @type {Array<[number, number]>} */
  const stretches = [];
  for (let i = 1; i < vertices.length && overlaps(box, own); i++) {
    const [a, b] = [vertices[i - 1], vertices[i]];
    const [x1, x2] = [(box.min_x - a.x) / (b.x - a.x), (box.max_x - a.x) / (b.x - a.x)];
    const [y1, y2] = [(box.min_y - a.y) / (b.y - a.y), (box.max_y - a.y) / (b.y - a.y)];
    const enters = Math.max(0, Math.min(x1, x2), Math.min(y1, y2));
    const leaves = Math.min(1, Math.max(x1, x2), Math.max(y1, y2));
    if (!(enters < leaves)) continue;
    const last = stretches.at(-1);
    const to = leaves === 1 ? b.at : a.at + (b.at - a.at) * leaves;
    if (enters === 0 && last?.[1] === a.at) last[1] = to;
    else stretches.push([a.at + (b.at - a.at) * enters, to]);
  }
  return stretches;
}

/**
 * Adds a stretch of track to a path.
 * @param {CanvasPath} path
 * @param {Camera} camera
 * @param {Track} track
 * @param {number} from
 * @param {number} to
 * @param {number} [offset] Metres to the left.
 */
export function trace(path, camera, track, from, to, offset = 0) {
  const { vertices } = outlineOf(track);
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  /** @type {(verb: "moveTo" | "lineTo", vertex: Vertex) => void} */
  const go = (verb, { x, y, cos, sin }) => path[verb](camera.left(x - sin * offset), camera.top(y + cos * offset));
  go("moveTo", low === 0 ? vertices[0] : vertexAt(track, low));
  let last = low;
  for (const vertex of vertices) {
    if (vertex.at >= high) break;
    if ((vertex.at - last) * camera.scale < LEAST_PIXELS_A_STEP) continue;
    go("lineTo", vertex);
    last = vertex.at;
  }
  go("lineTo", high === track.length ? vertices[vertices.length - 1] : vertexAt(track, high));
}

/**
 * How far a point is from a segment, and the share of the segment at which it is nearest.
 * @param {Point} point
 * @param {Point} a
 * @param {Point} b
 */
export function project({ x, y }, a, b) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const share = clamp(((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return { share, distance: Math.hypot(a.x + dx * share - x, a.y + dy * share - y) };
}

/**
 * @param {Record<string, Track>} tracks
 * @param {Point} point
 * @param {number} within
 * @returns {{id: string, track: Track, at: number, distance: number} | undefined}
 */
export function nearestTrack(tracks, point, within) {
  const reach = around(point, within);
  let best;
  for (const id in tracks) {
    const { vertices, box } = outlineOf(tracks[id]);
    if (!overlaps(box, reach)) continue;
    for (let i = 1; i < vertices.length; i++) {
      const [a, b] = [vertices[i - 1], vertices[i]];
      const { share, distance } = project(point, a, b);
      if (distance >= within) continue;
      best = { id, track: tracks[id], at: Math.min(a.at + (b.at - a.at) * share, tracks[id].length), distance };
      within = distance;
    }
  }
  return best;
}

/**
 * @param {Stop} stop
 * @returns {Leg[]}
 */
export const legsOf = ({ legs, track, at, length }) => legs ?? [{ track, from: at - length / 2, to: at + length / 2 }];

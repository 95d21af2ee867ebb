// Whole figures of track from one drag: an oval, a passing loop and a bridge.
import { between, overlaps } from "../map/box.js";
import { crossings } from "../map/bridges.js";
import { outlineOf, vertexAt } from "../map/outline.js";
import { TRACK_SPACING } from "./reshape.js";

/** @import { MirrorState } from "../../js/src/index.js" */
/** @import { Direction, PieceInput, Place, Track } from "../../js/types/protocol.js" */
/** @import { Point } from "../map/camera.js" */
/** @import { Anchor, Plan } from "./plan.js" */

const TIGHTEST_OVAL = 25;
const SHORTEST_LOOP = 80;
const LONGEST_LEAD = 60;
const WALK_METRES = 2;
const LOOP_POINT_METRES = 15;
const MOST_STEPS = 5000;
const STEEPEST_RAMP = 20;
const DECK_MARGIN = 0.5;
// Nearer to an end than this, a track that is met is one that is joined.
const JOIN_METRES = 5;

/**
 * It fills the box with these corners.
 * @param {Point} a
 * @param {Point} b
 * @returns {Plan}
 */
export function oval(a, b) {
  const [wide, tall] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
  const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
  const radius = Math.max(Math.min(wide, tall) / 2, TIGHTEST_OVAL);
  const length = Math.max(Math.max(wide, tall) - 2 * radius, 1);
  const from = wide >= tall ? { x: x - length / 2, y: y - radius, heading: 0 } : { x: x + radius, y: y - length / 2, heading: 90 };
  const half = [{ length }, { radius, angle: 180 }];
  return { from, pieces: [...half, ...half] };
}

/**
 * Places at even steps along a line, which carries on from one track into the next.
 * @param {MirrorState} state
 * @param {Place} place
 * @param {number} step
 */
function* walk({ tracks, junctions }, { track, at, direction }, step) {
  while (tracks[track]) {
    const [sign, { length }] = [direction === "forward" ? 1 : -1, tracks[track]];
    for (; at >= 0 && at <= length; at += sign * step) {
      const { cos, sin, ...point } = vertexAt(tracks[track], at);
      yield { ...point, cos: cos * sign, sin: sin * sign, place: { track, at, direction } };
    }
    const end = sign > 0 ? length : 0;
    const isBehind = (/** @type {Place} */ leg) => leg.track === track && leg.direction !== direction && Math.abs(leg.at - end) < 0.01;
    const sides = Object.values(junctions).find((junction) => junction.sides.flat().some(isBehind))?.sides;
    const next = sides?.[sides[0].some(isBehind) ? 1 : 0][0];
    if (!next) return;
    at = next.at + (next.direction === "forward" ? 1 : -1) * Math.abs(at - end);
    ({ track, direction } = next);
  }
}

/**
 * The line from an anchor to where it comes nearest to a point, whichever way that is.
 * @param {MirrorState} state
 * @param {Anchor} start
 * @param {Point} point
 */
function lineTowards(state, start, point) {
  if (!start.on) throw new Error("A passing loop begins on track: drag along some.");
  const { track, at } = start.on;
  const reach = 2 * between(start, point);
  const step = Math.max(WALK_METRES, reach / MOST_STEPS);
  const ways = /** @type {Direction[]} */ (["forward", "backward"]).map((direction) => {
    const steps = [];
    const from = { track, at: at === "start" ? 0 : at === "end" ? state.tracks[track].length - 0.001 : at, direction };
    for (const each of walk(state, from, step)) if (steps.push(each) * step > reach) break;
    const misses = steps.map((each) => between(each, point));
    const miss = Math.min(...misses);
    return { steps: steps.slice(0, misses.indexOf(miss) + 1), step, miss };
  });
  return ways[0].miss <= ways[1].miss ? ways[0] : ways[1];
}

/**
 * It leaves the line, runs beside it on the pointer's side, and joins it again.
 * @param {MirrorState} state
 * @param {Anchor} start
 * @param {Point} point
 * @returns {Plan}
 */
export function passingLoop(state, start, point) {
  const { steps, step } = lineTowards(state, start, point);
  const length = (steps.length - 1) * step;
  if (length < SHORTEST_LOOP) throw new Error(`Drag along at least ${SHORTEST_LOOP} m of track.`);
  const last = steps[steps.length - 1];
  const offset = TRACK_SPACING * ((point.y - last.y) * last.cos - (point.x - last.x) * last.sin < -0.5 ? -1 : 1);
  const lead = Math.min(LONGEST_LEAD, length / 3);
  const count = Math.min(Math.ceil((length - 2 * lead) / LOOP_POINT_METRES), MOST_STEPS / 10);
  const beside = Array.from({ length: count + 1 }, (_, i) => lead + ((length - 2 * lead) * i) / count);
  const through = beside.map((along) => {
    const { x, y, z, cos, sin } = steps[Math.round(along / step)];
    return { x: x - sin * offset, y: y + cos * offset, z };
  });
  return { from: steps[0].place, through, to: last.place };
}

/**
 * The pieces of a part of a track, at one even grade.
 * @param {Track} track
 * @param {number} from
 * @param {number} to
 * @param {number} rise
 * @returns {PieceInput[]}
 */
function regraded({ pieces }, from, to, rise) {
  const grade = (100 * rise) / (to - from);
  if (!(to > from && Math.abs(grade) <= STEEPEST_RAMP)) throw new Error("There is no room for the ramps: start and end further off.");
  let end = 0;
  return pieces.flatMap(({ length: whole, radius, angle = 0 }) => {
    end += whole;
    const length = Math.min(to, end) - Math.max(from, end - whole);
    if (length < 1e-3) return [];
    return [radius ? { radius, angle: (angle * length) / whole, grade } : { length, grade }];
  });
}

/**
 * The same way as a track takes, but up a ramp, over all that it crosses, and down again.
 * @param {Track} track
 * @param {Track[]} others
 * @param {number} headroom
 * @returns {Plan}
 */
export function bridge(track, others, headroom) {
  const { start, end, length } = track;
  const near = others.filter((other) => overlaps(outlineOf(other).box, outlineOf(track).box));
  const crossed = near.flatMap((other) => crossings(track, other)).filter(({ at }) => at > JOIN_METRES && at < length - JOIN_METRES);
  const spans = crossed.length > 0 ? crossed : [{ from: length * 0.45, to: length * 0.55, at: length / 2, rise: 0 }];
  const [from, to] = [Math.min(...spans.map((span) => span.from)), Math.max(...spans.map((span) => span.to))];
  const deck = Math.max(...spans.map(({ at, rise }) => vertexAt(track, at).z - rise)) + headroom + DECK_MARGIN;
  const pieces = [regraded(track, 0, from, deck - start.z), regraded(track, from, to, 0), regraded(track, to, length, end.z - deck)];
  return { from: start, pieces: pieces.flat() };
}

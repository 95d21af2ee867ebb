// What a plan does not show of a track: its ramps, its heights and its partial speed limits.
import { height, percent, speed } from "../format.js";
import { between } from "./box.js";
import { trace, vertexAt } from "./outline.js";
import { palette } from "./palette.js";

/** @import { Track } from "../../js/types/protocol.js" */
/** @import { Point } from "./camera.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Stretch } from "./rails.js" */

const LEAST_GRADE = 0.1;
const LEAST_RISE = 0.5;
const SHORTEST_PIXELS = 30;
const REPEAT_PIXELS = 80;
const BANK_STEPS = 4;

/**
 * Each run of pieces that climb, or that fall.
 * @param {Track} track
 */
export function rampsOf({ pieces }) {
  /** @type {Array<{from: number, to: number, rise: number}>} */
  const ramps = [];
  let at = 0;
  for (const { length, grade } of pieces) {
    const [last, rise, to] = [ramps.at(-1), (length * grade) / 100, at + length];
    if (Math.abs(grade) >= LEAST_GRADE) {
      if (last?.to === at && last.rise * rise > 0) Object.assign(last, { to, rise: last.rise + rise });
      else ramps.push({ from: at, to, rise });
    }
    at = to;
  }
  return ramps.filter(({ rise }) => Math.abs(rise) >= LEAST_RISE);
}

/**
 * Those parts of a track that reach into the stretch and are long enough to see, with the middle of what shows.
 * @template {{from: number, to: number}} Part
 * @param {Pen} pen
 * @param {Stretch} stretch
 * @param {Part[]} parts
 */
const showing = ({ camera }, { from, to }, parts) =>
  parts
    .filter((part) => part.from < to && part.to > from && (part.to - part.from) * camera.scale >= SHORTEST_PIXELS)
    .map((part) => ({ ...part, middle: (Math.max(part.from, from) + Math.min(part.to, to)) / 2 }));

/**
 * Goes under the track: a bank that widens as a ramp climbs, and a band along each limit.
 * @param {Pen} pen
 * @param {Stretch[]} stretches
 */
export function drawProfile(pen, stretches) {
  const banks = Array.from({ length: BANK_STEPS }, () => new Path2D());
  const limits = new Path2D();
  for (const stretch of stretches) {
    const { track } = stretch;
    for (const { from, to, rise } of showing(pen, stretch, rampsOf(track))) {
      const [foot, top] = rise > 0 ? [from, to] : [to, from];
      banks.forEach((bank, i) => trace(bank, pen.camera, track, foot + ((top - foot) * i) / BANK_STEPS, top));
    }
    for (const { from, to } of track.speed_limits ?? []) trace(limits, pen.camera, track, from, to);
  }
  banks.forEach((bank, i) => pen.stroke(bank, palette.sleeper, pen.size(6 + 2 * i, 11 + 4 * i), { cap: "butt", alpha: 0.18 }));
  pen.stroke(limits, palette.warning, pen.size(7, 13), { cap: "butt", alpha: 0.4 });
}

/**
 * @param {Pen} pen
 * @param {Stretch[]} stretches
 */
export function labelProfile(pen, stretches) {
  /** @type {Array<Point & {text: string}>} Where two ramps meet, one height will do. */
  const written = [];
  for (const stretch of stretches) {
    const { track } = stretch;
    /** @type {(text: string, at: number, colour: string) => void} */
    const write = (text, at, colour) => {
      const point = vertexAt(track, Math.min(at, track.length));
      if (written.some((other) => other.text === text && between(other, point) * pen.camera.scale < REPEAT_PIXELS)) return;
      pen.label(text, point, { away: { x: point.sin, y: -point.cos }, gap: pen.size(5, 8), size: 11, colour });
      written.push({ ...point, text });
    };
    for (const { speed_limit, middle } of showing(pen, stretch, track.speed_limits ?? [])) write(speed(speed_limit), middle, palette.warning);
    for (const { from, to, rise, middle } of showing(pen, stretch, rampsOf(track))) {
      write(percent((100 * rise) / (to - from)), middle, palette.faint);
      const top = rise > 0 ? to : from;
      write(`▲ ${height(vertexAt(track, Math.min(top, track.length)).z)}`, top, palette.faint);
    }
  }
}

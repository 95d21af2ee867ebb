/** @import { Region } from "../../js/types/protocol.js" */
/** @import { Point } from "./camera.js" */

/** @type {(point: Point, reach: number) => Region} */
export const around = ({ x, y }, reach) => ({ min_x: x - reach, min_y: y - reach, max_x: x + reach, max_y: y + reach });

/** @type {(box: Region, by: number) => Region} */
export const grown = (box, by) => ({
  min_x: box.min_x - by,
  min_y: box.min_y - by,
  max_x: box.max_x + by,
  max_y: box.max_y + by,
});

/** @type {(a: Region, b: Region) => Region} */
export const union = (a, b) => ({
  min_x: Math.min(a.min_x, b.min_x),
  min_y: Math.min(a.min_y, b.min_y),
  max_x: Math.max(a.max_x, b.max_x),
  max_y: Math.max(a.max_y, b.max_y),
});

/** @type {(outer: Region, inner: Region) => boolean} */
export const contains = (outer, inner) =>
  outer.min_x <= inner.min_x && outer.min_y <= inner.min_y && outer.max_x >= inner.max_x && outer.max_y >= inner.max_y;

/** @type {(a: Region, b: Region) => boolean} */
export const overlaps = (a, b) => a.min_x <= b.max_x && b.min_x <= a.max_x && a.min_y <= b.max_y && b.min_y <= a.max_y;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(a: Point, b: Point) => number} */
export const between = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

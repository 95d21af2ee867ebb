/** @import { Path, Pose, Track } from "../types/protocol.js" */

/**
 * A straight or an arc that begins at the distance `from`. Angles are in radians.
 * @typedef {{from: number, length: number, curvature: number, slope: number} & Pose} Link
 */

export const RADIANS = Math.PI / 180;

/** @param {number} radians */
export const toHeading = (radians) => (((radians / RADIANS) % 360) + 360) % 360;

/**
 * @param {Link} link
 * @param {number} along
 * @returns {Pose}
 */
function advance(link, along) {
  const half = (link.curvature * along) / 2;
  const chord = half === 0 ? along : (along * Math.sin(half)) / half;
  return {
    x: link.x + chord * Math.cos(link.heading + half),
    y: link.y + chord * Math.sin(link.heading + half),
    z: link.z + along * link.slope,
    heading: link.heading + 2 * half,
  };
}

/** Pieces laid end to end. Beyond either end, the piece there runs on. */
export class Chain {
  /** @type {Link[]} */
  #links = [];

  /** @param {Path} path */
  constructor({ start, pieces }) {
    let pose = { x: 0, y: 0, z: 0, heading: 0 };
    this.end = start;
    for (const [length, angle = 0, grade = 0, x, y = 0, z = 0, heading = 0] of pieces) {
      if (x !== undefined) pose = { x, y, z, heading: heading * RADIANS };
      const curvature = angle === 0 ? 0 : (angle * RADIANS) / length;
      const link = { ...pose, from: this.end, length, curvature, slope: grade / 100 };
      this.#links.push(link);
      pose = advance(link, length);
      this.end += length;
    }
  }

  /**
   * @param {number} distance
   * @returns {Pose} Its heading is in radians.
   */
  at(distance) {
    const links = this.#links;
    let low = 0;
    for (let high = links.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (links[middle].from <= distance) low = middle;
      else high = middle;
    }
    return advance(links[low], distance - links[low].from);
  }
}

/** @type {WeakMap<object, Chain>} */
const chains = new WeakMap();

/**
 * @param {Path | Track} shape
 * @returns {Chain}
 */
export function chainOf(shape) {
  let chain = chains.get(shape);
  if (!chain) chains.set(shape, (chain = new Chain("length" in shape ? pathOf(shape) : shape)));
  return chain;
}

/**
 * @param {Track} track
 * @returns {Path}
 */
function pathOf({ start: { x, y, z, heading }, pieces }) {
  return {
    start: 0,
    pieces: pieces.map(({ length, angle = 0, grade }, index) =>
      index === 0 ? [length, angle, grade, x, y, z, heading] : [length, angle, grade],
    ),
  };
}

/**
 * Where a distance along a track lies, and which way is forward there.
 * @param {Track} track
 * @param {number} at
 * @returns {Pose}
 */
export function trackPose(track, at) {
  const pose = chainOf(track).at(at);
  pose.heading = toHeading(pose.heading);
  return pose;
}

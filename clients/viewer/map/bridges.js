// The state has no bridges, only heights: a bridge is where one track passes clear over another.
import { around, overlaps } from "./box.js";
import { outlineOf, vertexAt } from "./outline.js";

/** @import { Track } from "../../js/types/protocol.js" */
/** @import { Vertex } from "./outline.js" */
/** @typedef {{track: Track, from: number, to: number, z: number}} Bridge */

const CLEAR_METRES = 9;
const LONGEST_HALF_SPAN = 60;

/** @type {WeakMap<Track, WeakMap<Track, Array<{at: number, from: number, to: number, rise: number}>>>} */
const known = new WeakMap();

/**
 * @param {Track[]} tracks
 * @param {number} headroom
 * @returns {Bridge[]}
 */
export function findBridges(tracks, headroom) {
  const outlines = tracks.map(outlineOf);
  const ground = outlines.reduce((least, { low }) => Math.min(least, low), Infinity);
  return tracks.flatMap((track, i) => {
    const { high, box } = outlines[i];
    if (high - ground < headroom) return [];
    const below = tracks.filter((_, j) => high - outlines[j].low >= headroom && overlaps(box, outlines[j].box));
    const spans = below.flatMap((other) => crossings(track, other)).filter(({ rise }) => rise >= headroom - 0.01);
    return joined(track, spans);
  });
}

/**
 * @param {Track} track
 * @param {Array<{from: number, to: number}>} spans
 */
function joined(track, spans) {
  /** @type {Bridge[]} */
  const bridges = [];
  for (const { from, to } of spans.sort((a, b) => a.from - b.from)) {
    const last = bridges.at(-1);
    if (last && from <= last.to + CLEAR_METRES) last.to = Math.max(last.to, to);
    else bridges.push({ track, from, to, z: vertexAt(track, (from + to) / 2).z });
  }
  return bridges;
}

/**
 * Where one track crosses another in plan, the span that clears it, and how far above it lies.
 * @param {Track} upper
 * @param {Track} lower
 */
export function crossings(upper, lower) {
  const ofUpper = known.get(upper) ?? new WeakMap();
  known.set(upper, ofUpper);
  let found = ofUpper.get(lower);
  if (found) return found;
  ofUpper.set(lower, (found = []));
  const [over, under] = [outlineOf(upper).vertices, outlineOf(lower).vertices];
  for (let i = 1; i < over.length; i++) {
    if (!overlaps(outlineOf(lower).box, around(over[i], over[i].at - over[i - 1].at))) continue;
    for (let j = 1; j < under.length; j++) {
      const crossing = cross(over[i - 1], over[i], under[j - 1], under[j]);
      if (!crossing) continue;
      const { at, half, rise } = crossing;
      found.push({ at, from: Math.max(0, at - half), to: Math.min(upper.length, at + half), rise });
    }
  }
  return found;
}

/**
 * Where ab crosses cd, how far above it, and half the span that clears it.
 * @param {Vertex} a
 * @param {Vertex} b
 * @param {Vertex} c
 * @param {Vertex} d
 */
function cross(a, b, c, d) {
  const area = (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
  const s = ((c.x - a.x) * (d.y - c.y) - (c.y - a.y) * (d.x - c.x)) / area;
  const t = ((c.x - a.x) * (b.y - a.y) - (c.y - a.y) * (b.x - a.x)) / area;
  if (!(s >= 0 && s <= 1 && t >= 0 && t <= 1)) return undefined;
  const sine = Math.abs(area) / ((b.at - a.at) * (d.at - c.at));
  return {
    at: a.at + (b.at - a.at) * s,
    rise: a.z + (b.z - a.z) * s - (c.z + (d.z - c.z) * t),
    half: Math.min(CLEAR_METRES / sine, LONGEST_HALF_SPAN),
  };
}

// The names of stations and stops.
import { shortened } from "../format.js";
import { between } from "./box.js";
import { nearestTrack } from "./outline.js";
import { palette } from "./palette.js";
import { placePlate } from "./plates.js";
import { BED_SCALE } from "./rails.js";

/** @import { Track } from "../../js/types/protocol.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Plate } from "./plates.js" */
/** @import { Platform } from "./platforms.js" */

const MOST_NAMES = 400;
const MOST_PLATES = 80;
const CROWD = 40;
const NAME_PIXELS = 20;
const NEIGHBOUR_PIXELS = 70;
// From here on, a station's platforms are named as well as the station.
const PLATFORM_SCALE = 1;

/**
 * The side on which a name would cover less track.
 * @param {Record<string, Track>} tracks
 * @param {Platform} platform
 * @param {number} scale
 */
function clearerSide(tracks, { centre: { x, y, cos, sin }, side: usual }, scale) {
  // Names are level, so one beside a line that runs north reaches further from it.
  const distances = [NAME_PIXELS, NAME_PIXELS * (1 + Math.abs(sin)), NAME_PIXELS * (1 + 2 * Math.abs(sin))];
  const covered = (/** @type {number} */ side) =>
    distances
      .map((pixels) => (side * pixels) / scale)
      .filter((out) => nearestTrack(tracks, { x: x - sin * out, y: y + cos * out }, NAME_PIXELS / 2 / scale)).length;
  return covered(-usual) < covered(usual) ? -usual : usual;
}

/**
 * Writes a name beside the outermost of some platforms, with a mark if they are too small to see.
 * @param {Pen} pen
 * @param {Record<string, Track>} tracks
 * @param {Platform[]} platforms
 * @param {boolean} isCrowded
 */
function writeBeside(pen, tracks, platforms, isCrowded) {
  const { scale } = pen.camera;
  const [first] = platforms;
  // Where track lies thick no side is clear, and looking would cost the most.
  const side = pen.weight < 1 ? first.side : clearerSide(tracks, first, scale);
  const away = { x: -first.centre.sin * side, y: first.centre.cos * side };
  const reach = (/** @type {Platform} */ { centre }) => centre.x * away.x + centre.y * away.y;
  const { id, stop, centre } = platforms.reduce((a, b) => (reach(b) > reach(a) ? b : a));
  if (scale < BED_SCALE) pen.disc(centre, 3.2, palette.card, palette.ink, 1.4);
  const style = { away, gap: scale < BED_SCALE ? 4 : pen.size(5.5, 11), size: isCrowded ? 11 : 13, room: isCrowded ? 22 : 0 };
  pen.label(shortened(stop.station ?? id), centre, { ...style, thing: { kind: "stop", id, station: stop.station } });
}

/**
 * Stations, the larger first, and then each stop that belongs to none.
 * @param {Platform[]} platforms
 */
function grouped(platforms) {
  /** @type {Map<string, Platform[]>} */
  const stations = new Map();
  for (const each of platforms) {
    const { station } = each.stop;
    if (station !== undefined && !stations.get(station)?.push(each)) stations.set(station, [each]);
  }
  const lone = platforms.filter(({ stop }) => stop.station === undefined).map((each) => [each]);
  return [...[...stations.values()].sort((a, b) => b.length - a.length), ...lone].slice(0, MOST_NAMES);
}

/**
 * @param {Pen} pen
 * @param {Camera} view The window's.
 * @param {Record<string, Track>} tracks
 * @param {Platform[]} platforms
 * @returns {Plate[]} These are still to be drawn, with the trains.
 */
export function drawNames(pen, view, tracks, platforms) {
  const { scale } = view;
  const groups = grouped(platforms);
  const isCrowded = scale < BED_SCALE && groups.length > CROWD;
  const hasNeighbour = (/** @type {Platform} */ own) =>
    platforms.some((other) => other.track !== own.track && between(other.centre, own.centre) * scale < NEIGHBOUR_PIXELS);
  /** @type {Platform[]} */
  const huddled = [];
  for (const group of groups) {
    if (group[0].stop.station !== undefined) {
      writeBeside(pen, tracks, group, isCrowded);
      if (group.length > 1 && scale >= PLATFORM_SCALE) huddled.push(...group);
    } else if (scale >= BED_SCALE && hasNeighbour(group[0])) {
      huddled.push(...group);
    } else if (!isCrowded) {
      writeBeside(pen, tracks, group, isCrowded);
    }
  }
  /** @type {Plate[]} */
  const plates = [];
  // In order across the station, they pack closest.
  huddled.sort((a, b) => a.centre.x + a.centre.y - b.centre.x - b.centre.y);
  for (const platform of huddled) {
    const plate = plates.length < MOST_PLATES && placePlate(pen, view, platform, plates);
    if (plate) plates.push(plate);
    else if (platform.stop.station === undefined && isOutermost(platform, platforms, scale)) writeBeside(pen, tracks, [platform], false);
  }
  return plates;
}

/**
 * Whether no other platform lies close by on the side of this one's own.
 * @param {Platform} platform
 * @param {Platform[]} platforms
 * @param {number} scale
 */
function isOutermost({ centre, side }, platforms, scale) {
  const isBeyond = (/** @type {Platform} */ { centre: other }) =>
    between(other, centre) * scale < NEIGHBOUR_PIXELS && side * ((other.y - centre.y) * centre.cos - (other.x - centre.x) * centre.sin) > 1;
  return !platforms.some(isBeyond);
}

// Name plates. Where platforms lie side by side, a name beside one would lie on the next, so it is
// written along its own track instead.
import { shortened } from "../format.js";
import { stretchesIn, vertexAt } from "./outline.js";
import { palette } from "./palette.js";

/** @import { Stop, Track } from "../../js/types/protocol.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Name, Pen } from "./pen.js" */
/** @typedef {Name & {text: string}} Plate */

/** From here on a plate covers little of a train, and goes over it. From further off it goes under. */
export const PLATE_ON_TOP_SCALE = 1;
const HEIGHT_PIXELS = 14;
const STEP_PIXELS = 4;
const MOST_STEPS = 100;
// Keeps a plate clear of the bars along the window's edges.
const INSET_PIXELS = 70;

const font = () => `600 10.5px ${palette.font}`;

/**
 * Whether one of a's own axes separates the two.
 * @param {Name} a
 * @param {Name} b
 */
function isClearOf(a, b) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const [cos, sin] = [Math.abs(a.cos * b.cos + a.sin * b.sin), Math.abs(a.cos * b.sin - a.sin * b.cos)];
  return (
    Math.abs(dx * a.cos + dy * a.sin) > a.along + b.along * cos + b.across * sin ||
    Math.abs(dy * a.cos - dx * a.sin) > a.across + b.along * sin + b.across * cos
  );
}

/**
 * The first free place along the part of the platform that is in the window. It starts from an end,
 * which a standing train is least likely to reach.
 * @param {Pen} pen
 * @param {Camera} view The window's.
 * @param {{id: string, stop: Stop, track: Track}} platform
 * @param {Name[]} taken
 * @returns {Plate | undefined}
 */
export function placePlate({ context }, view, { id, stop, track }, taken) {
  const text = shortened(id);
  context.font = font();
  const [along, across] = [context.measureText(text).width + 7, HEIGHT_PIXELS].map((pixels) => pixels / 2 / view.scale);
  const [low, high] = [Math.max(0, stop.at - stop.length / 2), Math.min(track.length, stop.at + stop.length / 2)];
  const stretches = [...stretchesIn(track, view.widened(-INSET_PIXELS).box()), [low, high]];
  for (const [from, to] of stretches) {
    const [first, last] = [Math.max(from, low) + along, Math.min(to, high) - along];
    const step = Math.max(STEP_PIXELS / view.scale, (last - first) / MOST_STEPS);
    for (let at = first; at <= last; at += step) {
      const { x, y, cos, sin } = vertexAt(track, at);
      /** @type {Plate} */
      const plate = { thing: { kind: "stop", id }, text, x, y, cos, sin, along, across };
      if (taken.every((other) => isClearOf(plate, other) || isClearOf(other, plate))) return plate;
    }
  }
  return undefined;
}

/**
 * @param {Pen} pen
 * @param {Plate[]} plates
 */
export function drawPlates({ context, camera }, plates) {
  Object.assign(context, { font: font(), textAlign: "center", textBaseline: "middle" });
  for (const { text, x, y, cos, sin, along } of plates) {
    const width = 2 * along * camera.scale - 1;
    // Never upside down, and upright ones all read the same way.
    const flip = cos + 0.5 * sin < 0 ? -1 : 1;
    context.save();
    context.transform(cos * flip, -sin * flip, sin * flip, cos * flip, camera.left(x), camera.top(y));
    context.beginPath();
    context.roundRect(-width / 2, (1 - HEIGHT_PIXELS) / 2, width, HEIGHT_PIXELS - 1, 3);
    context.fillStyle = palette.ink;
    context.fill();
    context.fillStyle = palette.card;
    context.fillText(text, 0, 0.5);
    context.restore();
  }
}

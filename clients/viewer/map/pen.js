import { clamp, grown, overlaps } from "./box.js";
import { trace } from "./outline.js";
import { palette } from "./palette.js";

/** @import { Leg, Region, Track } from "../../js/types/protocol.js" */
/** @import { Thing } from "../scene.js" */
/** @import { Camera, Point } from "./camera.js" */

/**
 * Where a thing's name is written, in metres: its centre, its slant, and half its length and height.
 * @typedef {Point & {thing: Thing, cos: number, sin: number, along: number, across: number}} Name
 */

const LABEL_HEIGHT = 20;

/** One pass of drawing on a canvas. Points are in metres, and sizes in pixels. */
export class Pen {
  /** @type {Region[]} */
  #labels = [];
  /** Where track lies thick, everything is drawn finer, so that neighbours do not seem to touch. */
  weight = 1;
  /** Ramps and limits are shown for all track, and not for the selected one alone. */
  hasProfile = false;
  /** @type {Name[]} */
  names = [];

  /**
   * Clears the canvas, and gives it the camera's size.
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(camera.width * density), Math.round(camera.height * density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.style.width = `${camera.width}px`;
    canvas.style.height = `${camera.height}px`;
    this.camera = camera;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context.setTransform(density, 0, 0, density, 0, 0);
    this.context.clearRect(0, 0, camera.width, camera.height);
    this.context.lineJoin = "round";
  }

  /**
   * Takes another pen's weight, and keeps clear of its labels, wherever its canvas now lies.
   * @param {Pen} other
   */
  drawOver(other) {
    const { camera } = this;
    this.weight = other.weight;
    this.hasProfile = other.hasProfile;
    this.#labels = other.#labels.map(({ min_x, min_y, max_x, max_y }) => {
      const [a, b] = [other.camera.toWorld({ x: min_x, y: min_y }), other.camera.toWorld({ x: max_x, y: max_y })];
      return { min_x: camera.left(a.x), min_y: camera.top(a.y), max_x: camera.left(b.x), max_y: camera.top(b.y) };
    });
  }

  /**
   * Pixels for something that many metres wide, which is never drawn thinner than `least`.
   * @param {number} metres
   * @param {number} least
   */
  size(metres, least) {
    return Math.max(metres * this.camera.scale, least * this.weight);
  }

  /**
   * @param {Path2D} path
   * @param {string} colour
   * @param {number} width
   * @param {{cap?: CanvasLineCap, alpha?: number}} [style]
   */
  stroke(path, colour, width, { cap = "round", alpha = 1 } = {}) {
    const { context } = this;
    Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: cap, globalAlpha: alpha });
    context.stroke(path);
    context.globalAlpha = 1;
  }

  /** @param {Point[]} points */
  line(points, path = new Path2D()) {
    points.forEach(({ x, y }, i) => path[i === 0 ? "moveTo" : "lineTo"](this.camera.left(x), this.camera.top(y)));
    return path;
  }

  /**
   * @param {Record<string, Track>} tracks
   * @param {Leg[]} legs Those on tracks outside the mirror are left out.
   * @param {number} [offset]
   */
  legs(tracks, legs, offset) {
    const path = new Path2D();
    for (const { track, from, to } of legs)
      if (tracks[track]) trace(path, this.camera, tracks[track], from, to, offset);
    return path;
  }

  /**
   * @param {Point} centre
   * @param {number} radius
   * @param {string} fill
   * @param {string} [edge]
   */
  disc({ x, y }, radius, fill, edge, edgeWidth = 2) {
    const { context, camera } = this;
    context.beginPath();
    context.arc(camera.left(x), camera.top(y), radius, 0, 2 * Math.PI);
    context.fillStyle = fill;
    context.fill();
    if (!edge) return;
    context.strokeStyle = edge;
    context.lineWidth = edgeWidth;
    context.stroke();
  }

  /**
   * Writes beside a point, or on its other side if an earlier label is in the way, or else not at all.
   * @param {string} text
   * @param {Point} point
   * @param {{away?: Point, gap?: number, colour?: string, pill?: string, size?: number, room?: number, must?: boolean, thing?: Thing}} [style]
   *   `away` is a unit vector to the side that it goes on, and `room` is kept free around it.
   *   One that `must` be read is kept within the window, and steps further out or else goes over any other.
   *   A click on it picks its `thing`.
   */
  label(text, point, { away = { x: 0, y: 1 }, gap = 10, colour = palette.ink, pill, size = 12, room = 0, must, thing } = {}) {
    const { context, camera } = this;
    context.font = `600 ${size}px ${palette.font}`;
    const half = { x: context.measureText(text).width / 2 + (pill ? 7 : 1), y: LABEL_HEIGHT / 2 };
    const reach = gap + Math.abs(away.x) * half.x + Math.abs(away.y) * half.y;
    const further = must ? [reach + LABEL_HEIGHT + 2, -reach - LABEL_HEIGHT - 2] : [];
    const places = [reach, -reach, ...further].map((out) => {
      const [left, y] = [camera.left(point.x) + away.x * out, camera.top(point.y) - away.y * out];
      const x =
        must && left > -half.x && left < camera.width + half.x ? clamp(left, half.x, camera.width - half.x) : left;
      return { x, y, box: { min_x: x - half.x, max_x: x + half.x, min_y: y - half.y, max_y: y + half.y } };
    });
    const isFree = (/** @type {Region} */ box) => !this.#labels.some((other) => overlaps(other, box));
    const place = places.find(({ box }) => isFree(grown(box, room))) ?? (must && places[0]);
    if (!place) return;
    const { x, y, box } = place;
    this.#labels.push(box);
    const [along, across] = [half.x / camera.scale, half.y / camera.scale];
    if (thing) this.names.push({ ...camera.toWorld(place), thing, cos: 1, sin: 0, along, across });
    Object.assign(context, { textAlign: "center", textBaseline: "middle", strokeStyle: palette.ground, lineWidth: 4 });
    if (pill) {
      context.fillStyle = pill;
      context.beginPath();
      context.roundRect(x - half.x, y - half.y, 2 * half.x, 2 * half.y, 6);
      context.fill();
    } else {
      context.strokeText(text, x, y + 1);
    }
    context.fillStyle = colour;
    context.fillText(text, x, y + 1);
  }
}

import { clamp } from "./box.js";

/** @import { Region } from "../../js/types/protocol.js" */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, scale: number}} View The centre, and pixels to a metre. */

const MIN_SCALE = 1e-4;
const MAX_SCALE = 40;
const WORLD_EDGE = 1e7;
const TOOLBAR_LIFT_PIXELS = 14;
const NAME_PIXELS = 56;
const PHONE_PIXELS = 700;
const NARROW_PIXELS = 900;
const UNCOVERED_PIXELS = 80;
const GLIDE_MS = 70;
const EMPTY_VIEW = { min_x: -350, min_y: -200, max_x: 350, max_y: 200 };

/** Maps metres, with north up, to pixels from the top left. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 1;
  height = 1;
  /** @type {View | undefined} */
  #goal;

  /** @param {number} x */
  left(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} y */
  top(y) {
    return (this.y - y) * this.scale + this.height / 2;
  }

  /** @param {Point} pixel */
  toWorld({ x, y }) {
    return { x: this.x + (x - this.width / 2) / this.scale, y: this.y - (y - this.height / 2) / this.scale };
  }

  /** @returns {Region} */
  box() {
    const [across, up] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    return { min_x: this.x - across, min_y: this.y - up, max_x: this.x + across, max_y: this.y + up };
  }

  /** @param {number} margin Pixels to add on each side. */
  widened(margin) {
    const { x, y, scale, width, height } = this;
    return Object.assign(new Camera(), { x, y, scale, width: width + 2 * margin, height: height + 2 * margin });
  }

  /** @param {View} view */
  jumpTo(view) {
    this.#goal = undefined;
    Object.assign(this, bounded(view));
  }

  /** @param {View} view */
  glideTo(view) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.jumpTo(view);
    else this.#goal = bounded(view);
  }

  /**
   * Moves the map by some pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down, glide = false) {
    const { x, y, scale } = (glide && this.#goal) || this;
    this[glide ? "glideTo" : "jumpTo"]({ x: x - right / scale, y: y + down / scale, scale });
  }

  /**
   * The view that puts a point in plain sight: in a narrow window, beside the inspector, and on a phone, above it.
   * @param {Point} point
   * @returns {View}
   */
  viewOf({ x, y }, scale = this.scale) {
    if (this.width <= PHONE_PIXELS) return { x, y: y - this.height / 6 / scale, scale };
    return { x: x + (this.width <= NARROW_PIXELS ? this.width / 5 / scale : 0), y, scale };
  }

  /**
   * Slides a point out from under a panel, which lies along the bottom of a phone and else on the right.
   * @param {Point} point
   * @param {DOMRect} panel
   */
  uncover({ x, y }, panel) {
    const [left, top] = [this.left(x), this.top(y)];
    if (panel.width === 0 || left < panel.left || top < panel.top || top > panel.bottom) return;
    if (this.width <= PHONE_PIXELS) this.pan(0, panel.top - UNCOVERED_PIXELS - top, true);
    else this.pan(panel.left - UNCOVERED_PIXELS - left, 0, true);
  }

  /**
   * Moves by some metres, without ending a glide.
   * @param {number} east
   * @param {number} north
   */
  shift(east, north) {
    for (const view of this.#goal ? [this, this.#goal] : [this]) {
      view.x += east;
      view.y += north;
    }
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] Stays where it is. With none, the zoom glides, about the centre.
   */
  zoom(factor, pixel) {
    const from = (!pixel && this.#goal) || this;
    const scale = clamp(from.scale * factor, MIN_SCALE, MAX_SCALE);
    if (!pixel) return this.glideTo({ x: from.x, y: from.y, scale });
    const { x, y } = this.toWorld(pixel);
    const kept = this.scale / scale;
    this.jumpTo({ x: x + (this.x - x) * kept, y: y + (this.y - y) * kept, scale });
  }

  /**
   * @param {Region | undefined} box
   * @param {boolean} glide
   */
  fit(box = EMPTY_VIEW, glide) {
    const { min_x, min_y, max_x, max_y } = box;
    const room = { across: this.width - 2 * NAME_PIXELS, up: Math.max(this.height - 150, this.height * 0.6) };
    const scale = Math.min(Math.max(room.across, 1) / (max_x - min_x), room.up / (max_y - min_y));
    // A short first track should leave room to build on; a model railway should fill the window.
    const isModel = Math.max(max_x - min_x, max_y - min_y) < 40;
    const view = { x: (min_x + max_x) / 2, y: (min_y + max_y) / 2, scale: isModel ? scale : Math.min(scale, 3) };
    view.y -= TOOLBAR_LIFT_PIXELS / view.scale;
    this[glide ? "glideTo" : "jumpTo"](view);
  }

  /** @param {number} elapsed Milliseconds since the last frame. */
  advance(elapsed) {
    const goal = this.#goal;
    if (!goal) return;
    const share = 1 - Math.exp(-elapsed / GLIDE_MS);
    this.x += (goal.x - this.x) * share;
    this.y += (goal.y - this.y) * share;
    this.scale = 1 / (1 / this.scale + (1 / goal.scale - 1 / this.scale) * share);
    const pixelsOff = Math.hypot(goal.x - this.x, goal.y - this.y) * this.scale;
    if (pixelsOff < 0.5 && Math.abs(goal.scale / this.scale - 1) < 0.002) this.jumpTo(goal);
  }
}

/** @param {View} view */
const bounded = ({ x, y, scale }) => ({
  x: clamp(x, -WORLD_EDGE, WORLD_EDGE),
  y: clamp(y, -WORLD_EDGE, WORLD_EDGE),
  scale: clamp(scale, MIN_SCALE, MAX_SCALE),
});

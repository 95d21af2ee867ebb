// Turns mouse, touch and keys on the map into moves of the camera and calls of the tool in hand.
import { between } from "./box.js";

/** @import { Scene } from "../scene.js" */
/** @import { Tool } from "../tools/toolbox.js" */
/** @import { Point } from "./camera.js" */

const DRAG_PIXELS = 6;
const KEY_PAN_PIXELS = 80;
const ARROWS = new Map([
  ["ArrowLeft", [1, 0]],
  ["ArrowRight", [-1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
]);

/** @param {MouseEvent} event */
const pixelOf = ({ clientX, clientY }) => ({ x: clientX, y: clientY });

export class Gestures {
  #node;
  #scene;
  #tool;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {"tap" | "pan" | "pinch" | "draw"} A press is a tap until it moves. */
  #gesture = "tap";
  #pressedAt = { x: 0, y: 0 };

  /**
   * @param {HTMLElement} node
   * @param {Scene} scene
   * @param {() => Tool} tool
   */
  constructor(node, scene, tool) {
    this.#node = node;
    this.#scene = scene;
    this.#tool = tool;
    node.addEventListener("pointerdown", (event) => this.#press(event));
    node.addEventListener("pointermove", (event) => this.#move(event));
    node.addEventListener("pointerup", (event) => this.#release(event));
    node.addEventListener("pointercancel", (event) => this.#release(event));
    node.addEventListener("pointerleave", () => this.#tool().hover());
    node.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // A tap is followed by a click, which would press whatever the tap has put under the finger.
    node.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    node.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key is the map's.
   */
  key({ key, shiftKey, target }) {
    const { camera } = this.#scene;
    const arrow = ARROWS.get(key);
    if (arrow) {
      const step = shiftKey ? KEY_PAN_PIXELS / 8 : KEY_PAN_PIXELS;
      this.#scene.following = false;
      this.#node.focus();
      // A tool needs to know at once where the centre is.
      camera.pan(arrow[0] * step, arrow[1] * step, this.#scene.tool === "select");
      this.#tool().hover({ x: camera.x, y: camera.y });
    } else if (key === "Enter" && target === this.#node) {
      this.#tool().tap({ x: camera.x, y: camera.y });
    } else {
      return false;
    }
    this.#node.dataset.keyboard = "";
    return true;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    delete this.#node.dataset.keyboard;
    this.#node.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, pixelOf(event));
    this.#pressedAt = pixelOf(event);
    if (this.#gesture === "draw") this.#tool().cancel?.();
    this.#gesture = this.#pointers.size > 1 ? "pinch" : event.button !== 0 || event.shiftKey ? "pan" : "tap";
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { camera } = this.#scene;
    const [pixel, before, tool] = [pixelOf(event), this.#pointers.get(event.pointerId), this.#tool()];
    if (before && this.#gesture === "tap") {
      if (between(pixel, this.#pressedAt) < DRAG_PIXELS) return;
      this.#gesture = tool.beginDrag ? "draw" : "pan";
      tool.beginDrag?.(camera.toWorld(this.#pressedAt));
    }
    if (!before || this.#gesture === "draw") return tool.hover(camera.toWorld(pixel));
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    const share = other ? 0.5 : 1;
    // Fingers never leave together, so the last of a pinch does not end following either.
    if (this.#gesture === "pan") this.#scene.following = false;
    if (!this.#scene.following) camera.pan((pixel.x - before.x) * share, (pixel.y - before.y) * share);
    if (other && between(before, other) > 0) {
      camera.zoom(between(pixel, other) / between(before, other), {
        x: (pixel.x + other.x) / 2,
        y: (pixel.y + other.y) / 2,
      });
    }
    this.#pointers.set(event.pointerId, pixel);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    const point = this.#scene.camera.toWorld(pixelOf(event));
    if (event.type === "pointercancel") this.#tool().cancel?.();
    else if (this.#gesture === "tap") this.#tool().tap(point);
    else if (this.#gesture === "draw") this.#tool().endDrag?.(point);
    if (this.#gesture !== "pinch") this.#gesture = "pan";
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const { camera, following } = this.#scene;
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
    // A pinch on a trackpad comes as a wheel with ctrl, in small steps.
    const factor = Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002));
    camera.zoom(factor, following ? { x: camera.width / 2, y: camera.height / 2 } : pixelOf(event));
  }
}

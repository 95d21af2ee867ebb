import { byId, el, fill, icon } from "../dom.js";
import { stopTool, trainTool } from "./place.js";
import { removeTool, scheduleTool, selectTool } from "./point.js";
import { coupleTool, uncoupleTool } from "./shunt.js";
import { signalTool } from "./signal.js";
import { trackTool } from "./track.js";

/** @import { Methods } from "../../js/types/protocol.js" */
/** @import { Point } from "../map/camera.js" */
/** @import { Scene } from "../scene.js" */

/**
 * Points are in metres. With a tool that has no `beginDrag`, dragging pans the map.
 * @typedef {object} Tool
 * @property {string} [hint]
 * @property {Node[]} [options]
 * @property {(point?: Point) => void} hover With no point, the pointer has left the map.
 * @property {(point: Point) => unknown} tap
 * @property {(point: Point) => void} [beginDrag]
 * @property {(point: Point) => unknown} [endDrag]
 * @property {() => boolean} [cancel] Says whether there was anything to give up.
 */

/** In the order of their buttons and number keys. */
const LABELS = { select: "Select", track: "Track", stop: "Stop", train: "Train", signal: "Signal", remove: "Remove" };
/** @type {Record<string, Array<keyof Methods>>} A tool is offered to whoever may call one of these. */
const METHODS = {
  track: ["lay_track"],
  stop: ["add_stop"],
  train: ["add_train"],
  signal: ["add_signal"],
  remove: ["remove_track", "remove_stop", "remove_train", "remove_signal"],
};

export class Toolbox {
  #scene;
  /** @type {Record<string, Tool>} */
  #tools;
  #buttons;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    this.#tools = {
      select: selectTool(scene),
      track: trackTool(scene),
      stop: stopTool(scene),
      train: trainTool(scene),
      signal: signalTool(scene),
      remove: removeTool(scene),
      schedule: scheduleTool(scene),
      couple: coupleTool(scene),
      uncouple: uncoupleTool(scene),
    };
    this.#buttons = Object.entries(LABELS).map(([name, label], index) =>
      el("button", { value: name, title: `${label} (${index + 1})`, click: () => this.#take(name) }, icon(name), label),
    );
    fill(byId("tools"), ...this.#buttons);
    scene.addEventListener("tool", () => this.#showHint());
  }

  get tool() {
    return this.#tools[this.#scene.tool];
  }

  /** @param {number} index */
  press(index) {
    this.#buttons[index].click();
  }

  /** Gives up one thing: the track begun, else the tool, else the selection. */
  escape() {
    if (this.tool.cancel?.()) return;
    if (this.#scene.tool === "select") this.#scene.select();
    else this.#scene.useTool("select");
  }

  update() {
    const { tool, mayBuild, hovered } = this.#scene;
    if (!mayBuild && tool !== "select") return this.#scene.useTool("select");
    for (const button of this.#buttons) {
      button.setAttribute("aria-pressed", String(button.value === tool));
      button.disabled = METHODS[button.value]?.every((method) => !this.#scene.may(method)) ?? false;
    }
    byId("map").style.cursor = hovered ? "pointer" : tool === "select" ? "grab" : "crosshair";
  }

  /** @param {string} name */
  #take(name) {
    if (name !== "select") this.#scene.select();
    this.#scene.useTool(name);
    byId("map").focus();
  }

  #showHint() {
    for (const tool of Object.values(this.#tools)) tool.cancel?.();
    const { hint, options = [] } = this.tool;
    byId("hint").hidden = !hint;
    const focused = options.find((option) => option.contains(document.activeElement)) && document.activeElement;
    const words = matchMedia("(pointer: coarse)").matches ? hint?.replace(/^Click/, "Tap") : hint;
    fill(byId("hint"), el("p", {}, words), ...options);
    if (focused instanceof HTMLElement) focused.focus();
  }
}

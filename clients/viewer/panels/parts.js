// What the inspector's pages are made of.
import { button, el, iconButton, toast } from "../dom.js";

/** @import { Child } from "../dom.js" */
/** @import { Scene } from "../scene.js" */

/**
 * A section, built again when `shows` changes. One that `isJoined` has no rule above it.
 * @typedef {{shows: unknown, build: () => Child[], isJoined?: boolean}} Part
 */

/**
 * What changes by itself is `news`, and goes below every control, so that no button moves under a finger.
 * @typedef {(scene: Scene, id: string) => {controls: Part[], news: Part[]}} Page
 */

/**
 * @param {Scene} scene
 * @param {string} id
 * @param {Node | undefined} mark Goes before the name.
 * @param {Node[]} after
 */
export function heading(scene, id, mark, ...after) {
  const close = iconButton("close", "Close", () => scene.select());
  return el("div", { class: "row" }, mark, el("h2", { class: "grow clip", title: id }, id), ...after, close);
}

/**
 * @param {string} word
 * @param {string} [tone]
 */
export const badge = (word, tone) => el("span", { class: "badge", "data-tone": tone }, word);

/**
 * @param {string} text
 * @param {() => unknown} click
 */
export const link = (text, click) => button(text, click, { class: "link", dir: "auto" });

/** @param {Record<string, Child>} entries Those with no value are left out. */
export function facts(entries) {
  const known = Object.entries(entries).filter(([, value]) => value !== undefined);
  return el("dl", {}, ...known.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

/**
 * While it holds something that has not been entered yet, it is marked `data-typing`.
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => unknown} change Unless it gives or promises something, the old value comes back.
 * @param {Record<string, string>} [attributes]
 */
export function field(label, value, change, attributes = {}) {
  const mark = (/** @type {boolean} */ isTyping) => void input.toggleAttribute("data-typing", isTyping);
  async function enter() {
    mark(false);
    const problem = input.validationMessage;
    const isTaken = problem ? toast(`${label}: ${problem}`) : await change(input.value.trim());
    if (!isTaken && !input.hasAttribute("data-typing")) input.value = value;
  }
  /** @type {HTMLInputElement} */
  const input = el("input", { ...attributes, value, dir: "auto", input: () => mark(true), blur: () => mark(false), change: enter });
  return el("label", { class: "field" }, label, input);
}

/**
 * @param {string} label
 * @param {number | undefined} value
 * @param {(value: number | undefined) => unknown} change Takes nothing if the field is emptied.
 * @param {Record<string, string>} attributes With no `step`, it takes whole numbers.
 */
export const numberField = (label, value, change, attributes) =>
  field(label, String(value ?? ""), (text) => change(text === "" ? undefined : Number(text)), { type: "number", ...attributes });

/**
 * @param {object} [meta]
 * @returns {Part}
 */
export const metaPart = (meta) => ({
  shows: meta,
  build: () => (meta ? [el("h3", {}, "Meta"), el("pre", {}, JSON.stringify(meta, null, 2))] : []),
});

/** @typedef {Node | string | false | undefined} Child */

/**
 * Strings become text nodes, so nothing that a player names can turn into markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | EventListener | undefined>} [attributes] Functions are listeners.
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value === true ? "" : value);
  }
  fill(node, ...children);
  return node;
}

/**
 * @param {Element} node
 * @param {Child[]} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** @type {WeakMap<Element, string>} */
const shownFacts = new WeakMap();

/**
 * Rebuilds a node only when `facts` differ from last time, so that a click is not lost halfway.
 * The focus keeps its place.
 * @param {Element} node
 * @param {unknown} facts
 * @param {() => Child[]} build
 */
export function refill(node, facts, build) {
  const key = JSON.stringify([facts]);
  if (shownFacts.get(node) === key) return;
  shownFacts.set(node, key);
  const controls = () => [...node.querySelectorAll("button, input, select")];
  const focused = controls().findIndex((control) => control === document.activeElement);
  fill(node, ...build());
  const successor = /** @type {HTMLElement | undefined} */ (controls()[focused]);
  successor?.focus();
  // As Tab leaves it, so that typing replaces the old value.
  if (successor instanceof HTMLInputElement) successor.select();
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} name A symbol in index.html. */
export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#i-${name}`);
  svg.append(use);
  return svg;
}

/**
 * @param {string} text
 * @param {() => unknown} click
 * @param {Record<string, string | boolean>} [attributes]
 */
export const button = (text, click, attributes = {}) => el("button", { ...attributes, click }, text);

/**
 * @param {string} name
 * @param {string} label
 * @param {() => unknown} click
 */
export const iconButton = (name, label, click) =>
  el("button", { class: "icon", "aria-label": label, title: label, click }, icon(name));

/**
 * @param {string} title
 * @param {string} text
 * @returns {Promise<string>} Empty if the user cancels.
 */
export function ask(title, text) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("prompt"));
  const input = /** @type {HTMLInputElement} */ (byId("prompt-input"));
  if (dialog.open) return Promise.resolve("");
  fill(byId("prompt-title"), title);
  fill(byId("prompt-text"), text);
  input.value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue && input.value.trim()), { once: true });
  });
}

const TOAST_MS = 6000;
let toastTimer = 0;

/**
 * @param {string} [message] With none, the toast goes away.
 * @param {"refusal" | "plain"} [kind]
 */
export function toast(message, kind = "refusal") {
  const node = byId("toast");
  node.dataset.kind = kind;
  fill(node, message);
  node.hidden = !message;
  clearTimeout(toastTimer);
  if (message) toastTimer = window.setTimeout(toast, TOAST_MS);
}

/**
 * Storage that a browser may refuse, in which case nothing is remembered.
 * @param {"localStorage" | "sessionStorage"} kind
 * @param {string} key
 * @param {string} [value] Stored first, if given.
 */
export function remembered(kind, key, value) {
  try {
    if (value !== undefined) window[kind].setItem(key, value);
    return window[kind].getItem(key) ?? undefined;
  } catch {
    return value;
  }
}

/**
 * @param {Record<string, string>} words By value.
 * @param {string} [present]
 */
export const choice = (words, present) =>
  el("select", {}, ...Object.entries(words).map(([value, text]) => el("option", { value, selected: value === present }, text)));

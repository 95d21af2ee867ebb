import { button, byId, el, refill } from "../dom.js";
import { stopPage, trackPage } from "./fixtures.js";
import { junctionPage, signalPage } from "./lineside.js";
import { metaPart } from "./parts.js";
import { trainPage } from "./train.js";

/** @import { Scene, Thing } from "../scene.js" */
/** @import { Part } from "./parts.js" */

const PAGES = { train: trainPage, stop: stopPage, track: trackPage, junction: junctionPage, signal: signalPage };

/**
 * @param {Scene} scene
 * @returns {() => void} Brings it up to date.
 */
export function inspectorPanel(scene) {
  const node = byId("inspector");
  // The second click of a double click would land on whatever the first one put there.
  node.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
  // So would a key that is held down.
  node.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  const isInUse = watchUse(node);
  scene.addEventListener("selection", () => (node.scrollTop = 0));
  scene.eachClient((client) =>
    client.on("event", ({ type, train, other }) => {
      if (type === "coupled" && train !== undefined && other === scene.selectedTrain && !client.state.trains[other ?? ""]) scene.select({ kind: "train", id: train });
      if (type === "removed" && train === scene.selectedTrain && !client.state.trains[train ?? ""]) scene.select();
    }),
  );

  return () => {
    const { selection, mayBuild } = scene;
    const parts = selection && partsOf(scene, selection);
    node.hidden = !parts;
    if (!parts) return;
    refill(node, selection, () => parts.map(({ isJoined }) => el("section", { class: isJoined && "joined" })));
    parts.forEach(({ shows, build }, i) => isInUse(node.children[i]) || refill(node.children[i], [shows, mayBuild], build));
  };
}

/**
 * The answer to one edit may come while the next is being made. Rebuilding a section then would lose
 * the click, the drag or the typing.
 * @param {HTMLElement} node
 * @returns {(section: Element) => boolean}
 */
function watchUse(node) {
  /** @type {Element | null} */
  let pressed = null;
  node.addEventListener("pointerdown", ({ target }) => (pressed = /** @type {Element} */ (target).closest("button, input")));
  for (const end of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(end, () => (pressed = null));
  return (section) => section.contains(pressed) || section.querySelector("[data-typing]") !== null;
}

/**
 * @param {Scene} scene
 * @param {Thing} thing
 * @returns {Part[] | undefined} Nothing if it is not in the mirror.
 */
function partsOf(scene, thing) {
  const { kind, id } = thing;
  const found = scene.state[`${kind}s`][id];
  if (!found) return undefined;
  const mayRemove = kind !== "junction" && scene.may(`remove_${kind}`, /** @type {{owner?: string}} */ (found));
  const remove = () => [mayRemove && button(`Remove ${kind}`, () => scene.remove(thing), { class: "danger" })];
  const { controls, news } = PAGES[kind](scene, id);
  return [...controls, { shows: mayRemove, build: remove }, ...news, metaPart(found.meta)];
}

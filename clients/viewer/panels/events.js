import { byId, el, refill } from "../dom.js";
import { isolated, plural, time } from "../format.js";
import { swatchOf } from "../map/palette.js";

/** @import { Event } from "../../js/types/protocol.js" */
/** @import { Scene } from "../scene.js" */

const MOST_EVENTS = 50;
const VERBS = new Map([
  ["arrived", "arrived at"],
  ["departed", "left"],
  ["rerouted", "changed route"],
  ["no_route", "has no route"],
  ["delayed", "is delayed"],
  ["deadlock", "are deadlocked"],
  ["coupled", "coupled to"],
  ["uncoupled", "uncoupled"],
  ["removed", "was removed"],
]);
const ALARMS = ["no_route", "deadlock", "stalled"];

/**
 * @param {Scene} scene
 * @returns {() => void} Brings it up to date.
 */
export function eventsPanel(scene) {
  const [panel, list] = [/** @type {HTMLDetailsElement} */ (byId("events")), byId("event-list")];
  /** @type {Event[]} */
  let fresh = [];
  /** @type {Set<string>} The feed asks for some past events, which may overlap with the first new ones. */
  const seen = new Set();
  const isRoomy = () => matchMedia("(min-width: 1101px)").matches;
  panel.open = isRoomy();
  // In a small window, the list would cover what has been picked.
  scene.addEventListener("selection", () => (panel.open &&= isRoomy() || !scene.selection));
  list.addEventListener("keydown", (event) => stepThrough(list, event));
  function clear() {
    fresh = [];
    seen.clear();
    list.replaceChildren();
  }
  scene.addEventListener("restart", clear);
  scene.eachClient((client) => {
    clear();
    // The server may have come back with another world. The feed asks for the latest events again.
    client.on("status", (status) => status === "online" && clear());
    client.on("event", (event) => {
      const key = `${event.seq} ${event.tick}`;
      if (seen.has(key)) return;
      if (seen.size < MOST_EVENTS) seen.add(key);
      if (fresh.push(event) > MOST_EVENTS) fresh.shift();
    });
  });

  return () => {
    const census = `${plural(Object.keys(scene.state.trains).length, "train")} nearby`;
    refill(byId("census"), census, () => [census]);
    // Rows keep still under a mouse that is about to click one.
    if (list.matches(":hover") && matchMedia("(hover: hover)").matches) return;
    for (const event of fresh.splice(0)) list.prepend(row(scene, event));
    while (list.childElementCount > MOST_EVENTS) list.lastElementChild?.remove();
  };
}

/**
 * The list is one stop for Tab, and the arrow keys move within it.
 * @param {HTMLElement} list
 * @param {KeyboardEvent} event
 */
function stepThrough(list, event) {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const rows = [...list.querySelectorAll("button")];
  rows[rows.findIndex((each) => each === document.activeElement) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  event.preventDefault();
  event.stopPropagation();
}

/**
 * @param {Scene} scene
 * @param {Event} event
 */
function row(scene, { type, tick, train, stop, other, trains = [train ?? ""] }) {
  const verb = VERBS.get(type) ?? type;
  const name = (/** @type {string} */ words) => el("span", { class: "clip" }, words);
  const text = [trains.map(isolated).join(", "), verb, isolated(other ?? stop ?? "")].join(" ").trim();
  const tone = ALARMS.includes(type) && "danger";
  const cells = [
    swatchOf(trains[0]),
    // The names give way, so that what happened can always be read.
    el("span", { class: "grow words", "data-tone": tone }, name(trains.join(", ")), " ", el("span", {}, verb), " ", name(other ?? stop ?? "")),
    el("time", {}, time(tick / scene.client.clock.tick_rate)),
  ];
  return el("li", {}, el("button", { class: "row", title: text, tabindex: "-1", click: () => scene.show({ kind: "train", id: trains[0] }) }, ...cells));
}

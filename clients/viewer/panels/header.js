// The bar along the top: the world, the connection, trains in trouble, and the clock.
import { ask, byId, el, icon, refill } from "../dom.js";
import { time } from "../format.js";
import { enter, login } from "../login.js";
import { watchPulse } from "../pulse.js";
import { findTrouble } from "../trouble.js";

/** @import { Scene } from "../scene.js" */

const STATUS_WORDS = {
  connecting: "Connecting",
  online: "Live",
  paused: "Paused",
  silent: "No answer",
  offline: "Offline",
  closed: "Not connected",
};
const SPEEDS = [0.25, 1, 2, 5, 10, 50];
const WORLDS_REFRESH_MS = 5000;

/**
 * @param {Scene} scene
 * @returns {() => void} Brings it up to date.
 */
export function worldPanel(scene) {
  const select = /** @type {HTMLSelectElement} */ (byId("world"));
  const current = () => scene.client.session?.world ?? login.world ?? "default";
  const isAdmin = () => scene.client.status === "online" && scene.client.session?.role === "admin";
  /** @type {string[]} */
  let worlds = [];
  const isOverdue = watchPulse(scene);

  async function list() {
    const listed = isAdmin() && (await scene.client.call("list_worlds").catch(() => undefined));
    if (listed) worlds = listed.worlds.map(({ id }) => id);
  }

  select.addEventListener("change", async () => {
    const { action } = select.selectedOptions[0].dataset;
    let id = select.value;
    select.value = current();
    if (action) id = await ask(action === "create" ? "New world" : "Open a world", "What is its name?");
    if (id && (action !== "create" || (await scene.command("create_world", { id })))) enter(scene, id);
  });
  scene.eachClient((client) => client.on("status", list));
  setInterval(list, WORLDS_REFRESH_MS);

  return () => {
    const { status, clock } = scene.client;
    const ids = [...new Set([...worlds, current()])].sort();
    refill(select, [ids, current(), isAdmin()], () => [
      ...ids.map((id) => el("option", { value: id, selected: id === current() }, id)),
      el("option", { value: "", "data-action": isAdmin() ? "create" : "open" }, isAdmin() ? "New world…" : "Open…"),
    ]);
    const shown = status !== "online" ? status : isOverdue() ? "silent" : clock.paused ? "paused" : status;
    const word = STATUS_WORDS[shown];
    byId("status").dataset.status = shown;
    refill(byId("status"), word, () => [word]);
    document.title = `${current()} · Switchback`;
  };
}

/**
 * @param {Scene} scene
 * @returns {() => void}
 */
export function clockPanel(scene) {
  const [pause, step] = /** @type {HTMLButtonElement[]} */ ([byId("pause"), byId("step")]);
  const speeds = /** @type {HTMLSelectElement} */ (byId("speed"));
  pause.addEventListener("click", () => scene.command("set_clock", { paused: !scene.client.clock.paused }));
  step.addEventListener("click", () => scene.command("step", { ticks: scene.client.clock.tick_rate }));
  speeds.addEventListener("change", () => scene.command("set_clock", { speed: Number(speeds.value) }));

  return () => {
    const { clock, tick, session } = scene.client;
    pause.disabled = speeds.disabled = session?.role !== "admin" || !scene.may("set_clock");
    step.disabled = pause.disabled || !clock.paused;
    pause.setAttribute("aria-label", clock.paused ? "Run" : "Pause");
    refill(pause, clock.paused, () => [icon(clock.paused ? "play" : "pause")]);
    refill(speeds, clock.speed, () =>
      [...new Set([...SPEEDS, clock.speed])]
        .sort((a, b) => a - b)
        .map((speed) => el("option", { value: String(speed), selected: speed === clock.speed }, `${speed}×`)),
    );
    byId("time").textContent = time(tick / clock.tick_rate);
  };
}

/**
 * @param {Scene} scene
 * @returns {() => void}
 */
export function troublePanel(scene) {
  const chip = byId("trouble");
  /** @type {Set<string>} */
  const deadlocked = new Set();
  let isTouring = false;
  scene.addEventListener("selection", () => (isTouring &&= scene.trouble.has(scene.selectedTrain ?? "")));
  scene.eachClient((client) => {
    deadlocked.clear();
    client.on("event", ({ type, trains = [] }) => type === "deadlock" && trains.forEach((id) => deadlocked.add(id)));
  });
  chip.addEventListener("click", () => {
    const ids = [...scene.trouble.keys()].sort();
    isTouring = true;
    scene.show({ kind: "train", id: ids[(ids.indexOf(scene.selectedTrain ?? "") + 1) % ids.length] });
  });

  return () => {
    const trouble = findTrouble(scene.state.trains, deadlocked);
    // Zooming in on one stuck train takes the others out of the mirror, but not out of trouble.
    for (const [id, why] of isTouring ? scene.trouble : []) if (!scene.state.trains[id]) trouble.set(id, why);
    if ([...trouble].join() !== [...scene.trouble].join()) scene.revision++;
    scene.trouble = trouble;
    chip.hidden = trouble.size === 0;
    refill(chip, trouble.size, () => [trouble.size === 1 ? "1 train is stuck" : `${trouble.size} trains are stuck`]);
  };
}

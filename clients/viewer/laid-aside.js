// What trains were doing before the user took them over. The server forgets that, so the browser keeps it,
// for all its tabs and after they are closed.
import { remembered } from "./dom.js";
import { dutyOf, withStopRenamed } from "./duty.js";

/** @import { State } from "../js/types/protocol.js" */
/** @import { Duty } from "./duty.js" */
/** @import { Command } from "./inverse.js" */
/** @import { Scene } from "./scene.js" */

/** @type {(text?: string) => Map<string, Duty>} Stores the text first, if there is any. */
const stored = (text) => new Map(JSON.parse(remembered("localStorage", "laid aside", text) ?? "[]"));
const store = () => stored(JSON.stringify([...duties]));
let duties = stored();
addEventListener("storage", () => (duties = stored()));

/** @type {(scene: Scene, train: string) => string} */
const keyOf = ({ client }, train) => JSON.stringify([client.session?.world, train]);

/** @type {(scene: Scene, train: string) => Duty | undefined} */
export const laidAside = (scene, train) => duties.get(keyOf(scene, train));

/**
 * Comes before an edit is sent, since its answer may never arrive.
 * @type {(scene: Scene, commands: Command[], before: State) => void}
 */
export function layAside(scene, commands, { trains }) {
  for (const { method, params } of commands) {
    if (method !== "drive" || !trains[params.train] || trains[params.train].drive) continue;
    duties.set(keyOf(scene, params.train), dutyOf(trains[params.train]));
    store();
  }
}

/**
 * After an edit, forgets what has been handed back, and follows a stop to its new name.
 * @type {(scene: Scene, commands: Command[], before: State) => void}
 */
export function reviseLaidAside(scene, commands, { trains }) {
  if (duties.size === 0) return;
  for (const { method, params } of commands) if (method === "set_schedule") duties.delete(keyOf(scene, params.train));
  const [first, second] = commands;
  if (first.method === "remove_stop" && second?.method === "add_stop") {
    for (const train of Object.keys(trains)) {
      const duty = laidAside(scene, train);
      if (duty) duties.set(keyOf(scene, train), withStopRenamed(duty, first.params.stop, String(second.params.id)));
    }
  }
  store();
}

// Finds things by name, anywhere in the world.
import { ask, byId, el, fill, toast } from "./dom.js";
import { messageOf } from "./format.js";

/** @import { State } from "../js/types/protocol.js" */
/** @import { Scene, Thing } from "./scene.js" */

const MOST_SUGGESTIONS = 2000;

/** @param {string} name Without its case and accents. */
const folded = (name) => name.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * One platform stands for its station.
 * @param {State} state
 * @returns {Array<[string, Thing]>}
 */
function namesIn({ trains, stops, signals = {} }) {
  /** @type {(kind: Thing["kind"], id: string, name?: string) => [string, Thing]} */
  const entry = (kind, id, name = id) => [name, { kind, id }];
  return [
    ...Object.entries(stops).flatMap(([id, { station }]) => (station ? [entry("stop", id, station)] : [])),
    ...Object.keys(trains).map((id) => entry("train", id)),
    ...Object.keys(stops).map((id) => entry("stop", id)),
    ...Object.keys(signals).map((id) => entry("signal", id)),
  ];
}

/** @param {Scene} scene */
export async function search(scene) {
  const fetching = scene.client.call("get_state").then(({ state }) => namesIn(state));
  fetching.then(
    (names) => {
      const suggestions = [...new Set(names.map(([name]) => name))].slice(0, MOST_SUGGESTIONS);
      fill(byId("suggestions"), ...suggestions.map((value) => el("option", { value })));
    },
    (error) => toast(messageOf(error)),
  );
  const wanted = await ask("Find", "The name of a train, a stop, a station or a signal, or part of it.");
  const names = await fetching.catch(() => []);
  fill(byId("suggestions"));
  if (!wanted) return;
  const found =
    names.find(([name]) => name === wanted) ??
    names.find(([name]) => folded(name) === folded(wanted)) ??
    names.find(([name]) => folded(name).includes(folded(wanted)));
  if (found) await scene.show(found[1]);
  else toast(`Nothing is named “${wanted}”.`);
}

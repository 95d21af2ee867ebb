// What trains were doing before the user took them over. The server forgets that, so the tab keeps it,
// through a reload too.
import { remembered } from "./dom.js";

/** @import { Train } from "../js/types/protocol.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {Pick<Train, "schedule" | "order">} Duty */

/** @type {Map<string, Duty>} */
const duties = new Map(JSON.parse(remembered("sessionStorage", "laid aside") ?? "[]"));

/** @type {(scene: Scene, train: string) => string} */
const keyOf = ({ client }, train) => JSON.stringify([client.session?.world, train]);

/** @type {(scene: Scene, train: string) => Duty | undefined} */
export const laidAside = (scene, train) => duties.get(keyOf(scene, train));

/** @type {(scene: Scene, train: string, duty: Duty) => void} */
export function layAside(scene, train, { schedule, order }) {
  duties.set(keyOf(scene, train), { schedule, order });
  remembered("sessionStorage", "laid aside", JSON.stringify([...duties]));
}

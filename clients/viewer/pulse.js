// Notices a server that has stopped answering, long before the client gives its connection up.

/** @import { Scene } from "./scene.js" */

const ASK_MS = 1000;
const SILENCE_MS = 2500;

/**
 * @param {Scene} scene
 * @returns {() => boolean} Whether an answer is overdue.
 */
export function watchPulse(scene) {
  /** @type {number | undefined} */
  let askedAt;
  let heardAt = 0;
  scene.eachClient((client) => client.on("change", () => (heardAt = performance.now())));
  setInterval(async () => {
    if (askedAt !== undefined || scene.client.status !== "online" || performance.now() - heardAt < ASK_MS) return;
    askedAt = performance.now();
    // A lost connection shows by itself.
    await scene.client.call("hello").catch(() => {});
    askedAt = undefined;
  }, ASK_MS);
  return () => askedAt !== undefined && performance.now() - Math.max(askedAt, heardAt) > SILENCE_MS;
}

// A worker that runs one world. Its first message is the settings, and the rest are requests.
import { startWorld } from "./local-world.js";

/** @type {{postMessage: (messages: string[]) => void, addEventListener: Function}} */
const port = typeof postMessage === "function" ? globalThis : /** @type {any} */ (await import("node:worker_threads")).parentPort;

/** @type {ReturnType<typeof startWorld> | undefined} */
let starting;

port.addEventListener("message", (/** @type {MessageEvent} */ { data }) => {
  if (starting) starting.then((world) => world.send(data));
  else starting = startWorld(data, (messages) => port.postMessage(messages));
});

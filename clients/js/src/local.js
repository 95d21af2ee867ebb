// A client whose world runs in this program. It is an entry of its own, so that a game which only
// connects to servers bundles none of it.
import { connect } from "./client.js";
import { SwitchbackError } from "./error.js";
import { lossNotice, startWorld } from "./local-world.js";

/** @import { Client } from "./client.js" */
/** @import { WorldSettings } from "./local-world.js" */

/**
 * @typedef {object} LocalOptions
 * @property {number} [tickRate] Ticks to a simulated second. By default 20.
 * @property {number | bigint} [seed] For random turns. By default 0.
 * @property {boolean} [paused] Only `step` moves time. By default false.
 * @property {boolean} [worker] Runs the world in a worker, off the page's thread. By default false.
 * @property {number} [delay] Milliseconds by which poses run behind the world. By default 30.
 * @property {string | URL | BufferSource | WebAssembly.Module} [wasm] By default, the package's own file.
 */

/** @typedef {(settings: WorldSettings, post: (messages: string[]) => void) => ReturnType<typeof startWorld>} Starter */

const MAX_TICK_RATE = 1000;
// A world that is busy has not gone away, so this is the longest that a timer can wait.
const NO_TIMEOUT = 2 ** 31 - 1;

/**
 * @param {NonNullable<LocalOptions["wasm"]>} wasm
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(wasm) {
  if (wasm instanceof WebAssembly.Module) return wasm;
  if (typeof wasm !== "string" && !(wasm instanceof URL)) return WebAssembly.compile(wasm);
  try {
    return await WebAssembly.compile(await read(wasm));
  } catch (cause) {
    const message = `cannot load ${wasm} (scripts/build-wasm makes it): ${cause}`;
    throw new SwitchbackError("unavailable", message, { cause });
  }
}

/** @param {string | URL} address */
async function read(address) {
  if (typeof location === "undefined" && !/^(https?|data|blob):/.test(String(address))) {
    const { readFile } = await import("node:fs/promises");
    return new Uint8Array(await readFile(String(address).startsWith("file:") ? new URL(address) : address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/** @type {Starter} */
async function startWorker(settings, post) {
  /** @type {{postMessage: (message: unknown) => void, terminate: () => unknown}} */
  let worker;
  if (typeof Worker === "function") {
    const inBrowser = (worker = new Worker(new URL("./local-worker.js", import.meta.url), { type: "module" }));
    inBrowser.onmessage = ({ data }) => post(data);
    inBrowser.onerror = ({ message }) => post([lossNotice(message ?? "its worker did not start")]);
  } else {
    const threads = await import("node:worker_threads");
    const inNode = (worker = new threads.Worker(new URL("./local-worker.js", import.meta.url), { execArgv: [] }));
    inNode.on("message", post).on("error", (error) => post([lossNotice(error)]));
  }
  worker.postMessage(settings);
  return { send: (text) => worker.postMessage(text), close: () => void worker.terminate() };
}

/** Stands where a WebSocket would. Like one, it never calls back from within `send`. */
class LocalSocket extends EventTarget {
  /** @type {ReturnType<Starter>} */
  #starting;

  /**
   * @param {Starter} start
   * @param {WorldSettings} settings
   */
  constructor(start, settings) {
    super();
    this.#starting = start(settings, (messages) => queueMicrotask(() => this.#deliver(messages)));
    this.#starting.then(
      () => this.dispatchEvent(new Event("open")),
      (error) => this.#deliver([lossNotice(error)]),
    );
  }

  /** @param {string} text */
  send(text) {
    this.#starting.then((world) => world.send(text));
  }

  close() {
    this.#starting.then((world) => world.close(), () => {});
  }

  /** @param {string[]} messages */
  #deliver(messages) {
    for (const data of messages) {
      this.dispatchEvent(new MessageEvent("message", { data }));
      if (/^\{("jsonrpc":"2.0",)?"method":"closing"/.test(data)) this.dispatchEvent(new Event("close"));
    }
  }
}

/**
 * Makes an empty world that keeps time, and a client for it. `close` ends both.
 * @param {LocalOptions} [options]
 * @returns {Promise<Client>}
 */
export async function openLocal(options = {}) {
  const { tickRate = 20, seed = 0, paused = false, worker = false, delay = 30 } = options;
  if (!Number.isInteger(tickRate) || tickRate < 1 || tickRate > MAX_TICK_RATE) {
    throw new RangeError(`tickRate must be a whole number from 1 to ${MAX_TICK_RATE}`);
  }
  const module = await compile(options.wasm ?? new URL("../wasm/switchback.wasm", import.meta.url));
  const settings = { module, tickRate, seed: BigInt(seed) };
  const openSocket = () => new LocalSocket(worker ? startWorker : startWorld, settings);
  const client = await connect("ws://local", { delay, timeout: NO_TIMEOUT, reconnect: false, openSocket });
  await client.call("set_clock", { paused });
  return client;
}

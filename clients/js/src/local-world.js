// The simulation as WebAssembly, with a timer that keeps its time. It runs in a page or a worker.

/**
 * @typedef {object} WorldSettings
 * @property {WebAssembly.Module} module
 * @property {number} tickRate
 * @property {bigint} seed
 */

/**
 * The functions of switchback.h that are used here. Pointers are offsets in `memory`.
 * @typedef {object} Library
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(bytes: number) => number} malloc
 * @property {(pointer: number) => void} free
 * @property {(tickRate: number, seed: bigint) => number} sb_open
 * @property {(world: number, json: number, length: number) => void} sb_send
 * @property {(world: number, length: number) => number} sb_receive
 * @property {(world: number, seconds: number) => number} sb_advance
 */

const FRAME_MS = 10;

// The module asks its system only for an environment, which is empty, and to print a failed assert.
const SYSTEM = new Proxy({}, {
  get: (_, name) => () => {
    if (String(name).startsWith("environ_")) return 0;
    throw new Error("the simulation found a fault in itself");
  },
});

/**
 * @param {WorldSettings} settings
 * @param {(messages: string[]) => void} post Takes all that the world says.
 * @returns {Promise<{send: (text: string) => void, close: () => void}>}
 */
export async function startWorld({ module, tickRate, seed }, post) {
  const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: SYSTEM });
  const library = /** @type {Library} */ (/** @type {unknown} */ (exports));
  library._initialize();
  const world = library.sb_open(tickRate, seed);
  const lengthAt = library.malloc(4) >>> 0;
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  let lastTime = performance.now();
  let isClosed = false;

  /** @param {string} text */
  function send(text) {
    const bytes = encoder.encode(text);
    const pointer = library.malloc(bytes.length + 1) >>> 0;
    if (pointer === 0) throw new Error("out of memory");
    new Uint8Array(library.memory.buffer).set(bytes, pointer);
    library.sb_send(world, pointer, bytes.length);
    library.free(pointer);
  }

  function receiveAll() {
    const messages = [];
    for (let pointer; (pointer = library.sb_receive(world, lengthAt) >>> 0) !== 0;) {
      const length = new DataView(library.memory.buffer).getUint32(lengthAt, true);
      messages.push(decoder.decode(new Uint8Array(library.memory.buffer, pointer, length)));
    }
    return messages;
  }

  /**
   * Time passes before a request too, so that code which never yields to timers still sees it pass.
   * @param {string} [request]
   */
  function turn(request) {
    if (isClosed) return;
    let messages;
    try {
      const elapsed = performance.now() - lastTime;
      lastTime += elapsed;
      library.sb_advance(world, elapsed / 1000);
      if (request !== undefined) send(request);
      messages = receiveAll();
    } catch (error) {
      close();
      messages = [lossNotice(error)];
    }
    if (messages.length > 0) post(messages);
  }

  const timer = setInterval(() => turn(), FRAME_MS);
  function close() {
    isClosed = true;
    clearInterval(timer);
  }
  return { send: turn, close };
}

/** @param {unknown} error */
export const lossNotice = (error) =>
  JSON.stringify({ method: "closing", params: { reason: "lost", message: `the local world is lost: ${error}` } });

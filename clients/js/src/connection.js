import { SwitchbackError } from "./error.js";

/**
 * What the client needs of a WebSocket.
 * @typedef {object} Socket
 * @property {(text: string) => void} send
 * @property {() => void} close
 * @property {() => void} [terminate]
 * @property {(type: any, listener: (event: any) => void) => void} addEventListener
 */

/**
 * Each is called as its message arrives. A promise would run after later messages had been handled.
 * @typedef {object} Handlers
 * @property {(method: string, params: any) => void} notified
 * @property {(method: string, params: any, result: any) => void} answered
 */

/** @typedef {{method: string, params: object, resolve: (result: any) => void, reject: (error: Error) => void}} Request */

/** @returns {Promise<(url: string) => Socket>} */
export async function defaultOpener() {
  if (typeof WebSocket === "function") return (url) => new WebSocket(url);
  const { default: NodeSocket } = await import("ws");
  return (url) => new NodeSocket(url, { maxPayload: 0 });
}

/** JSON-RPC over one WebSocket, from its opening to its end. */
export class Connection {
  #socket;
  #handlers;
  #timeout;
  #lastId = 0;
  /** @type {Map<number, Request>} */
  #pending = new Map();
  /** @type {ReturnType<typeof setInterval>} */
  #watchdog;
  #silentChecks = 0;
  #isOpen = false;
  /** @type {SwitchbackError | undefined} */
  #ending;
  /** @type {SwitchbackError | undefined} */
  #farewell;
  #isDraining = false;
  /** @type {(error: SwitchbackError) => void} */
  #announceEnd = () => {};

  /**
   * @param {Socket} socket
   * @param {number} timeout Milliseconds of silence after which an awaited server counts as gone.
   * @param {Handlers} handlers
   */
  constructor(socket, timeout, handlers) {
    this.#socket = socket;
    this.#handlers = handlers;
    this.#timeout = timeout;
    /** @type {Promise<SwitchbackError>} Why the connection ended. */
    this.ended = new Promise((resolve) => (this.#announceEnd = resolve));
    /** @type {Promise<void>} */
    this.opened = new Promise((resolve, reject) => {
      socket.addEventListener("open", () => {
        this.#isOpen = true;
        resolve();
      });
      this.ended.then(reject);
    });
    socket.addEventListener("message", ({ data }) => this.#receive(data));
    socket.addEventListener("error", ({ message }) => this.#lose(message));
    socket.addEventListener("close", () => this.#lose());
    this.#watchdog = setInterval(() => this.#checkSilence(), timeout / 4);
  }

  get isIdle() {
    return this.#pending.size === 0;
  }

  /** @param {string} method */
  awaits(method) {
    return [...this.#pending.values()].some((request) => request.method === method);
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<any>}
   */
  request(method, params) {
    return new Promise((resolve, reject) => {
      const bar = this.#ending ?? this.#farewell;
      if (bar) throw new SwitchbackError("offline", `${method} was not sent: ${bar.message}`);
      const id = ++this.#lastId;
      this.#socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
      this.#pending.set(id, { method, params, resolve, reject });
    });
  }

  /** @param {SwitchbackError} why */
  end(why) {
    if (this.#ending) return;
    this.#ending = why;
    clearInterval(this.#watchdog);
    // A polite close would wait for a server that may never answer.
    if (this.#socket.terminate) this.#socket.terminate();
    else this.#socket.close();
    for (const { method, reject } of this.#pending.values()) {
      reject(new SwitchbackError("disconnected", `${method} got no reply: ${why.message}`, { cause: why }));
    }
    this.#pending.clear();
    this.#announceEnd(why);
  }

  /**
   * Ends once every request has its reply, so that callers learn what became of them.
   * @param {SwitchbackError} why
   */
  drain(why) {
    this.#farewell = why;
    this.#isDraining = true;
    if (this.isIdle) this.end(why);
  }

  /** @param {string} [detail] */
  #lose(detail) {
    const what = this.#isOpen ? "the connection was lost" : "the server cannot be reached";
    this.end(this.#farewell ?? new SwitchbackError("offline", detail ? `${what}: ${detail}` : what));
  }

  // Counts checks rather than time, so that a sleeping tab does not blame the server when it wakes.
  #checkSilence() {
    const expectsWord = !this.#isOpen || (!this.isIdle && !this.awaits("step"));
    this.#silentChecks = expectsWord ? this.#silentChecks + 1 : 0;
    if (this.#silentChecks > 4) this.#lose(`no answer in ${this.#timeout} ms`);
  }

  /** @param {unknown} text */
  #receive(text) {
    if (this.#ending) return;
    this.#silentChecks = 0;
    const message = parseObject(String(text));
    if (!message) {
      this.#lose("it sent something that is not JSON-RPC");
    } else if (message.method === "closing") {
      this.#farewell = new SwitchbackError("offline", message.params.message);
    } else if (message.method) {
      this.#handlers.notified(message.method, message.params);
    } else {
      this.#settle(message);
    }
  }

  /** @param {{id: number | null, result?: unknown, error?: {code: number, message: string, data?: any}}} reply */
  #settle({ id, result, error }) {
    // A request that the server could not read is refused with no id. Replies come in order.
    const key = id ?? this.#pending.keys().next().value ?? 0;
    const request = this.#pending.get(key);
    if (!request) return;
    this.#pending.delete(key);
    if (error) {
      request.reject(new SwitchbackError(error.data?.reason ?? "unavailable", error.message, error));
    } else {
      this.#handlers.answered(request.method, request.params, result);
      request.resolve(result);
    }
    if (this.#isDraining && this.isIdle) this.#lose();
  }
}

/** @param {string} text */
function parseObject(text) {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}

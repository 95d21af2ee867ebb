import { safeDestination, socketUrl } from "./address.js";
import { Connection, defaultOpener } from "./connection.js";
import { Emitter } from "./emitter.js";
import { SwitchbackError } from "./error.js";
import { poseOf } from "./poses.js";
import { Replica } from "./replica.js";
import { renewalDelay } from "./token.js";
import { loadWorld, saveWorld } from "./transfer.js";

/** @import { Bogie, Delta, Event, Methods } from "../types/protocol.js" */
/** @import { Socket } from "./connection.js" */
/** @import { TrainPose } from "./poses.js" */

/**
 * Times are in milliseconds.
 * @typedef {object} Options
 * @property {string} [world] By default "default".
 * @property {string | (() => string | Promise<string>)} [token] A function is asked at each
 *   connection, and again before its token expires.
 * @property {number} [delay] How far poses run behind the server, to hide jitter. By default 100.
 * @property {number} [timeout] The silence after which the server counts as gone. By default 20,000.
 * @property {boolean} [reconnect] Try again when the connection is lost. By default true.
 * @property {number} [minBackoff] The first wait before reconnecting. By default 250.
 * @property {number} [maxBackoff] The longest. By default 10,000.
 * @property {boolean} [followMoves] Go with a world that moves to another server. By default true.
 * @property {(url: string) => Socket} [openSocket] Makes the WebSocket, say to trust a private CA.
 */

/** @typedef {"connecting" | "online" | "offline" | "closed"} Status */
/** @typedef {Methods["subscribe"]["params"]} Subscription */

/**
 * @typedef {object} Signals
 * @property {[status: Status, error?: SwitchbackError]} status The connection's state changed.
 * @property {[parts: Delta[]]} change The mirror has taken a whole delta.
 * @property {[event: Event]} event Something happened in the world.
 * @property {[]} missed Some events are lost, since the server no longer has them.
 */

const PULSE_MS = 500;
const PULSES_BETWEEN_CHECKS = 10;
const HOPELESS = ["forbidden", "not_found", "invalid_params"];

/**
 * A connection to one world, which mends itself until `close` is called.
 * @extends {Emitter<Signals>}
 */
export class Client extends Emitter {
  #url;
  #options;
  #replica;
  /** @type {Status} */
  #status = "connecting";
  /** @type {Connection | undefined} */
  #connection;
  /** @type {Methods["hello"]["result"] | undefined} */
  #session;
  /** @type {Subscription | undefined} */
  #subscription;
  /** @type {SwitchbackError | undefined} Set once the world is beyond reach for good. */
  #worldsEnd;
  /** @type {string | undefined} The world that a `hello` in flight has asked for. */
  #boundFor;
  #seq = 0;
  #failures = 0;
  #pulses = 0;
  /** @type {Partial<Record<"retry" | "renewal" | "pulse", ReturnType<typeof setTimeout>>>} */
  #timers = {};

  /**
   * Starts to connect, and keeps trying. `connect` waits for the first attempt instead.
   * @param {string | URL} url
   * @param {Options} [options]
   */
  constructor(url, options = {}) {
    super();
    const { delay = 100, timeout = 20_000, minBackoff = 250, maxBackoff = 10_000, followMoves = true } = options;
    this.#url = socketUrl(url);
    this.#options = { ...options, timeout, minBackoff, maxBackoff, followMoves };
    this.#replica = new Replica(delay);
    this.#attempt();
  }

  get status() {
    return this.#status;
  }

  /** The server's WebSocket. It changes if the world moves. */
  get url() {
    return this.#url;
  }

  /** The latest result of `hello`. */
  get session() {
    return this.#session;
  }

  /** The mirror. It outlasts a lost connection, and is replaced in one go after it. */
  get state() {
    return this.#replica.state;
  }

  get clock() {
    return this.#replica.clock;
  }

  get settings() {
    return this.#replica.settings;
  }

  /** The tick to draw now. It is fractional while the world runs. */
  get tick() {
    return this.#replica.playhead.at(performance.now());
  }

  /**
   * Sends one request, once. It is never queued and never sent again.
   * @template {keyof Methods} Method
   * @param {Method} method
   * @param {{} extends Methods[Method]["params"] ? [params?: Methods[Method]["params"]] : [params: Methods[Method]["params"]]} params
   * @returns {Promise<Methods[Method]["result"]>}
   */
  async call(method, ...params) {
    if (this.#status !== "online" || !this.#connection) {
      throw new SwitchbackError("offline", `${method} was not sent: the client is ${this.#status}`);
    }
    const given = params[0] ?? {};
    return method === "hello" ? this.#hello(this.#connection, given) : this.#connection.request(method, given);
  }

  /**
   * Every car of a train in the mirror. A train that is stored in a depot has no pose.
   * @param {string} id
   * @param {number} [tick]
   * @returns {TrainPose | undefined}
   */
  trainPose(id, tick = this.tick) {
    const instant = this.#replica.history.at(id, tick, this.clock.tick_rate);
    return instant && poseOf(instant);
  }

  /**
   * A train's leading bogie alone: enough for a dot on a map, and far less work.
   * @param {string} id
   * @param {number} [tick]
   * @returns {Bogie | undefined}
   */
  leadingBogie(id, tick = this.tick) {
    const instant = this.#replica.history.at(id, tick, this.clock.tick_rate, 1);
    return instant?.bogies.at(instant.reversed ? -1 : 0);
  }

  /**
   * The whole world, in the bytes that `sbctl export` writes. It takes an admin.
   * @returns {Promise<Uint8Array>}
   */
  save() {
    return saveWorld(this);
  }

  /**
   * Replaces the world with a saved one. It takes an admin.
   * @param {Uint8Array | ArrayBuffer} saved
   * @returns {Promise<void>}
   */
  load(saved) {
    return loadWorld(this, saved instanceof Uint8Array ? saved : new Uint8Array(saved));
  }

  close() {
    this.#finish();
  }

  // Connecting

  async #attempt() {
    /** @type {Connection | undefined} */
    let connection;
    try {
      const [open, token] = await Promise.all([this.#options.openSocket ?? defaultOpener(), this.#fetchToken()]);
      if (this.#status === "closed") return;
      connection = this.#connection = new Connection(open(this.#url), this.#options.timeout, {
        notified: (method, params) => this.#notified(method, params),
        answered: (method, params, result) => this.#answered(method, params, result),
      });
      await connection.opened;
      await connection.request("hello", { protocol: 1, world: this.#options.world, token });
      if (this.#subscription) await connection.request("subscribe", { ...this.#subscription, since: this.#seq });
      this.#goOnline();
      this.#retryAfter(await connection.ended);
    } catch (cause) {
      const error = cause instanceof SwitchbackError ? cause : new SwitchbackError("offline", String(cause), { cause });
      connection?.end(error);
      this.#retryAfter(error);
    }
  }

  async #fetchToken() {
    const { token } = this.#options;
    return typeof token === "function" ? token() : token;
  }

  #goOnline() {
    if (this.#status === "closed") return;
    this.#failures = 0;
    this.#timers.pulse = setInterval(() => this.#pulse(), PULSE_MS);
    this.#setStatus("online");
  }

  /** @param {SwitchbackError} error */
  #retryAfter(error) {
    if (this.#status === "closed") return;
    const { minBackoff, maxBackoff, token } = this.#options;
    const lacksToken = error.reason === "unauthorized" && typeof token !== "function";
    if (this.#worldsEnd || lacksToken || this.#options.reconnect === false || HOPELESS.includes(error.reason)) {
      this.#finish(this.#worldsEnd ?? error);
      return;
    }
    this.#standDown();
    // At random within the upper half, so that a restarted server's clients do not all come at once.
    const wait = Math.min(minBackoff * 2 ** this.#failures++, maxBackoff) * (0.5 + Math.random() / 2);
    this.#timers.retry = setTimeout(() => {
      this.#setStatus("connecting");
      this.#attempt();
    }, wait);
    this.#setStatus("offline", error);
  }

  /** @param {SwitchbackError} [error] */
  #finish(error) {
    if (this.#status === "closed") return;
    this.#connection?.end(error ?? new SwitchbackError("offline", "the client was closed"));
    this.#standDown();
    this.#setStatus("closed", error);
  }

  #standDown() {
    Object.values(this.#timers).forEach(clearTimeout);
    this.#connection = undefined;
    this.#replica.freeze();
  }

  /**
   * @param {Status} status
   * @param {SwitchbackError} [error]
   */
  #setStatus(status, error) {
    this.#status = status;
    this.emit("status", status, error);
  }

  // Staying connected

  /**
   * The server takes a `hello` with no world to mean the default one, so this always names one.
   * @param {Connection} connection
   * @param {Methods["hello"]["params"]} params
   * @returns {Promise<any>}
   */
  async #hello(connection, params) {
    const world = params.world ?? this.#boundFor ?? this.#session?.world;
    this.#boundFor = world;
    try {
      return await connection.request("hello", { ...params, world });
    } finally {
      if (this.#boundFor === world) this.#boundFor = undefined;
    }
  }

  /** `hello` shows that the server is there, and gives the tick, which may move with no delta. */
  #pulse() {
    const mayBeStepped = this.clock.paused && this.#subscription?.detail === "motion";
    const isDue = ++this.#pulses % PULSES_BETWEEN_CHECKS === 0 || mayBeStepped;
    if (isDue && this.#connection?.isIdle) this.#hello(this.#connection, {}).catch(() => {});
  }

  /** @param {string} token The one that the server holds. */
  #planRenewal(token) {
    const connection = this.#connection;
    const delay = renewalDelay(token);
    clearTimeout(this.#timers.renewal);
    if (typeof this.#options.token !== "function" || delay === undefined) return;
    this.#timers.renewal = setTimeout(async () => {
      try {
        const fresh = await this.#fetchToken();
        if (connection) await this.#hello(connection, { token: fresh });
      } catch {
        if (connection === this.#connection) this.#planRenewal(token);
      }
    }, delay);
  }

  // What the server says

  /**
   * Notes what a later connection must repeat.
   * @param {string} method
   * @param {any} params
   * @param {any} result
   */
  #answered(method, params, result) {
    if (method === "hello") {
      this.#greeted(params, result);
    } else if (method === "subscribe") {
      this.#subscription = structuredClone({ ...params, since: undefined });
      this.#replica.every = params.every ?? 1;
      this.#seq = result.seq;
      if (result.missed) this.emit("missed");
    } else if (method === "unsubscribe") {
      this.#subscription = undefined;
      this.#replica.freeze();
    }
    if (this.#subscription && (method === "hello" || method === "step")) this.#replica.observe(result.tick);
  }

  /**
   * @param {Methods["hello"]["params"]} params
   * @param {Methods["hello"]["result"]} session
   */
  #greeted({ token }, session) {
    if (this.#status === "online" && session.world !== this.#session?.world) {
      this.#options.world = session.world;
      this.#subscription = undefined;
      this.#replica.clear();
    }
    this.#session = session;
    if (token === undefined) return;
    if (typeof this.#options.token !== "function") this.#options.token = token;
    this.#planRenewal(token);
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  #notified(method, params) {
    if (method === "delta") this.#takeDelta(params);
    else if (method === "world_closed") this.#worldClosed(params);
  }

  /** @param {Delta} part */
  #takeDelta(part) {
    const parts = this.#replica.receive(part);
    if (parts.length === 0) return;
    // After a restore the count of events may have gone back. Subscribing tells where it stands.
    if (parts[0].reset && this.#subscription && !this.#connection?.awaits("subscribe")) {
      this.#connection?.request("subscribe", this.#subscription).catch(() => {});
    }
    this.emit("change", parts);
    for (const event of parts.flatMap(({ events }) => events ?? [])) {
      this.#seq = event.seq;
      this.emit("event", event);
    }
  }

  /** @param {{world: string, reason: string, to?: {url: string, world: string}}} notice */
  #worldClosed({ world, reason, to }) {
    const message = to ? `the world "${world}" has moved to ${to.url}` : `the world "${world}" was ${reason}`;
    const error = new SwitchbackError(reason, message, { data: to });
    const url = to && this.#options.followMoves && safeDestination(this.#url, to.url);
    if (url) {
      this.#url = url;
      this.#options.world = to.world;
    } else {
      this.#worldsEnd = error;
    }
    this.#connection?.drain(error);
  }
}

/**
 * Connects, or fails if the first attempt does. From then on the client reconnects by itself.
 * @param {string | URL} url Such as `ws://127.0.0.1:7878`.
 * @param {Options} [options]
 * @returns {Promise<Client>}
 */
export function connect(url, options) {
  return new Promise((resolve, reject) => {
    const client = new Client(url, options);
    const stop = client.on("status", (status, error) => {
      stop();
      if (status === "online") return resolve(client);
      client.close();
      reject(error);
    });
  });
}

// Starts the real programs, from $BUILD_DIR, and talks to them as an outside client would.
// Whatever takes a test's context `t` is cleaned up when that test ends.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";
import { fileURLToPath } from "node:url";
import WebSocket from "ws";

export { sleep };
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = path.resolve(process.env.BUILD_DIR ?? path.join(ROOT, "build"));
export const SWITCHBACK = path.join(BUILD, "switchback");
export const SBCTL = path.join(BUILD, "sbctl");
export const SECRET = "a secret of the tests, and long enough";

// Only a test that is failing waits this long.
const PATIENCE_MS = 120_000;
const SANITIZER_REPORT = /Sanitizer|runtime error:/;

/** Polls until `check` gives something truthy, and returns that. */
export async function until(check, what = String(check)) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

const cleanups = new WeakMap();

/** Like `t.after`, but the last added runs first, and all run even if one fails. */
function defer(t, cleanup) {
  if (!cleanups.has(t)) {
    cleanups.set(t, []);
    t.after(async () => {
      const failures = [];
      for (const each of cleanups.get(t).reverse()) {
        await Promise.resolve().then(each).catch((error) => failures.push(error));
      }
      if (failures.length > 0) throw failures[0];
    });
  }
  cleanups.get(t).push(cleanup);
}

export function scratchFolder(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "switchback-"));
  defer(t, () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(t, name, content) {
  const file = path.join(scratchFolder(t), name);
  fs.writeFileSync(file, content);
  return file;
}

export async function freePort() {
  const holder = net.createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address();
  await once(holder.close(), "close");
  return port;
}

// Programs

/** A running program, with all that it has printed. `exited` gives its status or signal. */
function launch(program, args, { env, input = "", ...options } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SWITCHBACK|AGONES)_/.test(name));
  const child = spawn(program, args, { env: { ...Object.fromEntries(inherited), ...env }, ...options });
  const running = { child, stdout: "", stderr: "", status: undefined };
  child.stdout.setEncoding("utf8").on("data", (text) => (running.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (running.stderr += text));
  child.stdin.on("error", () => {}).end(input);
  running.exited = once(child, "close").then(([code, signal]) => (running.status = code ?? signal));
  return running;
}

/** Runs a program to its end. Options: `env`, `input`, `cwd`. */
export async function run(program, args, options) {
  const running = launch(program, args, { timeout: PATIENCE_MS, killSignal: "SIGKILL", ...options });
  const status = await running.exited;
  assert.doesNotMatch(running.stderr, SANITIZER_REPORT);
  return { status, stdout: running.stdout, stderr: running.stderr };
}

/** Runs a program until the test ends. */
export function runBeside(t, program, args, options) {
  const running = launch(program, args, options);
  defer(t, () => running.child.kill() && running.exited);
  return running;
}

export class Server {
  #t;
  #running;
  #killed = false;

  constructor(t, running) {
    this.#t = t;
    this.#running = running;
    defer(t, () => this.stop());
  }

  get log() {
    return this.#running.stderr;
  }

  get stdout() {
    return this.#running.stdout;
  }

  get pid() {
    return this.#running.child.pid;
  }

  async ready() {
    await until(() => this.stdout.includes("\n") || this.#running.status !== undefined, "the server");
    const [, host, port] = /^listening on \[?(.*?)\]?:(\d+)\n/.exec(this.stdout) ?? assert.fail(this.log);
    this.host = host;
    this.port = Number(port);
    this.address = this.stdout.split(/\s/)[2];
    return this;
  }

  signal(name) {
    this.#running.child.kill(name);
  }

  /** Sends SIGTERM, and fails on an unclean exit or any sanitizer's report. */
  async stop() {
    this.signal("SIGTERM");
    const timer = setTimeout(() => this.signal("SIGKILL"), PATIENCE_MS);
    const status = await this.#running.exited;
    clearTimeout(timer);
    assert.doesNotMatch(this.log, SANITIZER_REPORT);
    if (!this.#killed) assert.equal(status, 0, this.log);
  }

  async kill() {
    this.#killed = true;
    this.signal("SIGKILL");
    await this.#running.exited;
  }

  /** A bare socket, whose text so far is in `received`. With `ca`, it speaks TLS. */
  async socket({ ca, ...options } = {}) {
    const where = { host: this.host, port: this.port, ...options };
    const socket = ca ? tls.connect({ ...where, ca, servername: "localhost" }) : net.connect(where);
    defer(this.#t, () => socket.destroy());
    await once(socket, ca ? "secureConnect" : "connect");
    socket.received = "";
    socket.on("data", (bytes) => (socket.received += bytes.toString("latin1")));
    return socket.setNoDelay().on("error", () => {});
  }

  /** A client that speaks JSON lines. Options are those of `socket`. */
  async connect(options) {
    const socket = (await this.socket(options)).removeAllListeners("data").setEncoding("utf8");
    const client = new Client(socket, (text) => socket.write(`${text}\n`));
    let rest = "";
    socket.on("data", (text) => {
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop();
      lines.forEach((line) => client.receive(line));
    });
    return client;
  }

  /** Options are those of the ws package, and `path`. */
  async connectWebSocket({ path: target = "/ws", ...options } = {}) {
    const url = `${options.ca ? "wss" : "ws"}://${this.address}${target}`;
    const socket = new WebSocket(url, { servername: "localhost", maxPayload: 0, ...options });
    defer(this.#t, () => socket.terminate());
    const client = new Client(socket, (text) => socket.send(text));
    socket.on("message", (bytes) => client.receive(bytes.toString())).on("error", () => {});
    await once(socket, "open");
    return client;
  }

  /** A client that has said hello with a token of those claims. */
  async join(claims, world = "default") {
    const client = await this.connect();
    await client.call("hello", { world, token: token(claims) });
    return client;
  }

  /** One HTTP request, on a connection of its own. */
  async request(target, { body, ...options } = {}) {
    const request = http.request({ host: this.host, port: this.port, path: target, agent: false, ...options });
    const [response] = await once(request.on("error", () => {}).end(body), "response");
    const text = Buffer.concat(await response.toArray()).toString();
    return { status: response.statusCode, headers: response.headers, text };
  }

  /** The value of one series, such as `switchback_clients{transport="tcp"}`. */
  async metric(series) {
    const headers = { Authorization: `Bearer ${token({ role: "admin" })}` };
    const { text } = await this.request("/metrics", { headers });
    const line = text.split("\n").find((each) => each.startsWith(`${series} `)) ?? assert.fail(series);
    return Number(line.slice(series.length));
  }
}

/** Starts a server without waiting for it. `wrap` is a command to run it under. */
export function launchServer(t, flags, { wrap = [], file = SWITCHBACK, ...options } = {}) {
  const [program, ...args] = [...wrap, file, "--listen", "127.0.0.1:0", ...flags];
  return new Server(t, launch(program, args, options));
}

/** A server on a free loopback port. Options: `env`, `cwd`, `wrap`, `file`. */
export function startServer(t, flags = ["--memory", "--paused"], options = {}) {
  return launchServer(t, flags, options).ready();
}

/** A paused server that takes the tokens which `token` makes. */
export function startGuardedServer(t, flags = []) {
  const secret = scratchFile(t, "secret", `${SECRET}\n`);
  return startServer(t, ["--memory", "--paused", "--secret-file", secret, ...flags]);
}

// Clients

function mergePatch(target, patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) {
      delete target[key];
    } else if (typeof value === "object" && !Array.isArray(value)) {
      const isObject = Object.hasOwn(target, key) && typeof target[key] === "object";
      if (!isObject || Array.isArray(target[key])) target[key] = {};
      mergePatch(target[key], value);
    } else {
      target[key] = value;
    }
  }
}

export class Client {
  mirror = {};
  events = [];
  /** The tick of each delta. */
  deltaTicks = [];
  /** Notifications other than deltas. */
  notices = [];
  isClosed = false;
  #lastId = 0;
  #replies = [];
  #waiters = [];

  /** `write` sends one message of any text. `closed` gives a WebSocket's close code. */
  constructor(socket, write) {
    this.socket = socket;
    this.write = write;
    this.closed = new Promise((resolve) => socket.once("close", resolve));
    socket.once("close", () => {
      this.isClosed = true;
      this.#settle();
    });
  }

  receive(text) {
    const message = JSON.parse(text);
    if (message.method === "delta") {
      const { reset, patch, events, tick } = message.params;
      if (reset) this.mirror = {};
      mergePatch(this.mirror, patch ?? {});
      this.events.push(...(events ?? []));
      this.deltaTicks.push(tick);
    } else {
      (message.method ? this.notices : this.#replies).push(message);
      this.#settle();
    }
  }

  #settle() {
    while (this.#waiters.length > 0 && (this.#replies.length > 0 || this.isClosed)) {
      const { resolve, reject, timer } = this.#waiters.shift();
      clearTimeout(timer);
      if (this.#replies.length > 0) resolve(this.#replies.shift());
      else reject(new Error("the server closed the connection"));
    }
  }

  /** The next reply, whole. */
  reply() {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error("no reply came")), PATIENCE_MS);
      this.#waiters.push({ resolve, reject, timer });
      this.#settle();
    });
  }

  /** The result. A refusal throws an Error with its `reason` and `data`. Calls may be pipelined. */
  async call(method, params = {}) {
    const id = ++this.#lastId;
    this.write(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    const { id: answered, result, error } = await this.reply();
    assert.equal(answered, id, `replies must come in order: ${error?.message}`);
    if (!error) return result;
    throw Object.assign(new Error(`${method}: ${error.message}`), { reason: error.data.reason, data: error.data });
  }

  /** Pipelines [method, params] pairs. */
  play(script) {
    return Promise.all(script.map(([method, params]) => this.call(method, params)));
  }

  refused(reason, method, params) {
    return assert.rejects(this.call(method, params), { reason });
  }
}

// Credentials

export function token(claims = {}, secret = SECRET, header = { alg: "HS256", typ: "JWT" }) {
  const payload = { sub: "ada", role: "player", exp: Date.now() / 1000 + 600, ...claims };
  const body = [header, payload].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${body}.${createHmac("sha256", secret).update(body).digest("base64url")}`;
}

/** A self-signed certificate for localhost: its two files, the flags that serve it, and `ca`. */
export async function makeCertificate(t, keyOptions = ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"], names = "DNS:localhost") {
  const folder = scratchFolder(t);
  const [cert, key] = [path.join(folder, "cert.pem"), path.join(folder, "key.pem")];
  const subject = ["-subj", "/CN=localhost", "-addext", `subjectAltName=${names}`];
  const made = await run("openssl", ["req", "-x509", "-nodes", "-newkey", ...keyOptions, "-keyout", key, "-out", cert, ...subject]);
  assert.equal(made.status, 0, made.stderr);
  return { cert, key, flags: ["--tls-cert", cert, "--tls-key", key], ca: fs.readFileSync(cert) };
}

// Railways

/** A straight track of its own, the `n`th of a set that lie side by side. */
export function straight(n, length = 100) {
  return ["lay_track", { id: `track${n}`, from: { x: 0, y: 10 * n, heading: 0 }, pieces: [{ length }] }];
}

/** That many trains, each going to and fro on its own track for ever. */
export function shuttles(count, { cars = 3, length = 1000 } = {}) {
  return Array.from({ length: count }, (_, n) => {
    const [track, train] = [`track${n}`, `train${n}`];
    return [
      straight(n, length + 40 * cars),
      ["add_stop", { id: `west${n}`, track, at: 20 * cars }],
      ["add_stop", { id: `east${n}`, track, at: 20 * cars + length }],
      ["add_train", { id: train, cars: [{ length: 20, count: cars }], stop: `west${n}` }],
      ["set_schedule", { train, orders: [{ stop: `east${n}` }, { stop: `west${n}` }] }],
    ];
  }).flat();
}

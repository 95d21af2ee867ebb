// Hundreds of players on a busy railway. For half the time the server is killed at random. For the
// other half one process runs unbroken, so that a leak has time to show. scripts/soak runs this.
import assert from "node:assert/strict";
import { setMaxListeners } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { SECRET, scratchFile, scratchFolder, sleep, startServer, until } from "../e2e/harness.js";
import { between } from "./chance.js";
import { Ledger } from "./ledger.js";
import { Player } from "./player.js";
import { Progress } from "./progress.js";
import { LINES, layLine } from "./railway.js";
import { Referee } from "./referee.js";

const MINUTES = Number(process.env.SOAK_MINUTES ?? 20);
const HALF_MS = MINUTES * 30_000;
const PLAYERS = 300;
const CLOCK_SPEED = 4;
const MOST_GROWTH = 1.1;
// In a shorter run, memory is still warming up when it ends.
const LEAST_MINUTES_TO_JUDGE_GROWTH = 10;
// ASan keeps freed memory for a while, which with its default of 256 MB would look like a leak.
const env = { ASAN_OPTIONS: "quarantine_size_mb=16" };

function measure({ pid }) {
  const kilobytes = Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  return { megabytes: kilobytes / 1000, descriptors: fs.readdirSync(`/proc/${pid}/fd`).length };
}

function meansByQuarter(samples, field) {
  const size = Math.floor(samples.length / 4);
  const sum = (quarter) => samples.slice(quarter * size, (quarter + 1) * size).reduce((all, each) => all + each[field], 0);
  return [0, 1, 2, 3].map((quarter) => Math.round(sum(quarter) / size));
}

class Soak {
  ledger = new Ledger();
  referee = new Referee();
  counts = { kills: 0, joins: 0, stalls: 0 };
  #t;
  #flags;
  #admin;
  #end = new AbortController();
  signal = this.#end.signal;

  constructor(t) {
    this.#t = t;
    const secret = scratchFile(t, "secret", SECRET);
    this.#flags = ["--demo", "--data", scratchFolder(t), "--secret-file", secret, "--stall-timeout", "10"];
    setMaxListeners(0, this.signal);
    t.after(() => this.end());
  }

  /** Sends the players home. With an error, the soak has failed. */
  end(error) {
    this.#end.abort(error);
  }

  async boot() {
    const server = await startServer(this.#t, this.#flags, { env });
    this.idleDescriptors = measure(server).descriptors;
    this.#admin = await server.join({ role: "admin", exp: Date.now() / 1000 + HALF_MS });
    if (!this.ground) await this.#layGround();
    await this.#admin.call("set_clock", { speed: CLOCK_SPEED });
    await this.ledger.audit(this.#admin);
    await this.#watch(this.#admin);
    this.server = server;
  }

  async #layGround() {
    await this.#admin.play(LINES.flatMap(layLine));
    this.ground = (await this.#admin.call("get_state")).state;
    this.progress = new Progress(this.ground);
  }

  /** Has every frame judged until the connection closes. */
  async #watch(client) {
    const receive = client.receive.bind(client);
    client.receive = (text) => {
      receive(text);
      const frame = { tick: client.deltaTicks.pop(), trains: client.mirror.trains, events: client.events.splice(0) };
      if (frame.tick === undefined) return;
      try {
        this.referee.see(frame);
        this.progress.see(frame);
      } catch (error) {
        this.end(error);
      }
    };
    await client.call("subscribe", { every: 4, max_message: 1e9 });
  }

  async countArrivals() {
    for (let quarter = 0; quarter < 4; quarter++) {
      await sleep(HALF_MS / 2, undefined, { signal: this.signal });
      this.progress.endQuarter(MINUTES / 4);
    }
  }

  async pass(milliseconds) {
    await sleep(milliseconds, undefined, { signal: this.signal }).catch(() => this.signal.throwIfAborted());
    assert.ok(!this.#admin.isClosed, `the server has gone: ${this.server.log}`);
  }

  async killAtRandom() {
    for (const deadline = Date.now() + HALF_MS; Date.now() < deadline; this.counts.kills++) {
      await this.pass(Math.min(between(1000, 30_000), deadline - Date.now()));
      await this.server.kill();
      await this.boot();
    }
  }

  async runUnbroken() {
    const samples = [];
    for (const deadline = Date.now() + HALF_MS; Date.now() < deadline; samples.push(measure(this.server))) {
      await this.pass(1000);
      if (samples.length % 30 === 0) await this.ledger.audit(this.#admin);
    }
    return samples;
  }

  /** Once the players are gone. Stopping by SIGTERM lets LeakSanitizer report. */
  async checkNothingIsLeft() {
    this.#admin.socket.destroy();
    await until(() => measure(this.server).descriptors <= this.idleDescriptors, "descriptors to be closed");
    await this.server.stop();
    await this.boot();
  }
}

test("no acknowledged command is lost, trains keep arriving and never collide, and nothing leaks", async (t) => {
  const soak = new Soak(t);
  await soak.boot();
  const players = Array.from({ length: PLAYERS }, (_, n) => new Player(soak, n).play().catch((error) => soak.end(error)));
  const killThenRun = soak.killAtRandom().then(() => soak.runUnbroken());
  const [samples] = await Promise.all([killThenRun, soak.countArrivals().catch((error) => soak.end(error))]);
  soak.signal.throwIfAborted();
  soak.end();
  await Promise.all(players);
  await soak.checkNothingIsLeft();

  const levels = { megabytes: meansByQuarter(samples, "megabytes"), descriptors: meansByQuarter(samples, "descriptors") };
  t.diagnostic(JSON.stringify({ ...soak.counts, ...soak.ledger, ...soak.referee, ...soak.progress, ...levels }));
  assert.ok(soak.ledger.acknowledged > 0 && soak.progress.couplings > 0);
  if (MINUTES < LEAST_MINUTES_TO_JUDGE_GROWTH) return;
  // The first quarter is for warming up.
  for (const [name, means] of Object.entries(levels)) assert.ok(means[3] <= MOST_GROWTH * means[1], `${name} grew`);
});

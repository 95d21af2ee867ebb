// How worlds share a server's tick threads. It needs two idle cores.
import assert from "node:assert/strict";
import path from "node:path";
import { scratchFolder, shuttles, sleep, startServer, straight } from "../e2e/harness.js";
import { sbctl } from "../e2e/storage-kit.js";
import { median, play, tidily, verdict, whole } from "./kit.js";
import { grid } from "./layouts.js";

const TICKS = 1000;

async function seconds(work) {
  const started = performance.now();
  await work;
  return (performance.now() - started) / 1000;
}

const inWorld = (server, world, script) => play(server, [["hello", { world }], ...script]);

function build(server, id, script) {
  return play(server, [["create_world", { id }], ["hello", { world: id }], ...script, ["step", { ticks: 200 }]]);
}

/** Ticks a second with two busy worlds, over those with one. All three run the same ticks, since some cost twice as much as others. */
async function scaling(server) {
  for (const id of ["alone", "a", "b"]) await build(server, id, grid(5000).script);
  const time = (...worlds) => seconds(Promise.all(worlds.map((world) => inWorld(server, world, [["step", { ticks: TICKS }]]))));
  const ratios = [];
  for (let round = 0; round < 5; round++) ratios.push((2 * (await time("alone"))) / (await time("a", "b")));
  return median(ratios);
}

/** For each of a large world's jobs, how long it takes, and the longest that a small one waits for a step meanwhile. */
async function waits(t, server) {
  await build(server, "large", grid(20_000).script);
  await build(server, "small", shuttles(2));
  const backup = path.join(scratchFolder(t), "large.world");
  const transfer = async (...args) => assert.equal((await sbctl(server, args[0], ["--world", "large", ...args.slice(1), backup])).status, 0);
  await transfer("export");
  const commands = Array.from({ length: 60_000 }, (_, n) => ({ method: "lay_track", params: straight(-10 - n, 500)[1] }));
  const inLarge = (request) => () => inWorld(server, "large", [request]);
  const jobs = {
    get_state: inLarge(["get_state"]),
    "get_state in a batch": inLarge([["get_state"]]),
    get_hash: inLarge(["get_hash"]),
    export_world: inLarge(["export_world"]),
    restore_world: () => transfer("restore", "--replace"),
    transaction: inLarge(["transaction", { commands }]),
  };
  const small = await server.connect();
  await small.call("hello", { world: "small" });
  const results = [];
  for (const [name, job] of Object.entries(jobs)) {
    let [done, wait] = [false, 0];
    const took = seconds(job()).finally(() => (done = true));
    for (await sleep(5); !done; await sleep(5)) wait = Math.max(wait, await seconds(small.call("step", { ticks: 1 })));
    results.push({ name, wait, took: await took });
  }
  return results;
}

const start = (t, threads) => startServer(t, ["--data", scratchFolder(t), "--paused", "--threads", `${threads}`]);

async function measureScaling(t) {
  const server = await start(t, 2);
  const ratio = await scaling(server);
  await server.kill();
  console.log(`--threads 2: two worlds run at ${ratio.toFixed(2)} times one`);
  return verdict(ratio >= 1.6, "1.6 times");
}

async function measureWaits(t, threads) {
  const server = await start(t, threads);
  const results = await waits(t, server);
  await server.kill();
  const [wait, job] = ["wait", "took"].map((key) => Math.max(...results.map((each) => each[key])));
  console.log(`--threads ${threads}: a small world waits ${whole(1000 * wait)} ms, ${(wait / job).toFixed(2)} of a large one's ${whole(1000 * job)} ms`);
  for (const each of results) console.log(`  ${whole(1000 * each.wait)} ms during ${each.name}, which takes ${whole(1000 * each.took)} ms`);
  return verdict(wait <= 0.1 * job, "a wait of at most 0.1");
}

export async function tickThreads() {
  return [await tidily(measureScaling), await tidily((t) => measureWaits(t, 1)), await tidily((t) => measureWaits(t, 2))].every(Boolean);
}

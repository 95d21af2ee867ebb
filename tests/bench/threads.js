// How worlds share a server, on two tick threads beside one. It needs two idle cores.
import { scratchFolder, shuttles, sleep, startServer, straight } from "../e2e/harness.js";
import { median, play, tidily, verdict, whole } from "./kit.js";
import { grid } from "./layouts.js";

const TICKS = 1500;

async function seconds(work) {
  const started = performance.now();
  await work;
  return (performance.now() - started) / 1000;
}

const inWorld = (server, world, script) => play(server, [["hello", { world }], ...script]);

function build(server, id, script) {
  return play(server, [["create_world", { id }], ["hello", { world: id }], ...script, ["step", { ticks: 200 }]]);
}

/** Ticks a second with two busy worlds, over those with one. */
async function scaling(server) {
  for (const id of ["a", "b"]) await build(server, id, grid(5000).script);
  const time = (...worlds) => seconds(Promise.all(worlds.map((world) => inWorld(server, world, [["step", { ticks: TICKS }]]))));
  const ratios = [];
  for (let round = 0; round < 3; round++) ratios.push((2 * (await time("a"))) / (await time("a", "b")));
  return median(ratios);
}

/** The longest that a small world waits for a step, and the longest of a large one's jobs meanwhile. */
async function waits(server) {
  await build(server, "large", grid(20_000).script);
  await build(server, "small", shuttles(2));
  const commands = Array.from({ length: 60_000 }, (_, n) => ({ method: "lay_track", params: straight(-10 - n, 500)[1] }));
  const small = await server.connect();
  await small.call("hello", { world: "small" });
  let [wait, job] = [0, 0];
  for (const request of [["get_state"], ["export_world"], ["transaction", { commands }]]) {
    let done = false;
    const took = seconds(inWorld(server, "large", [request])).finally(() => (done = true));
    for (await sleep(5); !done; await sleep(5)) wait = Math.max(wait, await seconds(small.call("step", { ticks: 1 })));
    job = Math.max(job, await took);
  }
  return { wait, job };
}

async function measure(t, threads) {
  const server = await startServer(t, ["--data", scratchFolder(t), "--paused", "--threads", `${threads}`]);
  const [ratio, { wait, job }] = [await scaling(server), await waits(server)];
  await server.kill();
  console.log(`--threads ${threads}: two worlds run at ${ratio.toFixed(2)} times one`);
  console.log(`  a small world waits ${whole(1000 * wait)} ms, ${(wait / job).toFixed(2)} of a large one's ${whole(1000 * job)} ms`);
  return ratio >= 1.6 && wait <= 0.1 * job;
}

export async function tickThreads() {
  await tidily((t) => measure(t, 1));
  return verdict(await tidily((t) => measure(t, 2)), "1.6 times, and a wait of at most 0.1");
}

// The WebAssembly build beside the native library, in processor time, on the same scripts.
// It needs scripts/build-wasm, and the `play` program of a build with SWITCHBACK_TESTS.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { openLocal } from "../../clients/js/src/local.js";
import { BUILD, ROOT, run, shuttles } from "../e2e/harness.js";

const demo = fs.readFileSync(path.join(ROOT, "examples/demo.jsonl"), "utf8").split("\n")
  .filter((line) => line.startsWith("{")).map((line) => JSON.parse(line)).map(({ method, params }) => [method, params]);
const SCENES = [["the demo, 2,000,000 ticks", demo, 2e6], ["1,000 shuttles, 30,000 ticks", shuttles(1000), 3e4]];

async function native(script) {
  const input = script.map(([method, params]) => `${JSON.stringify({ id: 1, method, params })}\n`).join("");
  const { stdout, stderr } = await run("bash", ["-c", 'TIMEFORMAT=%U; time "$0"', path.join(BUILD, "play")], { input, env: { LC_ALL: "C" } });
  const last = (text) => text.trim().split("\n").at(-1);
  return { seconds: Number(last(stderr)), hash: JSON.parse(last(stdout)).result.hash };
}

async function webAssembly(script) {
  const before = process.cpuUsage();
  const client = await openLocal({ paused: true });
  const results = await Promise.all(script.map(([method, params]) => client.call(method, params)));
  client.close();
  return { seconds: process.cpuUsage(before).user / 1e6, hash: results.at(-1).hash };
}

for (const [name, railway, ticks] of SCENES) {
  const script = [...railway, ["step", { ticks }], ["get_hash"]];
  const [baseline, module] = [await native(script), await webAssembly(script)];
  assert.equal(module.hash, baseline.hash);
  const ratio = (module.seconds / baseline.seconds).toFixed(1);
  console.log(`${name}: native ${baseline.seconds.toFixed(1)} s, WebAssembly ${module.seconds.toFixed(1)} s, ${ratio} times`);
}

// Runs every benchmark, or those named, on the programs in $BUILD_DIR. Exits with 1 if a target is
// missed. docs/performance.md says what each one measures.
//   node tests/bench/run.js [NAME...]
import { spawnSync } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { BUILD, ROOT } from "../e2e/harness.js";
import { largeWorld, manyWorlds, snapshots, subscribers } from "./real-time.js";
import { besideSumo } from "./sumo.js";
import { tickThreads } from "./threads.js";

const program = (file, ...args) => () => {
  const { status, error } = spawnSync(file, args, { stdio: "inherit" });
  if (error) throw error;
  return status === 0;
};
const core = (name) => program(path.join(BUILD, "bench_core"), name);

const BENCHMARKS = new Map([
  ["sumo", besideSumo],
  ["snapshots", snapshots],
  ["large", largeWorld],
  ["ticks", core("ticks")],
  ["edits", core("edits")],
  ["growth", core("growth")],
  ["routes", core("routes")],
  ["subscribers", subscribers],
  ["worlds", manyWorlds],
  ["threads", tickThreads],
  ["storage", program(process.execPath, path.join(ROOT, "tests/bench/storage.js"))],
]);

function explain(error) {
  if (error.code !== "ENOENT") return error.message;
  return `cannot find ${error.path}: the benchmarks need SUMO, and a build with -DSWITCHBACK_TESTS=ON`;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : [...BENCHMARKS.keys()];
if (!names.every((name) => BENCHMARKS.has(name))) {
  console.error(`usage: node tests/bench/run.js [${[...BENCHMARKS.keys()].join("|")}]...`);
  process.exit(2);
}

console.log(`${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, load ${os.loadavg()[0].toFixed(1)}`);
const missed = [];
for (const name of names) {
  console.log(`\n== ${name}`);
  try {
    if (!(await BENCHMARKS.get(name)())) missed.push(name);
  } catch (error) {
    console.error(explain(error));
    missed.push(name);
  }
}
if (missed.length > 0) console.log(`\nMissed or failed: ${missed.join(", ")}`);
process.exitCode = missed.length > 0 ? 1 : 0;

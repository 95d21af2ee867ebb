// Whether the server keeps up with the clock under three kinds of load, each beside a lighter one.
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { SBCTL, SWITCHBACK, scratchFolder, sleep, startServer } from "../e2e/harness.js";
import { cpuSeconds, during, mebibytes, median, metrics, play, tidily, verdict, whole } from "./kit.js";
import { grid } from "./layouts.js";

const TICK_RATE = 20;
const START = ["set_clock", { paused: false }];
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const onTime = (rise) => 1 - rise.tick_overruns_total / rise.tick_seconds_count;

function describe(rise) {
  const ticks = `${whole(rise.tick_seconds_count)} ticks, ${percent(onTime(rise))} on time, ${rise.lost_seconds_total.toFixed(2)} s lost`;
  return `${ticks}; ${percent(rise.cpu / rise.seconds)} of a core; ${whole(rise.now['trains{status="running"}'])} trains running`;
}

const keptTime = (rise, worlds = 1) =>
  rise.lost_seconds_total === 0 && rise.tick_seconds_count > 0.98 * worlds * TICK_RATE * rise.seconds;

/** A paused server with that many trains on the grid, once it has written the snapshots that building them caused. */
async function startLarge(t, trains) {
  const flags = ["--data", scratchFolder(t), "--paused"];
  const server = await startServer(t, flags);
  await play(server, grid(trains, { halting: true }).script);
  await snapshotsWritten(server);
  return { server, flags };
}

async function snapshotsWritten(server) {
  for (let before, now = -1; now !== before; await sleep(300)) [before, now] = [now, (await metrics(server)).snapshot_seconds_total];
}

function describeSnapshots(rise) {
  const [cost, holdUp] = [rise.snapshot_seconds_total / rise.snapshots_total, rise.now.longest_snapshot_seconds];
  console.log(`  ${rise.snapshots_total} snapshots of ${whole(1000 * cost)} ms of CPU each; the longest held up the ticks for ${whole(1000 * holdUp)} ms`);
  return { cost, holdUp };
}

export function snapshots(count = 3) {
  return tidily(async (t) => {
    const { server } = await startLarge(t, 50_000);
    const rise = await during(server, async () => {
      const taken = async () => (await metrics(server)).snapshots_total;
      for (const enough = (await taken()) + count; (await taken()) < enough; ) await play(server, [["step", { ticks: 100 }]]);
      await snapshotsWritten(server);
    });
    await server.kill();
    console.log(`50000 trains, over ${whole(rise.tick_seconds_count)} ticks:`);
    const { cost, holdUp } = describeSnapshots(rise);
    return verdict(holdUp <= cost / 3 && holdUp < 1 / TICK_RATE, "a hold-up under a tick, and a third of the cost");
  });
}

/** Timed from the first tick, so that planning every train's first route counts. */
export function largeWorld(seconds = 60, trains = 100_000) {
  return tidily(async (t) => {
    const { server, flags } = await startLarge(t, trains);
    const rise = await during(server, () => play(server, [START]).then(() => sleep(1000 * seconds)));
    const each = (1024 * mebibytes(server, "VmHWM")) / trains;
    console.log(`${trains} trains, with storage: ${describe(rise)}; at most ${each.toFixed(1)} KiB a train`);
    if (rise.snapshots_total > 0) describeSnapshots(rise);
    await server.kill();
    const killed = performance.now();
    const again = await startServer(t, flags);
    console.log(`  serving again ${((performance.now() - killed) / 1000).toFixed(1)} s after kill -9, for ${cpuSeconds(again.pid).toFixed(1)} s of CPU`);
    await again.kill();
    return [verdict(keptTime(rise) && onTime(rise) >= 0.995, "99.5% of ticks on time"), verdict(each <= 10, "at most 10 KiB a train")].every(Boolean);
  });
}

/** The share of a core that serving a crowd takes. The grid has a train to 2 square km, so a region 10 km wide holds about 50. */
async function serveCrowd(t, file, seconds) {
  const server = await startServer(t, ["--data", scratchFolder(t), "--paused"], { file });
  await play(server, [...grid(10_000, { halting: true }).script, ["step", { ticks: 2400 }]]);
  const load = ["--clients", "1000", "--region", "10000", "--seconds", `${seconds + 1}`];
  const command = ["set_track", '{"track": "row0", "speed_limit": 40}'];
  const crowd = promisify(execFile)(SBCTL, ["bench", "--connect", `ws://${server.address}/ws`, ...load, ...command]);
  const joined = async () => {
    while ((await metrics(server)).subscribers < 1000) await sleep(200);
  };
  await Promise.race([crowd, joined()]);
  await play(server, [START]); // only now, so that every run covers the same ticks
  const [rise, { stdout }] = await Promise.all([during(server, () => sleep(1000 * seconds)), crowd]);
  await server.kill();
  console.log(`${file}, 10000 trains, 1000 subscribers that each send a stored command a second:`);
  process.stdout.write(`${stdout}${describe(rise)}\n`.replace(/^(?=.)/gm, "  "));
  return { keptTime: keptTime(rise), share: rise.cpu / rise.seconds };
}

/** Beside the server in $BASELINE_DIR, if that is set: the median of alternating runs. */
export async function subscribers(seconds = 10, rounds = 5) {
  const serve = (file) => tidily((t) => serveCrowd(t, file, seconds));
  if (!process.env.BASELINE_DIR) return verdict((await serve(SWITCHBACK)).keptTime, "real time");
  const runs = [];
  while (runs.length < rounds) {
    const own = await serve(SWITCHBACK);
    const baseline = await serve(path.resolve(process.env.BASELINE_DIR, "switchback"));
    runs.push({ ...own, ratio: own.share / baseline.share });
  }
  const ratios = runs.map((run) => run.ratio);
  console.log(`${median(ratios).toFixed(2)} of the baseline's cost (${ratios.map((ratio) => ratio.toFixed(2)).join(", ")})`);
  return verdict(runs.every((run) => run.keptTime) && median(ratios) <= 0.5, "real time, at half the baseline's cost");
}

async function runWorlds(t, worlds, trains, seconds) {
  const server = await startServer(t, ["--data", scratchFolder(t), "--paused"]);
  const empty = mebibytes(server, "VmRSS");
  const { script } = grid(trains, { halting: true });
  const names = Array.from({ length: worlds }, (_, n) => (n ? `world${n}` : "default"));
  const inEach = (commands) => names.flatMap((world) => [["hello", { world }], ...commands]);
  await play(server, [...names.slice(1).map((id) => ["create_world", { id }]), ...inEach([...script, ["step", { ticks: 1200 }]]), ...inEach([START])]);
  const rise = await during(server, () => sleep(1000 * seconds));
  const each = (1024 * (mebibytes(server, "VmRSS") - empty)) / worlds;
  console.log(`${worlds} x ${trains} trains, with storage: ${describe(rise)}; ${whole(each)} KiB a world`);
  await server.kill();
  return keptTime(rise, worlds);
}

export async function manyWorlds(seconds = 10) {
  await tidily((t) => runWorlds(t, 1, 10_000, seconds / 2));
  return verdict(await tidily((t) => runWorlds(t, 1000, 10, seconds)), "real time");
}

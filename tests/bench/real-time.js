// Whether the server keeps up with the clock under three kinds of load, each beside a lighter one.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { SBCTL, scratchFolder, sleep, startServer } from "../e2e/harness.js";
import { cpuSeconds, during, mebibytes, play, tidily, verdict, whole } from "./kit.js";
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

/** Timed from the first tick, so that planning every train's first route counts. */
async function runLargeWorld(t, trains, seconds) {
  const flags = ["--data", scratchFolder(t), "--paused"];
  const server = await startServer(t, flags);
  await play(server, grid(trains, { halting: true }).script);
  const rise = await during(server, () => play(server, [START]).then(() => sleep(1000 * seconds)));
  const each = (1024 * mebibytes(server, "VmHWM")) / trains;
  console.log(`${trains} trains, with storage: ${describe(rise)}; at most ${each.toFixed(1)} KiB a train`);
  const [cost, holdUp] = [rise.snapshot_seconds_total / rise.snapshots_total, rise.now.longest_snapshot_seconds];
  if (rise.snapshots_total > 0) {
    console.log(`  ${rise.snapshots_total} snapshots of ${whole(1000 * cost)} ms of CPU each; the longest held up the ticks for ${whole(1000 * holdUp)} ms`);
  }
  await server.kill();
  const killed = performance.now();
  const again = await startServer(t, flags);
  console.log(`  serving again ${((performance.now() - killed) / 1000).toFixed(1)} s after kill -9, for ${cpuSeconds(again.pid).toFixed(1)} s of CPU`);
  await again.kill();
  return { onTime: keptTime(rise) && onTime(rise) >= 0.995, each, cost, holdUp };
}

export async function largeWorld(seconds = 90) {
  const half = await tidily((t) => runLargeWorld(t, 50_000, seconds / 2));
  const smooth = verdict(half.holdUp <= half.cost / 3 && half.holdUp < 1 / TICK_RATE, "a hold-up under a tick, and a third of the cost");
  const full = await tidily((t) => runLargeWorld(t, 100_000, seconds));
  return [smooth, verdict(full.onTime, "99.5% of ticks on time"), verdict(full.each <= 10, "at most 10 KiB a train")].every(Boolean);
}

/** The grid has a train to 2 square km, so a region 10 km wide holds about 50. */
export function subscribers(seconds = 20) {
  return tidily(async (t) => {
    const server = await startServer(t, ["--data", scratchFolder(t), "--paused"]);
    await play(server, [...grid(10_000, { halting: true }).script, ["step", { ticks: 1200 }], START]);
    console.log(`10000 trains, unwatched: ${describe(await during(server, () => sleep(250 * seconds)))}`);
    const load = ["--clients", "1000", "--region", "10000", "--seconds", `${seconds}`];
    const command = ["set_track", '{"track": "row0", "speed_limit": 40}'];
    const rise = await during(server, async () => {
      const { stdout } = await promisify(execFile)(SBCTL, ["bench", "--connect", `ws://${server.address}/ws`, ...load, ...command]);
      process.stdout.write(stdout.replace(/^(?=.)/gm, "  "));
    });
    console.log(`  with 1000 subscribers, each sending a stored command a second: ${describe(rise)}`);
    await server.kill();
    return verdict(keptTime(rise) && rise.cpu / rise.seconds <= 0.535, "real time, on at most 53% of a core");
  });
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

export async function manyWorlds(seconds = 20) {
  await tidily((t) => runWorlds(t, 1, 10_000, seconds / 4));
  return verdict(await tidily((t) => runWorlds(t, 1000, 10, seconds)), "real time");
}

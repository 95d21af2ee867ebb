// What storage costs, each figure beside the same work with --memory.
//   node tests/bench/storage.js [TRAINS]
// The data folder goes under $TMPDIR, so that is the disk measured.
import fs from "node:fs";
import { scratchFolder, shuttles, startServer, straight } from "../e2e/harness.js";
import { contents } from "../e2e/storage-kit.js";

const TRAINS = Number(process.argv[2] ?? 10_000);
const COMMANDS = 20_000;
const ROUNDS = 3;

const cleanups = [];
const t = { after: (cleanup) => cleanups.push(cleanup) };
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const megabytes = (data) => (Object.values(contents(data)).reduce((sum, file) => sum + file.length, 0) / 1e6).toFixed(1);

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Sends a script in one write, and gives the milliseconds until its last reply. */
async function pipeline(server, script) {
  const text = script.map(([method, params]) => `${JSON.stringify({ id: 1, method, params })}\n`).join("");
  const socket = (await server.socket()).removeAllListeners("data");
  return timed(async () => {
    let left = script.length;
    socket.write(text);
    for await (const bytes of socket) {
      if (bytes.includes('"error":')) throw new Error(`refused: ${bytes.subarray(bytes.indexOf('"error":')).subarray(0, 200)}`);
      for (let at = -1; (at = bytes.indexOf(10, at + 1)) >= 0; ) left--;
      if (left === 0) return;
    }
    throw new Error("the server closed the connection");
  });
}

async function measureCommands(name, script) {
  const rates = { memory: [], data: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [kind, flags] of [["memory", ["--memory"]], ["data", ["--data", scratchFolder(t)]]]) {
      const server = await startServer(t, [...flags, "--paused"]);
      rates[kind].push((1000 * script.length) / (await pipeline(server, script)));
      await server.kill();
    }
  }
  const [memory, data] = [median(rates.memory), median(rates.data)];
  console.log(`pipelined ${name}: ${data.toFixed(0)}/s with --data, ${memory.toFixed(0)}/s with --memory (${(data / memory).toFixed(2)})`);
}

/** Steps a tick at a time until `done`, and gives how long each took to be acknowledged. */
async function stepUntil(client, done) {
  const times = [];
  while (!(await done(times.length))) times.push(await timed(() => client.call("step", { ticks: 1 })));
  return times;
}

const describe = (times) => `median ${median(times).toFixed(1)} ms, longest ${Math.max(...times).toFixed(1)} ms`;

async function startBusy(flags) {
  const server = await startServer(t, [...flags, "--paused"]);
  await pipeline(server, [...shuttles(TRAINS, { cars: 8, length: 5000 }), ["step", { ticks: 200 }]]);
  return { server, client: await server.connect() };
}

/** Steps to the next snapshot. Gives a copy of the folder as a crash just before it would leave it. */
async function worstCrash(client, data, snapshots) {
  const crashed = scratchFolder(t);
  for (const before = await snapshots(); (await snapshots()) === before; ) {
    fs.cpSync(data, crashed, { recursive: true });
    await client.call("step", { ticks: 100 });
  }
  return crashed;
}

async function measureStart(name, data) {
  const size = megabytes(data);
  let server;
  const wall = await timed(async () => (server = await startServer(t, ["--data", data, "--paused"])));
  const [user, system] = fs.readFileSync(`/proc/${server.pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
  console.log(`  start ${name}: ${wall.toFixed(0)} ms (${10 * (user + system)} ms of CPU), from ${size} MB on disk`);
}

async function measureLargeWorld() {
  const data = scratchFolder(t);
  const { server, client } = await startBusy(["--data", data]);
  const snapshots = () => server.metric("switchback_snapshots_total");
  const crashed = await worstCrash(client, data, snapshots);
  const before = await snapshots();
  const cycle = await stepUntil(client, async (n) => n % 10 === 0 && (await snapshots()) > before);
  const held = 1000 * (await server.metric("switchback_longest_snapshot_seconds"));
  await server.stop();
  console.log(`${TRAINS} trains: a snapshot every ${cycle.length} ticks, holding up the ticks for at most ${held.toFixed(1)} ms`);
  console.log(`  one stored tick, from one snapshot through the next: ${describe(cycle)}`);
  await measureStart("after a crash just before a snapshot", crashed);
  await measureStart("after a clean stop", data);
  const baseline = await startBusy(["--memory"]);
  console.log(`  one tick with --memory: ${describe(await stepUntil(baseline.client, (n) => n >= cycle.length))}`);
}

try {
  await measureCommands("lay_track", Array.from({ length: COMMANDS }, (_, n) => straight(n)));
  const limits = Array.from({ length: COMMANDS }, (_, n) => ["set_track", { track: "track0", speed_limit: 1 + (n % 50) }]);
  await measureCommands("set_track", [straight(0), ...limits]);
  await measureLargeWorld();
} finally {
  for (const cleanup of cleanups) await cleanup();
}

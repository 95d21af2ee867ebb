// What the tests of storage share.
import fs from "node:fs";
import path from "node:path";
import { BUILD, SBCTL, run, scratchFile, startServer } from "./harness.js";

/** Runs sbctl against a server, over TCP. */
export function sbctl(server, command, args = [], options = {}) {
  return run(SBCTL, [command, "--connect", `tcp://${server.address}`, ...args], options);
}

/** A paused server on that folder, and a client of it. */
export async function open(t, data, flags = ["--paused"], options = {}) {
  const server = await startServer(t, ["--data", data, ...flags], options);
  return { server, client: await server.connect() };
}

/** `env` starts a server whose disk fails as `set` says. See tests/store/preload/bad_disk.c. */
export function badDisk(t) {
  const file = scratchFile(t, "fault", "");
  const env = {
    LD_PRELOAD: path.join(BUILD, "libbad_disk.so"),
    BAD_DISK_SWITCH: file,
    ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ""}:verify_asan_link_order=0`,
  };
  return { env, set: (fault) => fs.writeFileSync(file, fault) };
}

/** Options for a server with the bugs of tests/server/faulty/faults.c. A world that meets one is never freed. */
export function faulty(env = {}) {
  return { file: path.join(BUILD, "switchback_faulty"), env: { ...env, ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ""}:detect_leaks=0` } };
}

/** Every file in a folder, by name. */
export function contents(folder) {
  const names = fs.readdirSync(folder);
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(folder, name))]));
}

export async function trackIds(client) {
  return Object.keys((await client.call("get_state")).state.tracks ?? {}).sort();
}

/** All that was asked for in a world, without where its trains have got to. */
export async function definitions(client) {
  const { tracks, stops, trains } = (await client.call("get_state")).state;
  const defined = Object.entries(trains).map(([id, { cars, schedule, owner, meta }]) => [id, { cars, schedule, owner, meta }]);
  return JSON.parse(JSON.stringify({ tracks, stops, trains: Object.fromEntries(defined) }));
}

/** The tick, and where each train is. */
export async function places(client) {
  const { tick, state } = await client.call("get_state");
  const place = ({ head, bogies, speed, odometer, reversed, order }) => ({ head, bogies, speed, odometer, reversed, order });
  return { tick, trains: Object.fromEntries(Object.entries(state.trains).map(([id, train]) => [id, place(train)])) };
}

/** The settings, guests and state, without what another dispatcher may decide afresh. */
export async function lastingState(client) {
  const { tick, state } = await client.call("get_state", { positions: true });
  const lasting = { tick, state, settings: await client.call("set_world"), access: await client.call("get_access") };
  const decided = new Set(["status", "why", "waiting_for", "outlook", "aspect"]);
  return JSON.parse(JSON.stringify(lasting, (key, value) => (decided.has(key) ? undefined : value)));
}

/** Tracks with much `meta`: a large world that is quick to build. */
export function bulk(count, first = 0) {
  return Array.from({ length: count }, (_, i) => {
    const from = { x: 5000, y: 10 * (first + i), heading: 0 };
    return ["lay_track", { id: `bulk${first + i}`, from, pieces: [{ length: 50 }], meta: { note: "x".repeat(4000) } }];
  });
}

// The game in examples/cargo, and its recipes.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { paste, remake } from "../../examples/cargo/blueprints.mjs";
import { ROOT, SBCTL, SECRET, freePort, run, runBeside, scratchFile, scratchFolder, startServer, until } from "./harness.js";

const CARGO = path.join(ROOT, "examples/cargo");

/** A server with storage and a backend, either of which can be killed and started again. */
async function startGame(t) {
  const secret = scratchFile(t, "secret", `${SECRET}\n`);
  const listen = `127.0.0.1:${await freePort()}`;
  const flags = ["--data", scratchFolder(t), "--secret-file", secret, "--listen", listen, "--paused"];
  const port = await freePort();
  const game = {
    secret,
    async startServer() {
      game.server = await startServer(t, flags);
      game.admin = await game.server.join({ sub: "referee", role: "admin" });
    },
    async startBackend() {
      game.backend = runBeside(t, process.execPath, [path.join(CARGO, "backend.mjs"), `ws://${listen}`, secret, String(port)]);
      await until(() => game.post("/login", { player: "ann" }).catch(() => false));
    },
    post: async (to, body) => (await fetch(`http://127.0.0.1:${port}${to}`, { method: "POST", body: JSON.stringify(body), headers: { connection: "close" } })).json(),
    async join(player) {
      const { status, stderr } = await run(process.execPath, [path.join(CARGO, "player.mjs"), `ws://${listen}`, `http://127.0.0.1:${port}`, player]);
      assert.equal(status, 0, stderr);
    },
    state: async () => (await game.admin.call("get_state")).state,
    money: async (player) => (await game.state()).tracks[`account:${player}`].meta.money,
  };
  await game.startServer();
  await game.startBackend();
  return game;
}

test("the backend prices plans, and it or the server refuses what breaks the rules", async (t) => {
  const game = await startGame(t);
  await game.join("ann");
  assert.equal(await game.money("ann"), 2000 - 1000 - 4 * 100);

  const { token } = await game.post("/login", { player: "bob" });
  const across = (x, length = 100) => ({ method: "lay_track", params: { from: { x, y: -50, heading: 90 }, pieces: [{ length }] } });
  const build = (...commands) => game.post("/build", { token, commands });
  assert.equal((await build(across(800))).reason, "forbidden");
  assert.match((await build(across(150))).error, /too near the mine/);
  assert.match((await build(across(-500, 2001))).error, /costs 2001/);
  assert.match((await build({ method: "set_meta", params: { track: "account:bob", meta: { money: 1e9 } } })).error, /may only/);
  assert.match((await game.post("/build", { token: `${token}x`, commands: [] })).error, /log in/);

  const bob = await game.server.connect();
  assert.deepEqual((await bob.call("hello", { token })).methods, ["set_schedule", "drive", "set_access"]);
  await bob.refused("forbidden", "lay_track", across(-500).params);
  await bob.refused("forbidden", "set_meta", { track: "account:bob", meta: { money: 1e9 } });
  assert.equal(await game.money("bob"), 2000);

  const minted = await run(SBCTL, ["token", "ann", "--secret-file", game.secret, "--methods", "set_access"]);
  const ann = await game.server.connect();
  await ann.call("hello", { token: minted.stdout.trim() });
  await ann.refused("forbidden", "drive", { train: "ann:train", speed: 0 });
  await ann.call("set_access", { guests: ["bob"] });
  assert.deepEqual(await build(across(800)), { price: 100, money: 1900 });
});

test("each load is paid for once, however often either side is killed", async (t) => {
  const game = await startGame(t);
  const players = ["ann", "bob"];
  for (const player of players) await game.join(player);
  const before = await Promise.all(players.map(game.money));
  const held = async () => Object.values((await game.state()).trains).some(({ why }) => why?.cause === "hold");

  // Each kill comes while a train is waiting to be served, or just as it is.
  for (let round = 0; round < 12; round++) {
    for (let seconds = 0; seconds < 600 && !(await held()); seconds += 20) {
      await game.admin.call("step", { ticks: 400 });
      if (seconds >= 100 && round % 3 !== 0) break;
    }
    if (round % 3 === 2) game.backend.child.kill("SIGKILL");
    if (round % 3 === 0 && round > 0) await game.startBackend();
    if (round % 3 === 1) {
      await game.server.kill();
      await game.startServer();
    }
    if (round % 3 !== 2) await until(async () => !(await held()));
  }
  await game.startBackend();
  await until(async () => !(await held()));

  await game.admin.call("subscribe", { detail: "events", since: 0 });
  for (const [index, player] of players.entries()) {
    const loads = game.admin.events.filter(({ type, train, stop }) => type === "arrived" && train === `${player}:train` && stop === "port");
    assert.ok(loads.length >= 2, `${player} delivered ${loads.length} loads`);
    assert.equal((await game.money(player)) - before[index], 4 * 50 * loads.length);
  }
});

async function buildJunction(t) {
  const client = await (await startServer(t)).connect();
  await client.play([
    ["lay_track", { id: "main", from: { x: 10, y: 20, heading: 17 }, pieces: [{ length: 300 }], preferred: "forward", meta: { toll: 1.23456789 } }],
    ["lay_track", { id: "spur", from: { track: "main", at: 100 }, pieces: [{ radius: 200, angle: 30 }, { length: 77.7777, grade: 1.5 }], only: ["tram"], owner: "ann" }],
    ["set_track", { track: "spur", speed_limit: 5, from: 150, to: "end" }],
    ["add_stop", { id: "far", track: "spur", at: 140, station: "north", limit: 2 }],
    ["add_stop", { id: "near", track: "main", at: 70, length: 20 }],
    ["add_train", { id: "tram", stop: "far", class: "tram", cars: [{ length: 12, meta: { seats: 40 } }, { length: 31 }, { length: 20 }] }],
    ["set_schedule", { train: "tram", orders: [{ stop: "near", hold: true }, { stop: "far", dwell: 5 }] }],
    ["step", { ticks: 2000 }],
    ["add_signal", { id: "exit", track: "main", at: 290, direction: "backward", hold: true }],
  ]);
  return [client, (await client.call("get_state")).state];
}

function assertClose(actual, expected) {
  if (typeof expected === "number") return assert.ok(Math.abs(actual - expected) <= 0.0031, `${actual} is not ${expected}`);
  if (typeof expected !== "object") return assert.equal(actual, expected);
  assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort());
  for (const key of Object.keys(expected)) assertClose(actual[key], expected[key]);
}

test("whatever was removed is made again from its state", async (t) => {
  const [client, was] = await buildJunction(t);
  assert.ok(was.trains.tram.reversed);
  assert.equal(was.trains.tram.turnouts[0].from, "spur");
  const commands = remake(was, { tracks: ["main", "spur"], trains: ["tram"] });
  await client.play([["remove_train", { train: "tram" }], ["remove_track", { track: "main" }], ["remove_track", { track: "spur" }]]);
  await client.call("transaction", { commands });

  const now = (await client.call("get_state")).state;
  for (const table of ["tracks", "stops", "signals"]) assertClose(now[table], was[table]);
  for (const field of ["cars", "class", "bogies", "head", "reversed", "schedule", "order"]) assertClose(now.trains.tram[field], was.trains.tram[field]);
});

test("wagons come back parked, and a driven train with its controls", async (t) => {
  const client = await (await startServer(t)).connect();
  await client.play([
    ["lay_track", { id: "main", from: { x: 0, y: 0, heading: 0 }, pieces: [{ length: 900 }] }],
    ["add_train", { id: "wagons", track: "main", at: 100, powered: false, cars: [{ length: 15, mass: 30000, flipped: true }] }],
    ["add_train", { id: "engine", track: "main", at: 500, cars: [{ length: 20 }] }],
    ["drive", { train: "engine", throttle: 0.5, brake: 0.25, couple: true, direction: "back" }],
  ]);
  const was = (await client.call("get_state")).state;
  await client.play([["remove_train", { train: "wagons" }], ["remove_train", { train: "engine" }]]);
  await client.call("transaction", { commands: remake(was, { trains: ["wagons", "engine"] }) });
  assertClose((await client.call("get_state")).state.trains, was.trains);
});

test("a turned copy of a blueprint joins up as the original did", async (t) => {
  const [client, was] = await buildJunction(t);
  await client.call("transaction", { commands: paste(was, ["main", "spur"], { prefix: "copy:", degrees: 90, x: 5000, y: 0 }) });
  await client.call("add_train", { id: "new", stop: "copy:near", class: "tram", cars: [{ length: 10 }] });
  const { legs } = await client.call("find_route", { train: "new", station: "copy:north" });
  assert.deepEqual(legs.map(({ track }) => track), ["copy:main", "copy:spur"]);
  const { end } = (await client.call("get_state")).state.tracks["copy:spur"];
  assertClose([end.x, end.y], [5000 - was.tracks.spur.end.y, was.tracks.spur.end.x]);
});

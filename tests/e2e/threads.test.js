import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { scratchFolder, shuttles, startGuardedServer, startServer, straight, until } from "./harness.js";
import { bulk, faulty, open, trackIds } from "./storage-kit.js";

const WORLDS = ["a", "b", "c", "d", "e"];

async function playWorlds(server) {
  const play = async (world, n) => {
    const client = await server.connect();
    await client.play([["create_world", { id: world }], ["hello", { world }], ["subscribe"], ...shuttles(n + 1), ["step", { ticks: 400 }]]);
    assert.deepEqual(client.mirror, (await client.call("get_state")).state);
    return [await client.call("get_hash"), client.events];
  };
  return Promise.all(WORLDS.map(play));
}

test("hashes and events do not depend on the number of threads, and survive a kill", async (t) => {
  const data = scratchFolder(t);
  const alone = await playWorlds(await startServer(t, ["--memory", "--paused", "--threads", "1"]));
  const { server } = await open(t, data, ["--paused", "--threads", "4"]);
  assert.equal(await server.metric("switchback_tick_threads"), 1);
  assert.deepEqual(await playWorlds(server), alone);
  assert.equal(await server.metric("switchback_tick_threads"), 4);
  await server.kill();
  const again = await open(t, data);
  for (const [n, world] of WORLDS.entries()) {
    assert.deepEqual((await again.client.play([["hello", { world }], ["get_hash"]]))[1], alone[n][0]);
  }
  assert.doesNotMatch(again.server.log, /fault in/);
});

test("pipelines keep their order as they hop between worlds that come and go", async (t) => {
  const data = scratchFolder(t);
  const { server, client } = await open(t, data, ["--threads", "4"]);
  await client.play(WORLDS.map((id) => ["create_world", { id }]));
  const hop = async (_, who) => {
    const script = Array.from({ length: 40 }, (_, i) => [
      ["hello", { world: WORLDS[(who + i) % WORLDS.length] }],
      ["subscribe"],
      straight(100 * who + i),
      ["create_world", { id: `own${who}` }],
      ["list_worlds"],
      ...(i % 2 ? [["hello", { world: `own${who}` }]] : []),
      ["remove_world", { world: `own${who}` }],
    ]);
    await (await server.connect()).play(script.flat());
  };
  await Promise.all([...Array.from({ length: 5 }, hop), server.metric("switchback_worlds")]);
  await server.kill();
  const { worlds } = await (await open(t, data)).client.call("list_worlds");
  assert.deepEqual(worlds.map(({ id, tracks }) => [id, tracks]), [["default", 0], ...WORLDS.map((id) => [id, 40])]);
});

test("two admins can each remove the world that the other is in", async (t) => {
  const server = await startServer(t, ["--memory", "--threads", "3"]);
  const [one, two] = [await server.connect(), await server.connect()];
  for (let round = 0; round < 10; round++) {
    await one.play([["create_world", { id: "a" }], ["create_world", { id: "b" }], ["hello", { world: "a" }]]);
    await two.call("hello", { world: "b" });
    await Promise.all([one.call("remove_world", { world: "b" }), two.call("remove_world", { world: "a" })]);
  }
  assert.equal((await one.call("list_worlds")).worlds.length, 1);
});

for (const threads of [1, 2]) {
  test(`with --threads ${threads}, a world runs and takes newcomers while two others are each in one long request`, async (t) => {
    const stallFile = path.join(scratchFolder(t), "stalled");
    const { server, client } = await open(t, scratchFolder(t), ["--threads", `${threads}`], faulty({ STALL_FILE: stallFile }));
    await client.play([["subscribe"], ...shuttles(1)]);
    const held = [];
    for (const id of ["a", "b"]) {
      const builder = await server.connect();
      await builder.play([["create_world", { id }], ["hello", { world: id }], straight(0)]);
      held.push(builder.call("set_meta", { track: "track0", meta: { stall: 1 } }));
      await until(() => fs.existsSync(stallFile) && fs.statSync(stallFile).size === held.length);
    }
    const seen = client.deltaTicks.length;
    await until(() => client.deltaTicks.length > seen + 3);
    await (await server.connect()).call(...straight(1));
    fs.rmSync(stallFile);
    await Promise.all(held);
    assert.equal(await server.metric("switchback_tick_threads"), threads);
  });
}

test("large messages wait their turn for memory, in order, while small ones are served", async (t) => {
  const server = await startGuardedServer(t);
  const padding = `${" ".repeat(3_000_000)}`;
  const send = async (_, n) => {
    const client = await server.join({ role: "admin" });
    const [method, params] = straight(n);
    client.write(`{"id":1,${padding}"method":"${method}","params":${JSON.stringify(params)}}`);
    client.write(JSON.stringify({ id: 2, method: "set_track", params: { track: params.id, speed_limit: 5 } }));
    assert.deepEqual([(await client.reply()).result.id, (await client.reply()).result.speed_limit], [params.id, 5]);
  };
  const quitter = await server.join({ role: "admin" });
  quitter.write(`{"id":1,${padding}"method":"get_hash"}`);
  quitter.socket.resetAndDestroy();
  await Promise.all(Array.from({ length: 6 }, send));
  assert.equal((await trackIds(await server.join({ role: "viewer" }))).length, 6);
});

test("a player's subscriptions use up their own share of time, and nobody else's", async (t) => {
  const server = await startGuardedServer(t);
  const admin = await server.join({ role: "admin" });
  await admin.play(shuttles(100));
  // These cost time at every tick, but are sent too little to fall behind.
  const region = { min_x: 0, min_y: 0, max_x: 2000, max_y: 1000 };
  for (let i = 0; i < 100; i++) {
    const hog = await server.join({ sub: "hog", role: "viewer" });
    await hog.call("subscribe", { detail: "motion", region });
    hog.socket.removeAllListeners("data").resume();
  }
  const modest = await server.join({ sub: "modest", role: "viewer" });
  await modest.call("subscribe", { region: { min_x: 0, min_y: -11, max_x: 1000, max_y: -9 } });
  await until(async () => {
    await admin.call("step", { ticks: 200 });
    return server.metric("switchback_deltas_put_off_total");
  });
  const newcomer = ["add_train", { id: "new", cars: [{ length: 20 }], track: "track-1", at: 30 }];
  await admin.play([straight(-1), newcomer, ["drive", { train: "new", speed: 1 }], ["step", { ticks: 1 }]]);
  const { tick } = await admin.call("step", { ticks: 20 });
  await until(() => modest.deltaTicks.at(-1) === tick);
  assert.deepEqual(modest.deltaTicks.slice(-20), Array.from({ length: 20 }, (_, i) => tick - 19 + i));
});

test("a large state is that of one tick, though the world runs and is edited while it is written", async (t) => {
  const server = await startServer(t);
  const [reader, other] = [await server.connect(), await server.connect()];
  await other.play([...shuttles(1500), ["step", { ticks: 100 }]]);
  const [whole, hash] = await reader.play([["get_state"], ["get_hash"]]);
  reader.write(JSON.stringify(["get_state", "get_hash", "get_state"].map((method, id) => ({ id, method }))));
  assert.deepEqual((await reader.reply()).map(({ id, result }) => [id, result]), [[0, whole], [1, hash], [2, whole]]);

  await reader.call("subscribe", { every: 1 });
  const receive = reader.receive.bind(reader);
  let mirrorAtReply;
  reader.receive = (text) => {
    if (text.includes('"result"')) mirrorAtReply = structuredClone(reader.mirror);
    receive(text);
  };
  for (let round = 0; round < 3; round++) {
    const asked = reader.call("get_state");
    await other.play([["step", { ticks: 1 }], ["remove_train", { train: `train${1499 - round}` }], straight(2000 + round), ["get_state"]]);
    assert.deepEqual((await asked).state, mirrorAtReply);
    await reader.call("subscribe");
  }
  reader.write(JSON.stringify({ id: 1, method: "get_state" }));
  reader.socket.resetAndDestroy();
  await other.call(...straight(3000));
});

test("clients that poll a large state take turns with a pipeline of edits", async (t) => {
  const server = await startServer(t);
  const editor = await server.connect();
  await editor.play(Array.from({ length: 4000 }, (_, n) => straight(n)));
  const pollers = 48;
  let [states, polling] = [0, true];
  const poll = async () => {
    const socket = (await server.socket()).removeAllListeners("data");
    const ask = () => polling && socket.write('{"id":1,"method":"get_state"}\n');
    socket.on("data", (bytes) => bytes.includes("\n") && ++states && ask());
    ask();
  };
  await Promise.all(Array.from({ length: pollers }, poll));
  await until(() => states > pollers);
  for (let n = 0, end = Date.now() + 2000; Date.now() < end; n++) {
    const before = states;
    let laid = false;
    const laying = editor.play([["get_state"], straight(-1 - n)]).then(() => (laid = true));
    await until(() => laid || states > before + 6 * pollers);
    polling = laid;
    await laying;
    assert.ok(polling, `an edit waited for ${states - before} states`);
  }
  polling = false;
});

test("a state is never written in one go, though its things are few or nobody reads it", async (t) => {
  const server = await startServer(t, ["--memory"], faulty({ FAULT_ON_STATE: "1" }));
  const [client, quitter] = [await server.connect(), await server.connect()];
  await client.play([["lay_track", { ...straight(0)[1], id: "cursed" }], ...bulk(200)]);
  client.write(JSON.stringify({ method: "get_state" }));
  quitter.write(Array(100).fill('{"id":1,"method":"get_state"}').join("\n"));
  await quitter.reply();
  quitter.socket.resetAndDestroy();
  await until(async () => (await server.metric('switchback_clients{transport="tcp"}')) === 1);
  assert.equal((await trackIds(client)).length, 201);
});

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { run, scratchFolder, shuttles, startServer, straight, until } from "./harness.js";
import { faulty, open, sbctl, trackIds } from "./storage-kit.js";

const CURSED = ["lay_track", { id: "cursed", from: { x: 0, y: -100, heading: 0 }, pieces: [{ length: 100 }] }];
const BAD_EDIT = ["set_meta", { track: "cursed", meta: { fault: 1 } }];

/** Clients of the worlds "good" and "bad", each with a train. */
async function twoWorlds(server) {
  const [good, bad] = [await server.connect(), await server.connect()];
  await good.play([["create_world", { id: "good" }], ["hello", { world: "good" }], ["subscribe"], ...shuttles(1)]);
  await bad.play([["create_world", { id: "bad" }], ["hello", { world: "bad" }], ["subscribe"], ...shuttles(1), CURSED]);
  return { good, bad };
}

async function damageOf(client, world) {
  return (await client.call("list_worlds")).worlds.find(({ id }) => id === world).damaged;
}

test("a fault in a tick sets its world aside, at every start, and the others run", async (t) => {
  const [data, options] = [scratchFolder(t), faulty({ FAULT_AT_TICK: "50" })];
  const { server } = await open(t, data, ["--paused", "--threads", "1"], options);
  const { good, bad } = await twoWorlds(server);
  await Promise.all([bad.call("step", { ticks: 40 }), bad.refused("unavailable", "step", { ticks: 10 }), bad.refused("unavailable", "get_state")]);
  assert.deepEqual(bad.notices.map(({ method, params }) => [method, params]), [["world_closed", { world: "bad", reason: "damaged" }]]);
  assert.match(await damageOf(good, "bad"), /a fault in Switchback: .*faults\.c/);
  await until(() => /world "bad" is set aside, since a tick failed at tick 49/.test(server.log));
  assert.equal((await good.call("step", { ticks: 100 })).tick, 100);
  assert.deepEqual(good.mirror, (await good.call("get_state")).state);
  await server.stop();

  const again = await open(t, data, [], options);
  await until(() => damageOf(again.client, "bad"));
  await again.client.play([["hello", { world: "good" }], straight(5)]);
  await again.server.kill();

  const mended = await open(t, data);
  assert.ok((await mended.client.call("hello", { world: "bad" })).tick >= 40);
  await mended.client.call("step", { ticks: 100 });
});

test("a fault in an edit loses that edit, and nothing that was acknowledged", async (t) => {
  const data = scratchFolder(t);
  const { server } = await open(t, data, ["--paused"], faulty());
  const { good, bad } = await twoWorlds(server);
  const requests = [straight(1), ["step", { ticks: 7 }], ["get_hash"], BAD_EDIT, straight(2)];
  bad.write(JSON.stringify(requests.map(([method, params], id) => ({ id, method, params }))));
  const replies = await bad.reply();
  assert.deepEqual(replies.map(({ error }) => error?.data.reason), [undefined, undefined, undefined, "unavailable", "unavailable"]);
  await good.call(...straight(1));
  await server.kill();

  const again = await open(t, data);
  assert.deepEqual((await again.client.play([["hello", { world: "bad" }], ["get_hash"]]))[1], replies[2].result);
});

test("a fault in showing a world sets it aside, and loses nothing that was acknowledged", async (t) => {
  const step = ["step", { ticks: 10 }];
  const ways = {
    state: (bad) => Promise.all([bad.play([["unsubscribe"], step]), bad.refused("unavailable", "get_state")]),
    "first delta": (bad) => bad.play([["unsubscribe"], step, ["subscribe"]]),
    "delta of a step": (bad) => bad.refused("unavailable", ...step),
    "delta of the clock": (bad) => bad.call("set_clock", { paused: false, speed: 10 }),
  };
  for (const [way, show] of Object.entries(ways)) {
    const data = scratchFolder(t);
    const { server } = await open(t, data, ["--paused"], faulty({ FAULT_ON_VIEW: "10" }));
    const { good, bad } = await twoWorlds(server);
    await bad.call("drive", { train: "train0", speed: 5 });
    await show(bad);
    assert.match(await until(() => damageOf(good, "bad")), /a fault in Switchback: .*faults\.c/, way);
    await bad.refused("unavailable", ...straight(1));
    const told = way === "state" ? [] : ["damaged"];
    assert.deepEqual(bad.notices.map(({ params }) => params.reason), told, way);
    assert.equal((await good.call(...step)).tick, 10);
    await server.stop();

    const { client } = await open(t, data);
    const [, { tick, state }] = await client.play([["hello", { world: "bad" }], ["get_state"]]);
    assert.ok(state.trains.train0.drive, way);
    if (!way.startsWith("delta")) assert.equal(tick, 10, way);
  }
});

test("a world that is restored and fails at once is stored as it was restored", async (t) => {
  const data = scratchFolder(t);
  const { server, client } = await open(t, data, ["--paused"], faulty());
  const { bad } = await twoWorlds(server);
  const { size, data: image, hash } = await bad.call("export_world");
  await Promise.all([client.call("restore_world", { size, offset: 0, data: image }), client.refused("unavailable", ...BAD_EDIT)]);
  await server.kill();
  assert.equal((await (await open(t, data)).client.call("get_hash")).hash, hash);
});

test("a fault in replaying or loading costs only that world, and a restore brings it back", async (t) => {
  const [data, backup] = [scratchFolder(t), path.join(scratchFolder(t), "backup")];
  const { server } = await open(t, data);
  await (await twoWorlds(server)).bad.call("step", { ticks: 60 });
  await sbctl(server, "export", ["--world", "bad", backup]);
  await server.kill();

  const options = faulty({ FAULT_AT_TICK: "50" });
  assert.match((await run(options.file, ["check", "--data", data], { env: options.env })).stdout, /"good" is sound.*\n"bad" is damaged: a fault/);
  const again = await open(t, data, ["--paused"], options);
  assert.match(await damageOf(again.client, "bad"), /a fault in Switchback/);
  assert.equal((await sbctl(again.server, "restore", ["--world", "bad", "--replace", backup])).status, 0);
  await again.client.play([["hello", { world: "bad" }], ["step", { ticks: 60 }]]);

  const refusing = await startServer(t, ["--memory"], faulty({ FAULT_ON_LOAD: "1" }));
  const client = await refusing.connect();
  await client.call(...straight(3));
  assert.match((await sbctl(refusing, "restore", ["--replace", backup])).stderr, /a fault in Switchback/);
  assert.deepEqual(await trackIds(client), ["track3"]);
});

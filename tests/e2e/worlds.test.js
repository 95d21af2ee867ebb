// Worlds, their clocks, and how they share the tick thread.
import assert from "node:assert/strict";
import test from "node:test";
import { shuttles, sleep, startServer, straight, until } from "./harness.js";

const tickOf = async (client) => (await client.call("get_hash")).tick;

test("each world has its own track, clock and tick rate", async (t) => {
  const client = await (await startServer(t)).connect();
  await client.play([
    ["create_world", { id: "../fast", tick_rate: 100 }],
    ["hello", { world: "../fast" }], straight(1), ["step", { ticks: 9 }], ["set_clock", { speed: 4 }],
    ["hello", { world: "default" }],
  ]);
  const { worlds } = await client.call("list_worlds");
  assert.deepEqual(worlds.map(({ id, tick, tick_rate: rate, speed, tracks }) => [id, tick, rate, speed, tracks]),
    [["default", 0, 20, 1, 0], ["../fast", 9, 100, 4, 1]]);
  await client.refused("already_exists", "create_world", { id: "../fast" });
  await client.refused("invalid_params", "remove_world", { world: "default" });
});

test("removing a world ends its step and its subscriptions, but no connection", async (t) => {
  const server = await startServer(t);
  const [admin, stepper, watcher] = [await server.connect(), await server.connect(), await server.connect()];
  await stepper.play([["create_world", { id: "w" }], ["hello", { world: "w" }], ...shuttles(200)]);
  await watcher.play([["hello", { world: "w" }], ["subscribe", { detail: "events" }]]);
  const step = stepper.refused("unavailable", "step", { ticks: 1e7 });
  await until(async () => (await tickOf(watcher)) > 0);
  await admin.play([["remove_world", { world: "w" }], ["create_world", { id: "w" }]]);
  await step;
  await watcher.refused("unavailable", "get_state");
  assert.deepEqual(watcher.notices.map(({ params }) => params), [{ world: "w", reason: "removed" }]);
  assert.equal((await watcher.call("hello", { world: "w" })).tick, 0);
});

test("a hello with no world goes to the default one, or to the one in the URL", async (t) => {
  const server = await startServer(t);
  const client = await server.connect();
  await client.play([["create_world", { id: "w" }], ["hello", { world: "w" }]]);
  assert.equal((await client.call("hello")).world, "default");
  const page = await server.connectWebSocket({ path: "/ws?world=w" });
  await page.call("hello", { world: "default" });
  assert.equal((await page.call("hello")).world, "w");
});

test("changing worlds ends the subscription", async (t) => {
  const server = await startServer(t);
  const [mover, builder] = [await server.connect(), await server.connect()];
  await mover.play([["create_world", { id: "w" }], ["subscribe", {}], ["hello", { world: "w" }]]);
  await builder.call(...straight(1));
  await mover.call(...straight(2));
  assert.deepEqual(mover.mirror.tracks ?? {}, {});
});

test("step needs a paused world, and pausing holds the tick", async (t) => {
  const client = await (await startServer(t, ["--memory"])).connect();
  await client.refused("unavailable", "step", { ticks: 1 });
  await client.call("set_clock", { speed: 1000 });
  await until(async () => (await tickOf(client)) > 2000);
  await client.call("set_clock", { paused: true });
  const tick = await tickOf(client);
  await sleep(150);
  assert.deepEqual(await client.call("step", { ticks: 1e7 }), { tick: tick + 1e7 });
});

test("a step sends every subscriber the ticks that it asked for", async (t) => {
  const server = await startServer(t);
  const [stepper, each, tenth] = [await server.connect(), await server.connect(), await server.connectWebSocket()];
  await stepper.play([...shuttles(1), ["step", { ticks: 20 }], ["subscribe", { every: 1000 }]]);
  await Promise.all([each.call("subscribe"), tenth.call("subscribe", { every: 10 })]);
  await stepper.call("step", { ticks: 50 });
  assert.deepEqual(stepper.mirror.trains, (await stepper.call("get_state")).state.trains);
  await Promise.all([tickOf(each), tickOf(tenth)]);
  assert.deepEqual(each.deltaTicks, Array.from({ length: 51 }, (_, n) => 20 + n));
  assert.deepEqual(tenth.deltaTicks, [20, 30, 40, 50, 60, 70]);
});

test("edits and running trains reach a subscriber who asks nothing", async (t) => {
  const server = await startServer(t);
  const [builder, watcher] = [await server.connect(), await server.connect()];
  await watcher.call("subscribe");
  await builder.play(shuttles(1));
  await until(() => watcher.mirror.trains?.train0?.schedule.orders.length === 2);
  await builder.call("set_clock", { paused: false, speed: 200 });
  await until(() => watcher.events.some(({ type, stop }) => type === "arrived" && stop === "east0"));
});

test("a long step and an overloaded world hold nobody else up", async (t) => {
  const server = await startServer(t);
  const [stepper, racer, other] = [await server.connect(), await server.connect(), await server.connect()];
  await racer.play([["create_world", { id: "race", tick_rate: 1000 }], ["hello", { world: "race" }], ...shuttles(200), ["set_clock", { paused: false, speed: 1000 }]]);
  await stepper.play(shuttles(200));
  let stepping = true;
  stepper.call("step", { ticks: 1e7 }).catch(() => {}).finally(() => (stepping = false));
  await other.play([["create_world", { id: "calm", paused: false }], ["hello", { world: "calm" }], ...shuttles(1)]);
  await until(async () => (await tickOf(other)) >= 10);
  assert.ok(stepping);
  await until(async () => (await server.metric("switchback_lost_seconds_total")) > 0);

  stepper.socket.resetAndDestroy();
  await other.call("hello", { world: "default" });
  const stoppedAt = await until(async () => {
    const [before, , after] = [await tickOf(other), await sleep(50), await tickOf(other)];
    return before === after && after;
  }, "the abandoned step to end");
  assert.ok(stoppedAt < 1e7);
});

test("time lost while the process was suspended is not made up", async (t) => {
  const server = await startServer(t, ["--memory"]);
  const client = await server.connect();
  const [started, before] = [Date.now(), await tickOf(client)];
  server.signal("SIGSTOP");
  await sleep(1200);
  server.signal("SIGCONT");
  const ticks = (await tickOf(client)) - before;
  assert.ok(ticks * 50 < Date.now() - started - 700, `${ticks} ticks`);
});

test("a world in which nothing moves keeps time without running ticks", async (t) => {
  const server = await startServer(t, ["--memory", "--tick-rate", "1000"]);
  const client = await server.connect();
  await client.call(...straight(1));
  await until(async () => (await tickOf(client)) > 300);
  assert.ok((await server.metric("switchback_tick_seconds_count")) < 10);
});

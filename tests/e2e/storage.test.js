import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { SWITCHBACK, run, scratchFile, scratchFolder, shuttles, sleep, startServer, straight, until } from "./harness.js";
import { bulk, definitions, open, trackIds } from "./storage-kit.js";

test("every acknowledged command survives a kill in mid-stream", async (t) => {
  const data = scratchFolder(t);
  const acknowledged = [];
  for (let round = 0; round < 4; round++) {
    const { server, client } = await open(t, data, []);
    const stored = new Set(await trackIds(client));
    assert.deepEqual(acknowledged.filter((id) => !stored.has(id)), []);
    const replies = bulk(100, 100 * round).map((command) => client.call(...command).then(({ id }) => acknowledged.push(id)));
    const settled = Promise.allSettled(replies);
    await replies[25 * round];
    await server.kill();
    await settled;
  }
});

test("kills and clean stops change neither the hash, the events nor the future", async (t) => {
  const data = scratchFolder(t);
  const steady = await (await startServer(t)).connect();
  for (let round = 0; round < 4; round++) {
    const { server, client } = await open(t, data);
    const script = [...shuttles(4).slice(5 * round, 5 * round + 5), ["step", { ticks: 1501 }], ["get_hash"], ["get_state"]];
    assert.deepEqual(await client.play(script), await steady.play(script));
    await (round === 1 ? server.stop() : server.kill());
  }
  const { client } = await open(t, data);
  for (const each of [client, steady]) await each.call("subscribe", { detail: "events", since: 0 });
  assert.ok(steady.events.length > 4);
  assert.deepEqual(client.events, steady.events);
});

test("a running world loses at most a second", async (t) => {
  const data = scratchFolder(t);
  const { server, client } = await open(t, data, []);
  await client.play([...shuttles(1), ["subscribe"]]);
  await until(() => client.deltaTicks.at(-1) > 30);
  await server.kill();
  const { tick } = await (await open(t, data)).client.call("hello");
  assert.ok(tick >= client.deltaTicks.at(-1) - 20, `${tick} after ${client.deltaTicks.at(-1)}`);
});

test("worlds keep their own clocks, and their ids are never file names", async (t) => {
  const data = path.join(scratchFolder(t), "new", "folder");
  const { server, client } = await open(t, data);
  const ids = ["../escape", "a/b", "CON", "Ünï 🚂", "'; DROP TABLE worlds; --"];
  await client.play(ids.map((id) => ["create_world", { id, tick_rate: 7 }]));
  await client.play([["hello", { world: "CON" }], straight(0), ["remove_world", { world: "CON" }], ["create_world", { id: "CON" }]]);
  await client.play([["remove_world", { world: "a/b" }], ["hello", { world: "../escape" }], straight(1), ["set_clock", { paused: true, speed: 4 }]]);
  await server.kill();
  const { worlds } = await (await open(t, data, [])).client.call("list_worlds");
  assert.deepEqual(worlds.map((world) => [world.id, world.tick_rate, world.tracks, world.paused, world.speed]).sort(), [
    [ids[4], 7, 0, false, 1],
    ["../escape", 7, 1, true, 4],
    ["CON", 20, 0, false, 1],
    ["default", 20, 0, false, 1],
    [ids[3], 7, 0, false, 1],
  ]);
  assert.deepEqual(fs.readdirSync(path.dirname(data)), ["folder"]);
  assert.deepEqual(fs.readdirSync(data).sort(), ["commits", "worlds.db", "worlds.db-wal"]);
});

test("with no flag, worlds go in switchback-data", async (t) => {
  const cwd = scratchFolder(t);
  const server = await startServer(t, [], { cwd });
  await (await server.connect()).call(...straight(0));
  await server.kill();
  assert.deepEqual(await trackIds((await open(t, path.join(cwd, "switchback-data"))).client), ["track0"]);
});

test("--load is stored whole or not at all, and runs once", async (t) => {
  const data = scratchFolder(t);
  const lines = (...script) => script.map(([method, params]) => JSON.stringify({ method, params })).join("\n");
  const bad = scratchFile(t, "bad.jsonl", lines(straight(5), straight(5)));
  assert.equal((await run(SWITCHBACK, ["--listen", "127.0.0.1:0", "--data", data, "--load", bad])).status, 1);
  const good = scratchFile(t, "good.jsonl", lines(straight(0), straight(1)));
  for (let round = 0; round < 2; round++) {
    const { server, client } = await open(t, data, ["--load", good]);
    assert.deepEqual(await trackIds(client), ["track0", "track1"]);
    await server.kill();
  }
});

test("a server restarts with a --load that fills only worlds of its own", async (t) => {
  const data = scratchFolder(t);
  const script = [["create_world", { id: "north" }], ["hello", { world: "north" }], straight(0)];
  const file = scratchFile(t, "north.jsonl", script.map(([method, params]) => JSON.stringify({ method, params })).join("\n"));
  for (let round = 0; round < 2; round++) {
    const { server, client } = await open(t, data, ["--load", file]);
    await client.call("hello", { world: "north" });
    assert.deepEqual(await trackIds(client), ["track0"]);
    await server.stop();
  }
});

test("the folder follows the world's size, not its age", async (t) => {
  const data = scratchFolder(t);
  const { server, client } = await open(t, data);
  const churn = bulk(50).flatMap((lay) => [lay, ["remove_track", { track: lay[1].id }]]);
  for (let round = 0; round < 12; round++) await client.play(churn);
  await server.stop();
  // A file this small is never shrunk, so its size is the most that it ever held.
  const { size } = fs.statSync(path.join(data, "worlds.db"));
  assert.ok(size < 1e6, `${size} bytes after 2.4 MB of commands`);
});

test("a long step is snapshotted as it goes, and a kill keeps its world sound", async (t) => {
  const data = scratchFolder(t);
  const { server, client } = await open(t, data);
  // Many worlds share the time that a recovery may take, which brings the snapshot sooner.
  await client.play([...Array.from({ length: 50 }, () => ["create_world"]), ...shuttles(50)]);
  const [before, defined] = [await server.metric("switchback_snapshots_total"), await definitions(client)];
  client.call("step", { ticks: 10_000_000 }).catch(() => {});
  await until(async () => (await server.metric("switchback_snapshots_total")) > before);
  await server.kill();
  const again = await open(t, data);
  assert.ok((await again.client.call("hello")).tick > 0);
  assert.deepEqual(await definitions(again.client), defined);
});

test("a recording replays across restarts and worlds, and a changed one names its tick", async (t) => {
  const [data, record] = [scratchFolder(t), path.join(scratchFolder(t), "log")];
  let { server, client } = await open(t, data, ["--paused", "--record", record]);
  await client.play([...shuttles(2), ["step", { ticks: 100 }], ["set_track", { track: "track0", speed_limit: 3 }], ["step", { ticks: 50 }]]);
  await server.kill();
  fs.appendFileSync(record, '{"world":"default","tick":15');
  assert.equal((await run(SWITCHBACK, ["replay", record])).status, 0);
  ({ server, client } = await open(t, data, ["--paused", "--record", record]));
  await client.play([["create_world", { id: "brief" }], ["step", { ticks: 50 }], ["remove_world", { world: "brief" }]]);
  const { hash } = await client.call("get_hash");
  await server.stop();
  const good = await run(SWITCHBACK, ["replay", record]);
  assert.equal(good.status, 0, good.stderr);
  assert.match(good.stdout, new RegExp(`11 commands and 200 ticks[^]*"default" ends at tick 200 with hash ${hash}\n$`));

  const text = fs.readFileSync(record, "utf8");
  for (const [from, to, expected] of [
    ['"speed_limit":3', '"speed_limit":4', /first differs at tick 100: its hash/],
    [/"tick":137,"hash":"\w+"/, '"tick":137,"hash":"0"', /first differs at tick 137: /],
    [/"simulation":\d+/, '"simulation":0', /:1: .*simulation version 0/],
    ['"recording":1', '"recording":"1"', /:1: .* must be numbers/],
    [/[^]*/, "", /no hash/],
  ]) {
    const changed = await run(SWITCHBACK, ["replay", scratchFile(t, "log", text.replace(from, to))]);
    assert.equal(changed.status, 1);
    assert.match(changed.stderr, expected);
  }
});

test("a running world is recorded with --memory too, but never over another file", async (t) => {
  const record = path.join(scratchFolder(t), "log");
  const server = await startServer(t, ["--memory", "--record", record]);
  const client = await server.connect();
  await client.call("set_clock", { speed: 50 });
  for (const command of shuttles(2)) await Promise.all([client.call(...command), sleep(5)]);
  await server.stop();
  assert.match((await run(SWITCHBACK, ["replay", record])).stdout, /^10 commands and \d\d+ ticks/);
  const notes = scratchFile(t, "notes", "mine");
  const refused = await run(SWITCHBACK, ["--listen", "127.0.0.1:0", "--memory", "--record", notes]);
  assert.match(refused.stderr, /not a recording/);
  assert.equal(fs.readFileSync(notes, "utf8"), "mine");
});

test("a crowd's occasional commands come to share commits, and every one is stored", async (t) => {
  const data = scratchFolder(t);
  const { server } = await open(t, data);
  const crowd = await Promise.all(Array.from({ length: 100 }, () => server.connect()));
  const commits = () => server.metric("switchback_storage_commits_total");
  let laid = 0;
  await until(async () => {
    const [before, replies] = [await commits(), []];
    for (const client of crowd) {
      replies.push(client.call(...straight(laid++)));
      await sleep(1);
    }
    await Promise.all(replies);
    return (await commits()) - before <= crowd.length / 2;
  }, "two commands to a commit");
  await server.kill();
  const { client } = await open(t, data);
  assert.equal((await trackIds(client)).length, laid);
});

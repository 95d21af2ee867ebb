import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { SWITCHBACK, run, scratchFile, scratchFolder, shuttles, sleep, straight, until } from "./harness.js";
import { badDisk, bulk, contents, open, sbctl, trackIds } from "./storage-kit.js";

async function assertRefused(data, cause, options) {
  const { status, stdout, stderr } = await run(SWITCHBACK, ["--listen", "127.0.0.1:0", "--data", data], options);
  assert.deepEqual([status, stdout], [1, ""], stderr);
  assert.ok(stderr.includes(data), stderr);
  assert.match(stderr, cause);
}

test("a folder in use is refused, and its server carries on", async (t) => {
  const data = scratchFolder(t);
  const { client } = await open(t, data);
  await assertRefused(data, /in use/);
  await client.call(...straight(0));
});

test("a damaged or newer folder is named and left as it is", async (t) => {
  const [stopped, killed] = [scratchFolder(t), scratchFolder(t)];
  for (const data of [stopped, killed]) {
    const { server, client } = await open(t, data);
    for (const command of shuttles(3)) await client.call(...command);
    await (data === stopped ? server.stop() : server.kill());
  }
  const flip = (bytes, at) => bytes.fill(bytes[at] ^ 1, at, at + 1);
  const cases = [
    [stopped, "worlds.db", () => Buffer.alloc(0), /damaged/],
    [stopped, "worlds.db", () => null, /damaged/],
    [stopped, "worlds.db", (bytes) => bytes.subarray(0, bytes.length / 2), /damaged/],
    [stopped, "worlds.db", (bytes) => bytes.fill(7, 4096), /damaged/],
    [stopped, "worlds.db", (bytes) => bytes.fill(3, 63, 64), /format 3, which is newer/],
    [killed, "worlds.db", (bytes) => bytes.fill(7), /damaged/],
    [killed, "worlds.db-wal", () => null, /damaged.*commits are missing/],
    [killed, "worlds.db-wal", (bytes) => bytes.fill(7), /damaged.*commits are missing/],
    [killed, "worlds.db-wal", (bytes) => flip(bytes, (bytes.length >> 1) + 99), /damaged.*commits are missing/],
  ];
  for (const [original, name, damage, cause] of cases) {
    const data = scratchFolder(t);
    fs.cpSync(original, data, { recursive: true });
    const file = path.join(data, name);
    const damaged = damage(fs.readFileSync(file));
    if (damaged) fs.writeFileSync(file, damaged);
    else fs.rmSync(file);
    const before = contents(data);
    await assertRefused(data, cause);
    assert.deepEqual(contents(data), before, String(damage));
  }
});

test("a folder that cannot be made or written is named at the start", async (t) => {
  await assertRefused(path.join(scratchFile(t, "file", ""), "data"), /Not a directory/);
  const [data, disk] = [scratchFolder(t), badDisk(t)];
  const { server, client } = await open(t, data);
  await client.call(...straight(0));
  await server.stop();
  for (const [fault, cause] of [["full", /is full/], ["readonly", /Read-only/]]) {
    disk.set(fault);
    await assertRefused(data, cause, { env: disk.env });
  }
  assert.deepEqual(await trackIds((await open(t, data)).client), ["track0"]);
});

test("no reply or delta shows a change before it is on the disk, and ticks go on", async (t) => {
  const disk = badDisk(t);
  const { server, client } = await open(t, scratchFolder(t), [], { env: disk.env });
  const watcher = await server.connect();
  await client.play(shuttles(1));
  const { tick } = await watcher.call("subscribe");
  disk.set("slow");
  let answered = false;
  const laid = client.call(...straight(1)).then(() => (answered = true));
  await sleep(600);
  const early = [answered, "track1" in watcher.mirror.tracks];
  disk.set("");
  assert.deepEqual(early, [false, false]);
  await laid;
  assert.ok((await watcher.call("hello")).tick >= tick + 6);
  assert.ok(watcher.mirror.tracks.track1);
});

test("while writes fail, commands are unavailable and the world stays at what is stored", async (t) => {
  const [data, disk] = [scratchFolder(t), badDisk(t)];
  const { server, client } = await open(t, data, ["--paused"], { env: disk.env });
  await client.play([...shuttles(1), ["create_world", { id: "kept" }], ["subscribe"], ["step", { ticks: 100 }]]);
  const stored = await client.call("get_hash");
  const changes = [straight(1), ["step", { ticks: 9 }], ["create_world", { id: "new" }], ["remove_world", { world: "kept" }], ["set_clock", { speed: 2 }]];
  disk.set("full");
  for (let round = 0; round < 2; round++) {
    await Promise.all(changes.map((change) => client.refused("unavailable", ...change)));
  }
  assert.deepEqual(await client.call("get_hash"), stored);
  assert.deepEqual(client.mirror.trains, (await client.call("get_state")).state.trains);
  assert.deepEqual(Object.keys(client.mirror.tracks), ["track0"]);
  assert.deepEqual((await client.call("list_worlds")).worlds.map(({ id }) => id), ["default", "kept"]);
  assert.equal(await server.metric("switchback_storage_failing"), 1);
  assert.ok(server.log.includes(`${data}" is full`), server.log);

  disk.set("");
  await until(() => client.call(...straight(2)).catch(() => false));
  const [, after] = await client.play([["step", { ticks: 9 }], ["get_hash"]]);
  await server.kill();
  assert.deepEqual(await (await open(t, data)).client.call("get_hash"), after);
});

test("a large restore is stored whole or not at all, between another world's commits", async (t) => {
  const [data, disk, backup] = [scratchFolder(t), badDisk(t), path.join(scratchFolder(t), "backup")];
  const { server, client } = await open(t, data, ["--paused"], { env: disk.env });
  await client.play([straight(0), ["create_world", { id: "other" }], ["hello", { world: "other" }], ...bulk(1000)]);
  const large = await client.call("get_hash");
  await sbctl(server, "export", ["--world", "other", backup]);
  await server.stop();

  const again = await open(t, data, ["--paused"], { env: disk.env });
  const restore = () => sbctl(again.server, "restore", ["--replace", backup]);
  disk.set("full");
  assert.match((await restore()).stderr, /cannot write to its storage/);
  assert.deepEqual(await trackIds(again.client), ["track0"]);
  disk.set("");
  await again.client.call("hello", { world: "other" });
  await until(() => again.client.call(...straight(0)).catch(() => false));
  let [status, laid] = [undefined, 1];
  restore().then((outcome) => (status = outcome.status));
  while (status === undefined) await again.client.call(...straight(laid++));
  assert.equal(status, 0);
  await again.client.call("remove_world", { world: "other" });
  await again.server.stop();
  assert.deepEqual(await (await open(t, data)).client.call("get_hash"), large);
});

test("a failed write takes back only the world that made it, and /readyz says so", async (t) => {
  const disk = badDisk(t);
  const { server, client } = await open(t, scratchFolder(t), ["--paused"], { env: disk.env });
  const bystander = await server.connect();
  await client.call("create_world", { id: "other" });
  await bystander.play([["hello", { world: "other" }], ...shuttles(1), ["step", { ticks: 50 }], ["subscribe"]]);
  bystander.mirror.untouched = true; // a reset would empty the mirror
  disk.set("full");
  await client.refused("unavailable", ...straight(0));
  assert.deepEqual([(await server.request("/readyz")).status, (await server.request("/healthz")).status], [503, 200]);
  await bystander.refused("unavailable", ...straight(1));
  disk.set("");
  await until(async () => (await server.request("/readyz")).status === 200);
  await bystander.call(...straight(1));
  assert.ok(bystander.mirror.untouched);
  assert.deepEqual(await trackIds(client), []);
});

test("a world whose creation or removal is not stored is as it was before", async (t) => {
  for (const change of [["create_world", { id: "new" }], ["remove_world", { world: "kept" }]]) {
    const disk = badDisk(t);
    const { server, client } = await open(t, scratchFolder(t), ["--paused"], { env: disk.env });
    const member = await server.connect();
    await client.call("create_world", { id: "kept" });
    await member.play([["hello", { world: "kept" }], straight(0)]);
    disk.set("full");
    await client.refused("unavailable", ...change);
    await until(async () => `${(await client.call("list_worlds")).worlds.map(({ id, tracks }) => [id, tracks])}` === "default,0,kept,1");
    if (change[0] === "remove_world") await member.closed;
    disk.set("");
  }
});

test("a second signal ends a server that cannot stop, and loses nothing acknowledged", async (t) => {
  const [data, disk] = [scratchFolder(t), badDisk(t)];
  const { server, client } = await open(t, data, ["--paused"], { env: disk.env });
  await client.call(...straight(0));
  disk.set("slow");
  server.signal("SIGTERM");
  await until(() => server.log.includes("stopping"));
  server.signal("SIGTERM");
  await until(() => server.log.includes("the server ends now"));
  await server.kill();
  assert.deepEqual(await trackIds((await open(t, data)).client), ["track0"]);
});

test("a running world stops while writes fail, and then runs on", async (t) => {
  const disk = badDisk(t);
  const { server, client } = await open(t, scratchFolder(t), [], { env: disk.env });
  await client.play(shuttles(1));
  disk.set("readonly");
  await until(() => server.metric("switchback_storage_failing"));
  const stopped = await until(() => client.call("get_hash").catch(() => false));
  await sleep(200);
  assert.deepEqual(await client.call("get_hash"), stopped);
  disk.set("");
  await until(async () => (await client.call("get_hash")).tick > stopped.tick);
});

test("a command that was refused for a failed sync does not come back after a crash", async (t) => {
  const [data, disk] = [scratchFolder(t), badDisk(t)];
  const { server, client } = await open(t, data, ["--paused"], { env: disk.env });
  await client.call(...straight(0));
  disk.set("nosync");
  client.write(JSON.stringify([1, 2].map((id) => ({ id, method: "lay_track", params: straight(id)[1] }))));
  const replies = await client.reply();
  assert.deepEqual(replies.map(({ id, error }) => [id, error.data.reason]), [[1, "unavailable"], [2, "unavailable"]]);
  await server.kill();
  assert.deepEqual(await trackIds((await open(t, data)).client), ["track0"]);
});

test("as a disk fills under a pipeline, exactly what was acknowledged is kept", async (t) => {
  const data = scratchFolder(t);
  const { server, client } = await open(t, data, ["--paused"], { wrap: ["prlimit", "--fsize=400000"] });
  const outcomes = [];
  for (let first = 0; first < 240; first += 20) {
    outcomes.push(...(await Promise.allSettled(bulk(20, first).map((command) => client.call(...command)))));
  }
  const acknowledged = outcomes.flatMap(({ value }) => value?.id ?? []).sort();
  assert.deepEqual(new Set(outcomes.map(({ reason }) => reason?.reason)), new Set([undefined, "unavailable"]));
  assert.deepEqual(await until(() => trackIds(client).catch(() => false)), acknowledged);
  await server.stop();
  assert.deepEqual(await trackIds((await open(t, data)).client), acknowledged);
});

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { SECRET, SWITCHBACK, run, scratchFile, scratchFolder, shuttles, straight, token } from "./harness.js";
import { contents, open, sbctl, trackIds } from "./storage-kit.js";

const MARKER = "a text to find on the disk";

function replaceInDatabase(data, from, to) {
  const file = path.join(data, "worlds.db");
  fs.writeFileSync(file, Buffer.from(fs.readFileSync(file).toString("latin1").replaceAll(from, to), "latin1"));
}

/** A folder in which that world is damaged and "good" is not, and an export from before. */
async function damage(t, world) {
  const [data, backup] = [scratchFolder(t), path.join(scratchFolder(t), "backup")];
  const { server, client } = await open(t, data);
  await client.play([["create_world", { id: "bad" }], ["create_world", { id: "good" }], ["hello", { world: "good" }], ...shuttles(1)]);
  await client.play([["hello", { world }], straight(7), ["set_meta", { track: "track7", meta: { note: MARKER } }]]);
  assert.equal((await sbctl(server, "export", ["--world", world, backup])).status, 0);
  await server.stop();
  replaceInDatabase(data, MARKER, MARKER.toUpperCase());
  return { data, backup };
}

async function damagedIds(client) {
  return (await client.call("list_worlds")).worlds.filter(({ damaged }) => damaged).map(({ id }) => id);
}

test("a world that will not load is set aside with its bytes, and the others run", async (t) => {
  const { data } = await damage(t, "bad");
  const { server, client } = await open(t, data, []);
  assert.match(server.log, /world "bad" is set aside.*checksum/);
  assert.deepEqual(await damagedIds(client), ["bad"]);
  assert.equal(await server.metric("switchback_worlds_set_aside"), 1);
  await client.refused("unavailable", "hello", { world: "bad" });
  await client.refused("already_exists", "create_world", { id: "bad" });
  await client.call("hello", { world: "bad", repair: true });
  for (const request of [["get_state"], straight(0), ["export_world"], ["set_clock", { paused: true }], ["move_world", { stage: "status" }]]) {
    await client.refused("unavailable", ...request);
  }
  await client.play([["hello", { world: "good" }], straight(5)]);
  await server.stop();

  replaceInDatabase(data, MARKER.toUpperCase(), MARKER);
  const again = await open(t, data);
  await again.client.call("hello", { world: "bad" });
  assert.deepEqual(await trackIds(again.client), ["track7"]);
});

for (const world of ["bad", "default"]) {
  test(`remove_world frees the id "${world}"`, async (t) => {
    const { data } = await damage(t, world);
    const { server, client } = await open(t, data);
    await client.call("remove_world", { world });
    if (world !== "default") await client.call("create_world", { id: world });
    await client.play([["hello", { world }], straight(1)]);
    await server.kill();
    assert.deepEqual(await damagedIds((await open(t, data)).client), []);
  });

  test(`only a sound export with --replace takes the place of "${world}"`, async (t) => {
    const { data, backup } = await damage(t, world);
    const { server } = await open(t, data, ["--secret-file", scratchFile(t, "secret", SECRET)]);
    const restore = (...args) => sbctl(server, "restore", ["--token", token({ role: "admin" }), "--world", world, ...args]);
    const admin = await server.join({ role: "admin" }, "good");
    assert.match((await restore(backup)).stderr, /set aside/);
    assert.equal((await restore("--replace", scratchFile(t, "cut", fs.readFileSync(backup).subarray(0, 90)))).status, 1);
    assert.deepEqual(await damagedIds(admin), [world]);
    assert.equal((await restore("--replace", backup)).status, 0);
    await server.kill();
    const { client } = await open(t, data);
    await client.call("hello", { world });
    assert.deepEqual(await trackIds(client), ["track7"]);
  });
}

test("check says which worlds are sound, and changes nothing", async (t) => {
  const check = async (data) => {
    const before = contents(data);
    const outcome = await run(SWITCHBACK, ["check", "--data", data]);
    assert.deepEqual(contents(data), before);
    return outcome;
  };
  const { data } = await damage(t, "bad");
  const stopped = await check(data);
  assert.equal(stopped.status, 1);
  assert.match(stopped.stdout, /^"default" is sound.*\n"bad" is damaged: .*checksum\n"good" is sound: tick 0, 1 tracks, 1 trains\n$/);

  const { server, client } = await open(t, data);
  await client.play([["remove_world", { world: "bad" }], ["hello", { world: "good" }], ["step", { ticks: 99 }]]);
  assert.match((await run(SWITCHBACK, ["check", "--data", data])).stderr, /in use/);
  await server.kill();
  const killed = await check(data);
  assert.deepEqual([killed.status, /"good" is sound: tick 99/.test(killed.stdout)], [0, true]);

  const empty = scratchFolder(t);
  assert.match((await check(empty)).stderr, /holds no worlds/);
  assert.equal((await run(SWITCHBACK, ["check", "--data", path.join(empty, "missing")])).status, 1);
  assert.deepEqual(fs.readdirSync(empty), []);
});

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";
import { SBCTL, run, scratchFile, scratchFolder, shuttles, startGuardedServer, startServer, straight, token, until } from "./harness.js";
import { open, sbctl, trackIds } from "./storage-kit.js";

function assertDone({ status, stderr }) {
  assert.equal(status, 0, stderr);
}

test("a world of several pieces and chunks is exported, restored and stored", async (t) => {
  const source = await startServer(t);
  const builder = await source.connect();
  const cars = [{ length: 1, count: 600, meta: { note: "x".repeat(4000) } }];
  const heavy = [straight(2, 900), ["add_train", { cars, track: "track2", at: 900 }]];
  await builder.play([...shuttles(2), ...heavy, ["step", { ticks: 333 }]]);
  const [file, data] = [path.join(scratchFolder(t), "saved"), scratchFolder(t)];
  assertDone(await sbctl(source, "export", [file]));
  assert.ok(fs.statSync(file).size > 2 << 20);
  const { server } = await open(t, data);
  assertDone(await sbctl(server, "restore", ["--world", "copy", file]));
  await server.kill();
  const { client } = await open(t, data);
  await client.call("hello", { world: "copy" });
  const future = [["step", { ticks: 1000 }], ["get_hash"]];
  assert.deepEqual(await client.play(future), await builder.play(future));
});

test("a restore needs --replace and a sound file, and resets mirrors", async (t) => {
  const server = await startServer(t);
  const client = await server.connect();
  const file = path.join(scratchFolder(t), "saved");
  await client.play([straight(0), ["subscribe"]]);
  assertDone(await sbctl(server, "export", [file]));
  await client.call(...straight(1));
  assert.match((await sbctl(server, "restore", [file])).stderr, /not empty/);
  const saved = fs.readFileSync(file);
  for (const [bytes, cause] of [["", /empty/], ["{}\n", /not an exported/], [saved.subarray(0, -1), /cut short/]]) {
    for (const where of [["--replace"], ["--world", "new"]]) {
      const { status, stderr } = await sbctl(server, "restore", [...where, scratchFile(t, "bad", bytes)]);
      assert.equal(status, 1);
      assert.match(stderr, cause);
    }
  }
  assert.equal((await client.call("list_worlds")).worlds.length, 1);
  assert.deepEqual(await trackIds(client), ["track0", "track1"]);
  assertDone(await sbctl(server, "restore", ["--replace", "-"], { input: saved }));
  await until(() => Object.keys(client.mirror.tracks).join() === "track0");
});

test("only an admin may export, and a failed export leaves the last one", async (t) => {
  const file = scratchFile(t, "saved", "the last one");
  const { stderr } = await sbctl(await startGuardedServer(t), "export", ["--token", token(), file]);
  assert.match(stderr, /forbidden/);
  assert.equal(fs.readFileSync(file, "utf8"), "the last one");
  assert.deepEqual(fs.readdirSync(path.dirname(file)), ["saved"]);
});

test("a live world moves with all that was acknowledged, and its clients are told where", async (t) => {
  const [source, target] = [await open(t, scratchFolder(t), []), await open(t, scratchFolder(t), [])];
  await source.client.play([...shuttles(1), ["subscribe"]]);
  const acknowledged = ["track0"];
  const building = (async () => {
    for (let n = 1; ; n++) acknowledged.push((await source.client.call(...straight(n))).id);
  })().catch((error) => error.reason);
  const to = { url: "wss://b.test/ws", world: "east" };
  assertDone(await sbctl(source.server, "move", ["--to", target.server.address, "--to-world", to.world, "--announce", to.url]));
  assert.equal(await building, "unavailable");
  const latecomer = await source.server.connect();
  await latecomer.refused("unavailable", "subscribe");
  for (const client of [source.client, latecomer]) {
    assert.deepEqual((await until(() => client.notices[0])).params, { world: "default", reason: "moved", to });
  }
  const { tick } = await target.client.call("hello", { world: "east" });
  assert.deepEqual(await trackIds(target.client), acknowledged.sort());
  await until(async () => (await target.client.call("hello", { world: "east" })).tick > tick);

  assertDone(await sbctl(target.server, "move", ["--world", "east", "--to", source.server.address, "--to-world", "default"]));
  assert.deepEqual(await trackIds(latecomer), acknowledged);
});

test("a move onto a world with track, or onto itself, changes nothing", async (t) => {
  const [source, target] = [await startServer(t), await startServer(t)];
  const clients = [await source.connect(), await target.connect()];
  assert.equal((await sbctl(source, "move", ["--to", source.address])).status, 1);
  for (const client of clients) await client.call(...straight(0));
  assert.match((await sbctl(source, "move", ["--to", target.address])).stderr, /not empty/);
  for (const client of clients) await client.call(...straight(1));
});

/** A server behind an address that outlives it. Its door drops the mover when `cuts` says so. */
async function site(t, cuts) {
  const data = scratchFolder(t);
  const self = { ...(await open(t, data)) };
  const door = net.createServer((mover) => {
    const inner = net.connect(self.server.port, self.server.host).on("error", () => {});
    let request;
    mover.on("error", () => {}).on("close", () => inner.destroy());
    readline.createInterface({ input: mover }).on("error", () => {}).on("line", (line) => inner.write(`${(request = line)}\n`));
    readline.createInterface({ input: inner }).on("error", () => {}).on("line", (line) => (cuts(request) ? mover.destroy() : mover.write(`${line}\n`)));
  });
  t.after(() => door.close());
  await once(door.listen(0, "127.0.0.1"), "listening");
  self.url = `tcp://127.0.0.1:${door.address().port}`;
  self.crash = async () => Object.assign(self, await self.server.kill().then(() => open(t, data)));
  self.accepts = (n) => self.client.call(...straight(n)).then(() => true, () => false);
  return self;
}

for (const [stage, running] of [["expect", "source"], ["freeze"], ["restore_world"], ["leave"], ["arrive", "target"]]) {
  test(`a move in which all three die after ${stage} is finished by running it again`, async (t) => {
    let cutting = true;
    const cuts = (request) => cutting && request.includes(`"${stage}"`);
    const [source, target] = [await site(t, cuts), await site(t, cuts)];
    await source.client.play([...shuttles(1), ["step", { ticks: 100 }]]);
    const move = (...more) => run(SBCTL, ["move", "--connect", source.url, "--to", target.url, ...more]);
    assert.equal((await move()).status, 1);
    await Promise.all([source.crash(), target.crash()]);
    assert.deepEqual([await source.accepts(1), await target.accepts(1)], [running === "source", running === "target"]);

    cutting = false;
    const committed = ["leave", "arrive"].includes(stage);
    if (stage !== "freeze") assert.equal((await move("--cancel")).status, committed ? 1 : 0);
    if (stage === "restore_world") {
      assert.deepEqual([await trackIds(source.client), await trackIds(target.client)], [["track0"], []]);
    }
    assertDone(await move());
    assert.deepEqual([await source.accepts(2), await target.accepts(2)], [false, true]);
    assert.deepEqual(await trackIds(target.client), running ? ["track0", "track1", "track2"] : ["track0", "track2"]);
    assert.equal((await target.client.call("hello")).tick, 100);
  });
}

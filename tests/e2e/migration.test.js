// Worlds that earlier releases stored. tests/store/fixture says how each was made.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { ROOT, SWITCHBACK, run, scratchFolder } from "./harness.js";
import { definitions, lastingState, open, places, sbctl } from "./storage-kit.js";

const FIXTURES = path.join(ROOT, "tests/store/fixture");

function fixturesNamed(prefix) {
  const names = fs.readdirSync(FIXTURES).filter((name) => name.startsWith(prefix));
  assert.ok(names.length > 0);
  return names;
}

function unpack(t, ...names) {
  const [from, to] = [path.join(FIXTURES, ...names), scratchFolder(t)];
  for (const name of fs.readdirSync(from).filter((each) => each.endsWith(".gz"))) {
    fs.writeFileSync(path.join(to, path.basename(name, ".gz")), gunzipSync(fs.readFileSync(path.join(from, name))));
  }
  return to;
}

function expectedOf(t, fixture) {
  return JSON.parse(fs.readFileSync(path.join(unpack(t, fixture), "expected.json"), "utf8"));
}

async function assertRunsOn(client) {
  client.events = [];
  await client.play([["subscribe", { detail: "events" }], ["step", { ticks: 12_000 }]]);
  const having = (wanted) => new Set(client.events.filter(({ type }) => type === wanted).map(({ train }) => train));
  for (const train of ["train0", "up", "down"]) assert.ok(having("arrived").has(train), train);
  assert.deepEqual([having("no_route").size, having("deadlock").size], [0, 0]);
}

test("the stored worlds of every earlier format still open and run", async (t) => {
  for (const format of fixturesNamed("format-")) {
    const data = unpack(t, format);
    const expected = JSON.parse(fs.readFileSync(path.join(data, "expected.json"), "utf8"));
    const { server, client } = await open(t, data);
    const restored = await sbctl(server, "restore", ["--world", "copy", path.join(data, "export")]);
    assert.equal(restored.status, 0, restored.stderr);
    for (const world of ["default", "copy"]) {
      assert.equal((await client.call("hello", { world })).tick, expected.tick);
      assertHolds(await definitions(client), expected.definitions);
      client.events = [];
      await client.play([["subscribe", { detail: "events" }], ["step", { ticks: 3000 }]]);
      assert.ok(client.events.some(({ type }) => type === "arrived"));
    }
  }
});

/** Later versions may add fields. */
function assertHolds(actual, expected, where = "") {
  if (typeof expected !== "object") return assert.equal(actual, expected, where);
  for (const [key, value] of Object.entries(expected)) assertHolds(actual?.[key], value, `${where}/${key}`);
}

for (const fixture of fixturesNamed("traffic-")) {
  test(`${fixture}: after a clean stop every train is where it was, and is stored anew`, async (t) => {
    const [data, expected] = [unpack(t, fixture, "stopped"), expectedOf(t, fixture).stopped];
    assert.match((await run(SWITCHBACK, ["check", "--data", data])).stdout, /is sound/);
    const first = await open(t, data);
    assert.deepEqual(await places(first.client), expected);
    await assertRunsOn(first.client);
    const hash = await first.client.call("get_hash");
    await first.server.kill();
    const { server, client } = await open(t, data);
    assert.deepEqual(await client.call("get_hash"), hash);
    assert.doesNotMatch(server.log, /simulation version|fault in/);
  });

  test(`${fixture}: after a crash so is every train that met no other`, async (t) => {
    const { server, client } = await open(t, unpack(t, fixture, "killed"));
    const [found, expected] = [await places(client), expectedOf(t, fixture).killed];
    for (const train of ["up", "down"]) expected.trains[train] = found.trains[train] ?? assert.fail(train);
    assert.deepEqual(found, expected);
    assert.doesNotMatch(server.log, /fault in/);
    await assertRunsOn(client);
  });

  test(`${fixture}: an export has every train where it was`, async (t) => {
    const [exports, expected] = [unpack(t, fixture, "exports"), expectedOf(t, fixture)];
    const { server, client } = await open(t, scratchFolder(t));
    for (const world of fs.readdirSync(exports)) {
      assert.equal((await sbctl(server, "restore", ["--world", world, path.join(exports, world)])).status, 0);
      await client.call("hello", { world });
      assert.deepEqual(await places(client), expected[world]);
      await assertRunsOn(client);
    }
  });
}

for (const fixture of fixturesNamed("features-")) {
  for (const ending of ["stopped", "killed"]) {
    test(`${fixture}: a world that was ${ending} keeps every feature`, async (t) => {
      const { server, client } = await open(t, unpack(t, fixture, ending));
      assertHolds(await lastingState(client), expectedOf(t, fixture));
      assert.doesNotMatch(server.log, /fault in/);
    });
  }

  test(`${fixture}: an export keeps every feature, and its orders go on`, async (t) => {
    const { server, client } = await open(t, scratchFolder(t));
    assert.equal((await sbctl(server, "restore", [path.join(unpack(t, fixture), "export")])).status, 0);
    assertHolds(await lastingState(client), expectedOf(t, fixture));
    await client.call("step", { ticks: 3000 });
    const { shunter, left, train1 } = (await client.call("get_state")).state.trains;
    assert.deepEqual([shunter.cars.length, left.cars.length, train1.why.signal], [1, 2, "home"]);
  });
}

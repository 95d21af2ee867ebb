// The scripts in examples/, played as a reader would play them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT, SBCTL, run, startServer, until } from "./harness.js";

const EXAMPLES = path.join(ROOT, "examples");
const GUIDE = path.join(EXAMPLES, "guide");
const RECIPES = path.join(EXAMPLES, "recipes");
const YARD = path.join(EXAMPLES, "yard");
const MINUTE = 60 * 20;

async function play(server, script) {
  const { status, stderr } = await run(SBCTL, ["run", "--connect", server.address, script]);
  assert.equal(status, 0, stderr);
}

const recipes = fs.readdirSync(RECIPES).map((name) => path.join("recipes", name));
for (const name of [...fs.readdirSync(EXAMPLES).filter((each) => each.endsWith(".jsonl")), ...recipes]) {
  test(`${name} plays to its end on an empty world`, async (t) => {
    await play(await startServer(t), path.join(EXAMPLES, name));
  });
}

test("the demo is lively from the start, and every train keeps calling at all its stops", async (t) => {
  const client = await (await startServer(t, ["--memory", "--paused", "--demo"])).connect();
  const seen = (type) => client.events.filter((event) => event.type === type);
  await client.call("subscribe", { detail: "events", since: 0 });
  await client.call("step", { ticks: MINUTE / 3 });
  for (const type of ["departed", "arrived", "reversed"]) assert.notEqual(seen(type).length, 0, type);

  const { stops, trains } = (await client.call("get_state")).state;
  for (let minute = 0; minute < 60; minute += 5) await client.call("step", { ticks: 5 * MINUTE });
  assert.deepEqual([...seen("deadlock"), ...seen("no_route")], []);
  for (const [id, { schedule }] of Object.entries(trains)) {
    const late = seen("arrived").filter(({ train, tick }) => train === id && tick > 20 * MINUTE);
    const called = new Set(late.map(({ stop }) => stops[stop].station ?? stop));
    const halts = schedule.orders.filter((order) => !order.couple);
    assert.deepEqual(called, new Set(halts.map((order) => order.station ?? order.stop)), id);
  }
  assert.ok(seen("coupled").length >= 10);
  assert.deepEqual(new Set(seen("uncoupled").map(({ other }) => other)), new Set(["Logs"]));
});

test("in the yard, the engine fetches both rakes, runs round, and leads them out", async (t) => {
  const server = await startServer(t);
  for (const name of fs.readdirSync(YARD).sort()) await play(server, path.join(YARD, name));
  const client = await server.connect();
  const { cars, reversed } = (await client.call("get_state")).state.trains.shunter;
  assert.deepEqual((reversed ? cars.reverse() : cars).map(({ length }) => length), [12, 10, 10, 15, 15, 15]);

  const page = fs.readFileSync(path.join(ROOT, "docs", "shunting.md"), "utf8");
  for (const line of page.match(/^\{"id":\d.*$/gm)) {
    const { method, params } = JSON.parse(line);
    await client.call(method, params);
  }
});

test("the guide's scripts and backend make a game in which both trains earn", async (t) => {
  const server = await startServer(t);
  for (const name of fs.readdirSync(GUIDE).sort()) {
    if (name.endsWith(".jsonl")) await play(server, path.join(GUIDE, name));
  }
  const backend = spawn(process.execPath, [path.join(GUIDE, "backend.mjs"), server.port], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => backend.kill());
  let printed = "";
  backend.stdout.on("data", (text) => (printed += text));
  const client = await server.connect();
  await client.call("set_clock", { paused: false, speed: 1000 });
  await until(() => printed.includes("the bank has 2400"));
  await client.call("set_clock", { paused: true });
  backend.kill();
  assert.match(printed, /^ore1 earned 600; the bank has 600\n/);
  assert.match(printed, /^ore2 earned 600/m);
});

for (const [page, folder] of [["guide.md", GUIDE], ["recipes.md", RECIPES], ["shunting.md", YARD]]) {
  test(`${page} quotes its files word for word`, () => {
    const files = fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), "utf8"));
    const quotes = [...fs.readFileSync(path.join(ROOT, "docs", page), "utf8").matchAll(/^```(?:js|jsonl)\n(.*?)^```/gms)];
    assert.equal(quotes.length, files.length);
    for (const [, quote] of quotes) assert.ok(files.some((file) => file.includes(quote)), quote);
  });
}

// The WebAssembly build, which scripts/build-wasm must have made.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { openLocal } from "../../clients/js/src/local.js";
import { ROOT, run, scratchFolder, shuttles, sleep, startServer, straight, until } from "../e2e/harness.js";
import { join, plain, play } from "../js/support.js";
import { launchBrowser } from "../viewer/browser.js";

const PACKAGE = path.join(ROOT, "clients/js");
const DEMO = fs.readFileSync(path.join(ROOT, "examples/demo.jsonl"), "utf8").split("\n")
  .filter((line) => line.startsWith("{")).map((line) => JSON.parse(line)).map(({ method, params }) => [method, params]);

async function open(t, options) {
  const client = await openLocal(options);
  t.after(() => client.close());
  return client;
}

for (const worker of [false, true]) {
  const where = worker ? "in a worker" : "on this thread";

  test(`${where}, a world runs as the server's does`, async (t) => {
    const clients = [await open(t, { worker, paused: true }), await join(t, await startServer(t))];
    const [local, remote] = await Promise.all(clients.map(async (client) => {
      const events = [];
      client.on("event", (event) => events.push(event));
      await client.call("subscribe", { every: 100, max_message: 2 ** 53 });
      await play(client, [...DEMO, ["step", { ticks: 4000 }]]);
      await assert.rejects(client.call("remove_track", { track: "Zoë 🚂" }), { reason: "not_found", message: /Zoë 🚂/ });
      return { events, state: plain(client.state), ...(await client.call("get_hash")) };
    }));
    assert.ok(local.events.some(({ type }) => type === "arrived"));
    assert.deepEqual(local, remote);
  });

  test(`${where}, a world keeps time and its cars move`, async (t) => {
    const client = await open(t, { worker, tickRate: 50 });
    await client.call("subscribe", { detail: "motion" });
    await play(client, shuttles(1));
    const [began, { tick: from }] = [performance.now(), await client.call("set_clock", { speed: 10 })];
    const start = client.trainPose("train0").cars[0].x;
    await until(() => client.trainPose("train0").cars[0].x > start + 20);
    const { tick } = await client.call("set_clock", { paused: true });
    assert.ok(tick > 250 && tick - from <= (performance.now() - began) / 2 + 1, `${tick - from} ticks`);
    await sleep(50);
    assert.equal((await client.call("hello")).tick, tick);
  });
}

test("a saved game of several pieces goes to a server and back", async (t) => {
  const [first, server, last] = [await open(t, { paused: true }), await join(t, await startServer(t)), await open(t, { paused: true })];
  const meta = { note: "x".repeat(3000) };
  const bulk = Array.from({ length: 400 }, (_, n) => ["lay_track", { ...straight(n + 5)[1], meta }]);
  await play(first, [...shuttles(3), ...bulk]);
  await last.call("subscribe");
  for (const [source, target] of [[first, server], [server, last]]) {
    await source.call("step", { ticks: 700 });
    const saved = await source.save();
    assert.ok(saved.length > 1 << 20);
    await target.load(saved);
    assert.deepEqual(await target.call("get_hash"), await source.call("get_hash"));
  }
  assert.equal(Object.keys(last.state.trains).length, 3);
  await assert.rejects(last.load(new TextEncoder().encode("a diary")), { reason: "invalid_params" });
});

test("a wrong option or a missing file is named", async () => {
  await assert.rejects(openLocal({ tickRate: 0 }), /tickRate/);
  await assert.rejects(openLocal({ wasm: "/no/such.wasm" }), /such\.wasm.*build-wasm/);
  const empty = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
  for (const worker of [false, true]) await assert.rejects(openLocal({ wasm: empty, worker }), /local world is lost/);
});

test("packed and installed elsewhere, the package runs its example", async (t) => {
  const cwd = scratchFolder(t);
  const succeed = async (program, ...args) => {
    const { status, stdout, stderr } = await run(program, args, { cwd });
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  };
  fs.writeFileSync(path.join(cwd, "package.json"), '{"type": "module"}');
  await succeed("npm", "pack", "--ignore-scripts", PACKAGE, path.join(ROOT, "node_modules/ws"));
  await succeed("npm", "install", "--offline", "--no-audit", "--no-fund", ...fs.readdirSync(cwd).filter((name) => name.endsWith(".tgz")));
  fs.copyFileSync(path.join(cwd, "node_modules/switchback-client/examples/local.js"), path.join(cwd, "local.js"));
  assert.equal(await succeed(process.execPath, "local.js"), "local arrived at end\n");
});

test("a page runs a world, with and without a worker, to the same hash as Node", async (t) => {
  const site = http.createServer(({ url }, response) => {
    const file = path.join(PACKAGE, url);
    if (!/^\/(src|wasm)\/[\w-]+\.\w+$/.test(url) || !fs.existsSync(file)) return response.end("<!doctype html>");
    response.setHeader("Content-Type", url.endsWith(".js") ? "text/javascript" : "application/wasm");
    response.end(fs.readFileSync(file));
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close());
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${site.address().port}/`);

  const script = [...DEMO, ["step", { ticks: 2000 }], ["get_hash"]];
  const expected = (await play(await open(t, { paused: true }), script)).at(-1);
  for (const worker of [false, true]) {
    const found = await page.evaluate(async ([commands, options]) => {
      const client = await (await import("/src/local.js")).openLocal(options);
      const results = await Promise.all(commands.map(([method, params]) => client.call(method, params)));
      await client.call("subscribe");
      await client.call("set_clock", { paused: false });
      await new Promise((resolve) => client.on("change", ([{ tick }]) => tick > 2003 && resolve()));
      client.close();
      return results.at(-1);
    }, [script, { worker, paused: true }]);
    assert.deepEqual(found, expected);
  }
});

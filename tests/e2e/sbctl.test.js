import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT, SBCTL, SECRET, makeCertificate, run, scratchFile, shuttles, startGuardedServer, startServer, straight, until } from "./harness.js";
import { sbctl, trackIds } from "./storage-kit.js";

const line = ([method, params], more = {}) => JSON.stringify({ method, params, ...more });
const many = (first, count) => Array.from({ length: count }, (_, n) => line(straight(first + n)));

test("the manual's script passes, on a paused world and on a running one", async (t) => {
  const [, input] = /```jsonl\n([^]*?)```/.exec(fs.readFileSync(path.join(ROOT, "docs/sbctl.md"), "utf8"));
  for (const paused of [true, false]) {
    const server = await startServer(t);
    await (await server.connect()).call("set_clock", { paused, speed: 200 });
    const { status, stdout, stderr } = await sbctl(server, "run", ["--print"], { input });
    assert.deepEqual([status, stderr], [0, ""]);
    assert.equal(JSON.parse(stdout.split("\n")[4]).type, "arrived");
  }
});

test("every transport carries a long script, and TLS checks the certificate", async (t) => {
  const [own, other] = [await makeCertificate(t), await makeCertificate(t)];
  const [plain, secure] = [await startServer(t), await startServer(t, ["--memory", ...own.flags])];
  const urls = [`tcp://${plain.address}`, `ws://${plain.address}/ws`, `tls://localhost:${secure.port}`, `wss://localhost:${secure.port}`];
  for (const [index, url] of urls.entries()) {
    const input = [line(straight(index)), ...Array(1199).fill(line(["get_hash"])), line(["rpc.discover"])].join("\n");
    const { status, stdout, stderr } = await run(SBCTL, ["run", "--print", "--connect", url, "--ca-file", own.cert], { input });
    assert.equal(status, 0, stderr);
    assert.equal(stdout.split("\n").length, 1202);
  }
  for (const [url, ca, cause] of [
    [urls[2], other.cert, /certificate is refused.*--ca-file/],
    [`tls://${secure.address}`, own.cert, /certificate is refused.*does not match/],
    [`tls://${plain.address}`, own.cert, /does the server use TLS/],
    [`tcp://${secure.address}`, own.cert, /TLS/],
    [`ws://${plain.address}/nowhere`, own.cert, /404/],
  ]) {
    const { status, stderr } = await run(SBCTL, ["call", "hello", "--connect", url, "--ca-file", ca]);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});

test("a script stays in the world that --world or its own hello chose", async (t) => {
  const server = await startServer(t);
  const client = await server.connect();
  await client.play([["create_world", { id: "east" }], ["create_world", { id: "west" }]]);
  const input = [
    line(straight(1)), line(["hello", { protocol: 1 }]), line(straight(2)),
    line(["hello", { world: "west" }]), line(["remove_stop", { stop: "none" }], { expect_error: "not_found" }), line(straight(3)),
    line(["hello"]), line(straight(4)),
  ].join("\n");
  const { status, stderr } = await sbctl(server, "run", ["--world", "east"], { input });
  assert.deepEqual([status, stderr], [0, ""]);
  assert.deepEqual((await client.call("list_worlds")).worlds.map(({ tracks }) => tracks), [0, 3, 1]);
  assert.equal(JSON.parse((await sbctl(server, "call", ["hello", "--world", "west"])).stdout).world, "west");
});

test("a failure names its line, and no later line is applied", async (t) => {
  for (const [bad, cause, kept] of [
    [line(straight(0)), /already_exists/, 3],
    [line(["lay_trak"]), /lay_track.*unknown_method/, 3],
    [line(["hello"], { expect: { tick: 1 } }), /tick is 0, expected 1/, 3],
    [line(["get_state"], { expect_error: "limit" }), /accepted/, 3],
    [line(straight(0), { expect_error: { reason: "limit" } }), /not the error.*already_exists/, 3],
    ['{"wait": {"type": "arrived"}, "within": 2}', /no such event in 2/, 3],
    ["{'method': 1}", /JSON/, 0],
  ]) {
    const server = await startServer(t);
    const expected = line(["remove_track", { track: "none" }], { expect_error: "not_found" });
    const text = ["\uFEFF# Saved by Notepad", "", expected, ...many(0, 3), bad, ...many(3, 200)].join("\r\n");
    const file = scratchFile(t, "script.jsonl", Buffer.from(text, "utf16le"));
    const { status, stderr } = await sbctl(server, "run", [file]);
    assert.equal(status, 1);
    assert.ok(stderr.startsWith(`${file}:7: `), stderr);
    assert.match(stderr, cause);
    assert.equal((await trackIds(await server.connect())).length, kept);
  }
});

test("a minted token and a world can come from the environment", async (t) => {
  const server = await startGuardedServer(t);
  await (await server.join({ role: "admin" })).call("create_world", { id: "north" });
  const secret = scratchFile(t, "secret", SECRET);
  const minted = await run(SBCTL, ["token", "--secret-file", secret, "--team", "red", "--world=north", "ada"]);
  const env = { SWITCHBACK_CONNECT: server.address, SWITCHBACK_TOKEN: minted.stdout.trim(), SWITCHBACK_WORLD: "north" };
  const laid = await run(SBCTL, ["call", "lay_track", JSON.stringify(straight(0)[1], null, 2)], { env });
  assert.equal(JSON.parse(laid.stdout).owner, "red");
  assert.match((await run(SBCTL, ["call", "get_state", "--world", "default"], { env })).stderr, /forbidden/);
  assert.match((await sbctl(server, "call", ["get_state"])).stderr, /unauthorized/);
});

test("help is the same from a server as without one, for every method", async (t) => {
  const server = await startServer(t);
  const { methods } = await (await server.connect()).call("rpc.discover");
  const list = await run(SBCTL, ["help"]);
  for (const { name } of methods) assert.match(list.stdout, new RegExp(`^${name} `, "m"));
  const page = await run(SBCTL, ["help", "lay_track"]);
  assert.match(page.stdout, /\n {2}pieces\? +list of /);
  assert.deepEqual(await sbctl(server, "help", ["lay_track"]), page);
  assert.equal((await run(SBCTL, ["help", "nothing"])).status, 1);
  assert.match((await run(SBCTL, ["help", "lay_trak"])).stderr, /did you mean "lay_track"/);
  assert.deepEqual(await run(SBCTL, ["help", "import"]), await run(SBCTL, ["import", "--help"]));
});

test("a mistake on the command line is named, with status 2", async () => {
  for (const [args, cause] of [
    [[], /Usage/],
    [["fly"], /"fly"/],
    [["improt"], /did you mean "import"/],
    [["--world", "east", "run"], /options go after/],
    [["import", "--world", "east", "map.osm"], /--world needs --connect/],
    [["run", "--conect", "x"], /no option --conect/],
    [["run", "--connect"], /needs URL/],
    [["call"], /too few/],
    [["call", "hello", "{"], /not JSON/],
    [["token", "ada", "--expires-in", "soon"], /number/],
    [["move"], /--to/],
  ]) {
    const { status, stderr } = await run(SBCTL, args);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
});

test("restore says what has happened to a file that is no export", async (t) => {
  const server = await startServer(t);
  for (const [content, cause] of [
    [gzipSync("a world"), /gunzip/],
    [Buffer.from("\uFEFFa world", "utf16le"), /saved as text/],
    [line(straight(0)), /sbctl run/],
    ["", /empty/],
  ]) {
    const { status, stderr } = await sbctl(server, "restore", [scratchFile(t, "saved", content)]);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});

test("watch prints plain text into a pipe, and says why it ends", async (t) => {
  const server = await startServer(t);
  const client = await server.connect();
  await client.play([...shuttles(2), ["add_train", { id: "\u202eevil", cars: [{ length: 9 }], stop: "east1" }]]);
  const once = await sbctl(server, "watch", ["--once"]);
  assert.match(once.stdout, /^0:00:00 +tick 0 \(paused\) +3 trains\nTRAIN.*\n/);
  assert.match(once.stdout, /^\\u202eevil +idle +0\.0 +track1 /m);
  await until(async () => (await server.metric("switchback_subscribers")) === 0);
  const watching = sbctl(server, "watch");
  await until(() => server.metric("switchback_subscribers"));
  await client.call("step", { ticks: 1500 });
  await server.stop();
  const { status, stdout, stderr } = await watching;
  assert.match(stdout, /^0:01:0\d +train0 arrived east0$/m);
  assert.ok(!stdout.includes("\u001b"));
  assert.equal(status, 1);
  assert.match(stderr, /stopping|shutting/);
});

// Starting, stopping, flags, logs and scripts.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import test from "node:test";
import { freePort, launchServer, run, scratchFile, scratchFolder, shuttles, sleep, startServer, straight, SWITCHBACK, until } from "./harness.js";

const asScript = (commands) => commands.map(([method, params]) => `${JSON.stringify({ method, params })}\n`).join("");
const serve = (...flags) => run(SWITCHBACK, ["--memory", "--listen", "127.0.0.1:0", ...flags]);

test("help and version exit 0, and a wrong flag is named", async () => {
  const help = await run(SWITCHBACK, ["--help"]);
  assert.deepEqual([help.status, /--listen HOST:PORT/.test(help.stdout)], [0, true]);
  assert.match((await run(SWITCHBACK, ["--version"])).stdout, /^switchback \d+\.\d+\.\d+/);
  const wrong = await run(SWITCHBACK, ["--lisen", "x"]);
  assert.deepEqual([wrong.status, wrong.stdout, /--lisen/.test(wrong.stderr)], [2, "", true]);
});

test("every flag in the help is in the manual", async () => {
  const manual = fs.readFileSync(new URL("../../docs/server.md", import.meta.url), "utf8");
  for (const flag of (await run(SWITCHBACK, ["--help"])).stdout.match(/(?<=^ {2})--[a-z-]+/gm)) {
    assert.ok(manual.includes(`\`${flag}`), flag);
  }
});

test("environment twins set flags", async (t) => {
  const env = { SWITCHBACK_MEMORY: "1", SWITCHBACK_PAUSED: "true", SWITCHBACK_TICK_RATE: "50" };
  const client = await (await startServer(t, [], { env })).connect();
  assert.equal((await client.call("hello")).tick_rate, 50);
  assert.deepEqual(await client.call("step", { ticks: 3 }), { tick: 3 });
});

test("a port that is taken gets a plain message", async (t) => {
  const { address } = await startServer(t);
  const { status, stdout, stderr } = await serve("--listen", address);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.ok(stderr.includes(`${address}: address already in use`), stderr);
});

test("it listens on IPv6", async (t) => {
  if (!fs.existsSync("/proc/net/if_inet6") || !fs.readFileSync("/proc/net/if_inet6", "utf8").includes("lo")) {
    return t.skip("this machine has no IPv6 loopback");
  }
  const server = await startServer(t, ["--memory", "--listen", "[::1]:0"]);
  assert.equal(server.host, "::1");
  assert.equal((await (await server.connectWebSocket()).call("hello")).role, "admin");
});

test("`switchback health` says whether a server answers", async (t) => {
  const server = await startServer(t);
  const check = () => run(SWITCHBACK, ["health"], { env: { SWITCHBACK_LISTEN: server.address } });
  assert.equal((await check()).status, 0);
  await server.stop();
  assert.equal((await check()).status, 1);
});

test("SIGTERM ends a long step, answers what is queued and tells every client", async (t) => {
  const server = await startServer(t);
  const [busy, page] = [await server.connect(), await server.connectWebSocket()];
  await busy.play(shuttles(200));
  const refusals = [busy.refused("unavailable", "step", { ticks: 1e7 }), busy.refused("unavailable", ...straight(999))];
  await until(async () => (await page.call("hello")).tick > 0);
  await Promise.all([server.stop(), ...refusals, busy.closed]);
  assert.equal(await page.closed, 1001);
  for (const { notices } of [busy, page]) {
    assert.deepEqual(notices.map(({ method, params }) => [method, params.reason]), [["closing", "shutdown"]]);
  }
});

test("while draining, it serves but is not ready", async (t) => {
  const server = await startServer(t, ["--memory", "--drain", "600"]);
  assert.equal((await server.request("/readyz")).status, 200);
  server.signal("SIGTERM");
  await until(async () => (await server.request("/readyz")).status === 503);
  assert.equal((await server.request("/healthz")).status, 200);
  await (await server.connect()).call(...straight(1));
});

test("while loading, it is healthy but not ready, and requests wait", async (t) => {
  const pipe = path.join(scratchFolder(t), "script");
  await run("mkfifo", [pipe]);
  const port = await freePort();
  const server = launchServer(t, ["--memory", "--listen", `127.0.0.1:${port}`, "--load", pipe]);
  Object.assign(server, { host: "127.0.0.1", port });
  await until(() => server.request("/healthz").then(({ status }) => status === 200, () => false));
  assert.deepEqual([(await server.request("/readyz")).status, server.stdout], [503, ""]);
  const state = (await server.connect()).call("get_state");
  fs.writeFileSync(pipe, asScript([straight(1)]));
  assert.deepEqual(Object.keys((await state).state.tracks), ["track1"]);
  assert.equal((await server.request("/readyz")).status, 200);
});

test("a script that subscribes loads, though nobody listens", async (t) => {
  const script = [["subscribe", {}], straight(1)].map(([method, params]) => JSON.stringify({ method, params }));
  const server = await startServer(t, ["--memory", "--load", scratchFile(t, "script.jsonl", script.join("\n"))]);
  assert.deepEqual(Object.keys((await (await server.connect()).call("get_state")).state.tracks), ["track1"]);
});

test("a script loads however an editor saved it", async (t) => {
  const text = `# Grüße\n\n${asScript([straight(1), straight(2)])}`;
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  for (const bytes of [text.trimEnd(), windows, Buffer.from(windows, "utf16le")]) {
    const server = await startServer(t, ["--memory", "--load", scratchFile(t, "script.jsonl", bytes)]);
    const { state } = await (await server.connect()).call("get_state");
    assert.deepEqual(Object.keys(state.tracks), ["track1", "track2"]);
  }
});

test("a script runs at tick 0, even while the clock is not paused", async (t) => {
  const script = scratchFile(t, "script.jsonl", asScript([
    ["set_clock", { speed: 1000 }], ...Array(2000).fill(["get_hash", {}]), ["set_clock", { paused: true }],
  ]));
  const client = await (await startServer(t, ["--memory", "--load", script])).connect();
  assert.equal((await client.call("hello")).tick, 0);
});

test("it runs with stdin and stderr closed", async (t) => {
  const server = await startServer(t, ["--memory"], { wrap: ["sh", "-c", 'exec "$0" "$@" <&- 2>&-'] });
  assert.equal((await server.request("/healthz")).status, 200);
});

test("a script that fails stops the server, with its line", async (t) => {
  const good = asScript([straight(1)]);
  for (const [last, cause] of [[good, /track1/], ["{nonsense", /JSON/], ['{"wait":{"type":"arrived"}}', /sbctl/]]) {
    const { status, stdout, stderr } = await serve("--load", scratchFile(t, "bad.jsonl", `${good}\n${last}`));
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /bad\.jsonl:3: /);
    assert.match(stderr, cause);
  }
  assert.match((await serve("--load", "no-such-script")).stderr, /no-such-script: No such file/);
});

test("the demo has trains that arrive and reverse", async (t) => {
  const client = await (await startServer(t, ["--memory", "--paused", "--demo"])).connect();
  await client.play([["subscribe", { detail: "events" }], ["step", { ticks: 12_000 }]]);
  const types = new Set(client.events.map(({ type }) => type));
  assert.ok(types.has("arrived") && types.has("reversed"), [...types].join());
});

test("a client's text stays text in both kinds of log", async (t) => {
  const id = 'a"b\\ \u2028é';
  const server = await startServer(t, ["--memory", "--log-format", "json", "--log-level", "debug"]);
  await (await server.connect()).call("create_world", { id });
  await server.stop();
  const entries = server.log.trimEnd().split("\n").map((line) => JSON.parse(line));
  assert.ok(entries.some(({ level, message }) => level === "info" && message.includes(id)));
  assert.ok(entries.some(({ level }) => level === "debug") && entries.every(({ time }) => Date.parse(time) > 0));

  const { stderr } = await serve("--load", "a\nb\u001b[2J", "--log-level", "error");
  assert.match(stderr, /^\S+ error cannot read a\\x0ab\\x1b\[2J: .*\n$/);
});

test("it reports to an Agones sidecar that starts late", async (t) => {
  const port = await freePort();
  const server = await startServer(t, ["--memory"], { env: { AGONES_SDK_HTTP_PORT: String(port) } });
  await until(() => server.log.includes("cannot report to Agones"));
  const reports = [];
  const sidecar = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    reports.push(`${request.method} ${request.url} ${request.headers["content-type"]} ${body}`);
    response.end("{}");
  });
  sidecar.listen(port, "127.0.0.1");
  t.after(() => sidecar.close());
  const count = (route) => reports.filter((each) => each === `POST ${route} application/json {}`).length;
  await until(() => count("/health") >= 2);
  assert.deepEqual([count("/ready"), count("/shutdown")], [1, 0]);
  await server.stop();
  assert.deepEqual([count("/ready"), count("/shutdown")], [1, 1]);
});

test("a second SIGTERM does not cut short the report of a shutdown", async (t) => {
  let reported = false;
  const sidecar = http.createServer(async (request, response) => {
    if (request.url === "/shutdown") {
      server.signal("SIGTERM");
      await sleep(100);
      reported = true;
    }
    response.end("{}");
  });
  await once(sidecar.listen(0, "127.0.0.1"), "listening");
  t.after(() => sidecar.close());
  const server = await startServer(t, ["--memory"], { env: { AGONES_SDK_HTTP_PORT: String(sidecar.address().port) } });
  await server.stop();
  assert.ok(reported);
});

test("--load plays a script that was saved as one indented array, with a comment", async (t) => {
  const commands = shuttles(1).map(([method, params]) => ({ method, params }));
  const script = scratchFile(t, "map.json", `// one train\r\n${JSON.stringify(commands, null, 2).replaceAll("\n", "\r\n")}`);
  const server = await startServer(t, ["--memory", "--paused", "--load", script]);
  assert.deepEqual(Object.keys((await (await server.connect()).call("get_state")).state.trains), ["train0"]);
});

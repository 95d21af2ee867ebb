// JSON lines, WebSocket and HTTP on one port.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { ROOT, run, scratchFile, shuttles, sleep, startServer, straight, until } from "./harness.js";

const JSON_TYPE = { "Content-Type": "application/json" };
const HELLO = '{"id":1,"method":"hello"}';
const post = (server, body, target = "/rpc", headers = JSON_TYPE) => server.request(target, { method: "POST", headers, body });
const statuses = (text) => [...text.matchAll(/^HTTP\/1\.1 (\d+)/gm)].map(([, status]) => Number(status));

/** Sends the text, shuts the sending side, and returns all that comes back. */
async function exchange(server, text) {
  const socket = await server.socket();
  await once(socket.end(text), "close");
  return socket.received;
}

test("lines may have a byte order mark, CR, blanks and no last newline", async (t) => {
  const text = await exchange(await startServer(t), `\ufeff ${HELLO}\r\n\r\n \n{"id":2,"method":"hello"}`);
  assert.deepEqual(text.trimEnd().split("\n").map((line) => JSON.parse(line).id), [1, 2]);
});

test("a first line that is not JSON is a parse error, and the connection lives", async (t) => {
  const server = await startServer(t);
  for (const line of ["hello", "GET", "NOT JSON", "\u0000\u00ff", "{"]) {
    const client = await server.connect();
    client.write(line);
    assert.equal((await client.reply()).error.code, -32700, line);
    await client.call("hello");
  }
});

test("every transport takes its input a byte at a time", async (t) => {
  const server = await startServer(t);
  const upgrade = "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: WebSocket\r\nConnection: Upgrade\r\n" +
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n";
  const frame = `\x81${String.fromCharCode(0x80 + HELLO.length)}\0\0\0\0${HELLO}`;
  const chunked = "POST /rpc HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n" +
    `Transfer-Encoding: chunked\r\n\r\n${HELLO.length.toString(16)}\r\n${HELLO}\r\n0\r\n\r\n`;
  await Promise.all([`${HELLO}\n`, upgrade + frame, chunked].map(async (text) => {
    const socket = await server.socket();
    for (const byte of text) {
      socket.write(byte, "latin1");
      await sleep(1);
    }
    await until(() => socket.received.includes('"role":"admin"'), text);
  }));
});

test("a half-closed socket gets all its replies, in order, after a long step", async (t) => {
  const script = [...shuttles(3), ["step", { ticks: 20_000 }], ...Array(5000).fill(["hello", {}])];
  const text = await exchange(await startServer(t), script.map(([method, params], id) => JSON.stringify({ id, method, params })).join("\n"));
  const replies = text.trimEnd().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(replies.map(({ id }) => id), [...script.keys()]);
  assert.equal(replies.at(-1).result.tick, 20_000);
});

test("a batch may hold hello, step and notifications", async (t) => {
  const client = await (await startServer(t)).connectWebSocket();
  client.write(JSON.stringify([
    { method: "create_world", params: { id: "other" } },
    { id: 1, method: "hello", params: { world: "other" } },
    { id: 2, method: "step", params: { ticks: 7 } },
    { id: 3, method: "no_such_method" },
  ]));
  const [hello, step, unknown] = await client.reply();
  assert.deepEqual([hello.result.world, step.result.tick, unknown.error.code], ["other", 7, -32601]);
  client.write('[{"method":"step","params":{"ticks":1}}]');
  assert.equal((await client.call("hello", { world: "other" })).tick, 8);
});

test("halt_on_error refuses all that follows a refusal, until hello", async (t) => {
  const client = await (await startServer(t)).connect();
  await client.play([["hello", { halt_on_error: true }], straight(1)]);
  await Promise.all([client.refused("already_exists", ...straight(1)), client.refused("unavailable", ...straight(2))]);
  await client.play([["hello", {}], straight(2)]);
});

test("a WebSocket takes binary and fragmented messages, and answers pings", async (t) => {
  const client = await (await startServer(t)).connectWebSocket();
  const received = once(client.socket, "message");
  client.socket.send(Buffer.from(HELLO));
  assert.deepEqual([(await received)[1], (await client.reply()).id], [false, 1]);
  client.socket.send(HELLO.slice(0, 9), { fin: false });
  client.socket.ping("still there?");
  client.socket.send(HELLO.slice(9));
  assert.equal(String((await once(client.socket, "pong"))[0]), "still there?");
  assert.equal((await client.reply()).result.protocol, 1);
  client.write("");
  assert.equal((await client.reply()).error.code, -32700);
  client.socket.send(Buffer.from([0xff]), { binary: false });
  assert.equal(await client.closed, 1007);
});

test("commands sent just before a close are applied", async (t) => {
  const server = await startServer(t);
  const [page, watcher] = [await server.connectWebSocket(), await server.connect()];
  for (let n = 0; n < 2000; n++) page.write(JSON.stringify({ method: "lay_track", params: straight(n)[1] }));
  page.socket.close(1000);
  assert.equal(await page.closed, 1000);
  await until(async () => (await watcher.call("list_worlds")).worlds[0].tracks === 2000);
});

test("POST /rpc runs requests, batches and notifications in the world that it names", async (t) => {
  const server = await startServer(t);
  const created = await post(server, '{"method":"create_world","params":{"id":"é 1"}}');
  assert.deepEqual([created.status, created.text], [204, ""]);
  const batch = await post(server, `\ufeff[${HELLO},\n${HELLO}]`, "/rpc?x=1&world=%C3%A9+1");
  assert.deepEqual(JSON.parse(batch.text).map(({ result }) => result.world), ["é 1", "é 1"]);
  const reasonOf = async (...request) => JSON.parse((await post(server, ...request)).text).error.data.reason;
  assert.equal(await reasonOf('{"id":1,"method":"get_state"}', "/rpc?world=nowhere"), "not_found");
  assert.equal(await reasonOf(HELLO, "/rpc?world=%zz"), "invalid_params");
  assert.equal(await reasonOf(""), "parse_error");
  assert.ok(await reasonOf('{"id":1,"method":"subscribe"}'));
});

test("HTTP requests may be pipelined on one connection", async (t) => {
  const rpc = `POST /rpc HTTP/1.1\r\nHost: localhost\r\nContent-Type: Application/JSON; charset=utf-8\r\nContent-Length: ${HELLO.length}\r\n\r\n${HELLO}`;
  const get = (method, target) => `${method} ${target} HTTP/1.1\r\nHost: localhost\r\n\r\n`;
  const text = await exchange(await startServer(t), `${rpc}\r\n${get("GET", "/nothing")}${get("HEAD", "/metrics")}${rpc}${get("GET", "/rpc")}`);
  assert.deepEqual(statuses(text), [200, 404, 200, 200, 405]);
  assert.doesNotMatch(text, /# TYPE/);
});

test("curl can post a large body, with Expect: 100-continue", async (t) => {
  const server = await startServer(t);
  const body = scratchFile(t, "body", HELLO.padEnd(2_000_000));
  const headers = ["-H", "Content-Type: application/json", "-H", "Expect: 100-continue"];
  const { stdout } = await run("curl", ["-si", "--noproxy", "*", ...headers, "--data-binary", `@${body}`, `http://${server.address}/rpc`]);
  assert.deepEqual(statuses(stdout), [100, 200]);
});

test("a bad HTTP request gets the status that names its fault", async (t) => {
  const server = await startServer(t);
  const rpc = "POST /rpc HTTP/1.1\r\nHost: localhost\r\n";
  for (const [status, head] of [
    [400, "GET /healthz HTTP/1.1\r\n"],
    [400, `${rpc}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n`],
    [413, `${rpc}Content-Type: application/json\r\nExpect: 100-continue\r\nContent-Length: 99999999999999999999\r\n`],
    [415, `${rpc}Content-Type: text/plain\r\n`],
    [415, rpc],
    [426, "GET /ws HTTP/1.1\r\nHost: localhost\r\n"],
    [431, `GET /${"x".repeat(20_000)} HTTP/1.1\r\n`],
    [404, "GET /../examples/demo.jsonl HTTP/1.1\r\nHost: localhost\r\n"],
    [505, "PRI * HTTP/2.0\r\n"],
  ]) {
    assert.deepEqual(statuses(await exchange(server, `${head}\r\n`)), [status], head.slice(0, 100));
  }
});

test("the body of a refused request is never run", async (t) => {
  const server = await startServer(t);
  const body = '{"method":"step","params":{"ticks":1}}';
  const request = (headers, content) => `POST /rpc HTTP/1.1\r\nHost: localhost\r\n${headers}\r\nContent-Length: ${content.length}\r\n\r\n${content}`;
  const hidden = request("Content-Type: application/json", body);
  assert.deepEqual(statuses(await exchange(server, request("Origin: https://elsewhere.example", hidden))), [403]);
  assert.equal((await (await server.connect()).call("hello")).tick, 0);
});

test("only welcome pages and loopback names get in", async (t) => {
  const server = await startServer(t, ["--memory", "--allow-origin", "https://Game.example/"]);
  for (const [status, headers] of [
    [200, { Origin: "https://game.example" }],
    [200, { Origin: "http://localhost:5173" }],
    [403, { Origin: "http://game.example" }],
    [403, { Origin: "http://localhost.elsewhere.example" }],
    [403, { Origin: "null" }],
    [403, { Host: "elsewhere.example" }],
    [403, { Host: "elsewhere.example", Origin: "http://elsewhere.example" }],
  ]) {
    const response = await post(server, HELLO, "/rpc", { ...JSON_TYPE, ...headers });
    assert.equal(response.status, status, JSON.stringify(headers));
    assert.equal(response.headers["access-control-allow-origin"], status === 200 ? headers.Origin : undefined);
  }
  await assert.rejects(server.connectWebSocket({ origin: "https://elsewhere.example" }), /403/);
  const preflight = await server.request("/rpc", { method: "OPTIONS", headers: { Origin: "https://game.example" } });
  assert.deepEqual([preflight.status, preflight.headers["access-control-allow-headers"]], [204, "Authorization, Content-Type"]);
});

test("the viewer is served whole, under a strict policy", async (t) => {
  const server = await startServer(t);
  const page = await server.request("/");
  assert.equal(page.text, fs.readFileSync(path.join(ROOT, "clients/viewer/index.html"), "utf8"));
  assert.match(page.headers["content-type"], /^text\/html/);
  assert.match(page.headers["content-security-policy"], /^default-src 'none'/);
  assert.doesNotMatch(page.headers["content-security-policy"], /unsafe|\*/);
  assert.match((await server.request("/js/src/index.js")).headers["content-type"], /^text\/javascript/);
});

test("the metrics pass promtool, and count what happened", async (t) => {
  const server = await startServer(t);
  const client = await server.connectWebSocket();
  await client.play([...shuttles(2), ["step", { ticks: 40 }]]);
  await client.refused("not_found", "remove_train", { train: "none" });
  const checked = await run("promtool", ["check", "metrics"], { input: (await server.request("/metrics")).text });
  assert.equal(checked.status, 0, checked.stderr);
  for (const [series, value] of Object.entries({
    'trains{status="running"}': 2,
    'commands_total{result="ok"}': 11,
    'commands_total{result="not_found"}': 1,
    'clients{transport="websocket"}': 1,
    'tick_seconds_bucket{le="+Inf"}': 40,
  })) {
    assert.equal(await server.metric(`switchback_${series}`), value, series);
  }
});

test("a close frame's reason may be any text, however it arrives", async (t) => {
  const server = await startServer(t);
  const upgrade = "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n" +
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
  const answerTo = async (reason, size) => {
    const socket = await server.socket();
    socket.write(upgrade);
    const frames = Buffer.from([0x8a, 0x81, 0, 0, 0, 0, 1, 0x88, 0x82 + reason.length, 0, 0, 0, 0, 0x03, 0xe8, ...reason]);
    for (let at = 0; at < frames.length; at += size, await sleep(1)) socket.write(frames.subarray(at, at + size));
    const [, code] = await until(() => /\r\n\r\n\x88.(..)/s.exec(socket.received));
    return Buffer.from(code, "latin1").readUint16BE();
  };
  for (const size of [1, 3, 1000]) {
    assert.equal(await answerTo(Buffer.from("до свидания"), size), 1000);
    assert.equal(await answerTo(Buffer.from("d\xe9j\xe0 vu", "latin1"), size), 1007);
  }
  const { status, headers } = await server.request("/ws");
  assert.deepEqual([status, headers.upgrade], [426, "websocket"]);
  assert.match(headers.connection, /Upgrade/);
});

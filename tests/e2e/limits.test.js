// The server's limits, each just under and just over.
import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import { makeCertificate, shuttles, sleep, startGuardedServer, startServer, straight, token, until } from "./harness.js";

const KIB = 1024;
const MIB = 1024 * KIB;
const helloOfSize = (bytes) => '{"id":0,"method":"hello"}'.padEnd(bytes);
const tracks = (count) => Array.from({ length: count }, (_, n) => straight(n));
const heavyTracks = (count) => tracks(count).map(([method, params]) => [method, { ...params, meta: { text: "x".repeat(4000) } }]);

async function outcome(client, message) {
  client.write(message);
  const { error } = await client.reply();
  return error?.data.reason ?? "ok";
}

test("a message may be 16 MiB, on every transport", async (t) => {
  const server = await startServer(t);
  const [lines, page] = [await server.connect(), await server.connectWebSocket()];
  const [most, over] = [helloOfSize(16 * MIB), helloOfSize(16 * MIB + 1)];
  assert.deepEqual([await outcome(lines, most), await outcome(lines, over), await outcome(page, most)], ["ok", "limit", "ok"]);
  await lines.call("hello");
  page.write(over);
  assert.equal(await page.closed, 1009);
  const post = (body) => server.request("/rpc", { method: "POST", headers: { "Content-Type": "application/json" }, body });
  assert.deepEqual([(await post(most)).status, (await post(over)).status], [200, 413]);
});

test("a message may be 64 KiB before a token, and larger straight after one", async (t) => {
  const server = await startGuardedServer(t);
  const [lines, page] = [await server.connect(), await server.connectWebSocket()];
  assert.equal(await outcome(lines, helloOfSize(64 * KIB)), "unauthorized");
  assert.equal(await outcome(lines, helloOfSize(64 * KIB + 1)), "limit");
  assert.equal(await outcome(page, helloOfSize(64 * KIB)), "unauthorized");
  page.write(helloOfSize(64 * KIB + 1));
  assert.equal(await page.closed, 1009);
  for (const client of [await server.connect(), await server.connectWebSocket()]) {
    const [, large] = await Promise.all([client.call("hello", { token: token() }), outcome(client, helloOfSize(2 * MIB))]);
    assert.equal(large, "ok");
  }
});

test("a client with no token gets 100 requests and 1 MiB", async (t) => {
  const server = await startGuardedServer(t);
  const [lucky, unlucky, noisy] = [await server.connect(), await server.connect(), await server.connect()];
  const fail = (client, count) => Promise.all(Array.from({ length: count }, () => client.refused("unauthorized", "get_state")));
  await Promise.all([fail(lucky, 99), fail(unlucky, 100)]);
  lucky.write("\n".repeat(MIB - 16 * KIB));
  await lucky.call("hello", { token: token() });
  noisy.write("\n".repeat(MIB));
  await Promise.all([unlucky.closed, noisy.closed]);
  for (const { notices } of [unlucky, noisy]) assert.equal(notices[0].params.reason, "unauthorized");
});

test("an HTTP head may be 16 KiB", async (t) => {
  const server = await startServer(t);
  for (const [bytes, status] of [[16 * KIB, "200"], [16 * KIB + 1, "431"]]) {
    const socket = await server.socket();
    await once(socket.end(`${"GET /healthz HTTP/1.0\r\nPadding: ".padEnd(bytes - 4, "x")}\r\n\r\n`), "close");
    assert.equal(socket.received.split(" ")[1], status);
  }
});

test("a handshake that does not finish is closed, and an idle client is not", async (t) => {
  const quick = ["--handshake-timeout", "1"];
  const [guarded, open] = [await startGuardedServer(t, quick), await startServer(t, ["--memory", ...quick])];
  const { flags, ca } = await makeCertificate(t);
  const secure = await startServer(t, ["--memory", ...quick, ...flags]);
  const idle = [await guarded.join({}), await open.connect(), await secure.connect({ ca })];
  const [silent, page, head, hello] = [await guarded.connect(), await guarded.connectWebSocket(), await open.socket(), await secure.socket()];
  head.write("GET /healthz HTTP/1.1\r\nHo");
  hello.write("\x16\x03\x01");
  await Promise.all([silent.closed, page.closed, until(() => head.closed && hello.closed)]);
  assert.match(head.received, /^HTTP\/1\.1 408/);
  for (const client of idle) await client.call("hello");
});

test("past the limit on connections, clients are told and probes still answered", async (t) => {
  const server = await startServer(t, ["--memory", "--max-connections", "3"]);
  const clients = [await server.connect(), await server.connect(), await server.connect()];
  for (const client of clients) await client.call("hello");
  assert.equal(await outcome(await server.connect(), helloOfSize(0)), "limit");
  await assert.rejects(server.connectWebSocket(), /503/);
  assert.equal((await server.request("/healthz")).status, 200);
  clients[0].socket.destroy();
  await until(async () => (await outcome(await server.connect(), helloOfSize(0))) === "ok");
});

test("clients with no token cannot keep a player out", async (t) => {
  const server = await startGuardedServer(t, ["--max-connections", "3"]);
  const first = await server.join({});
  for (let n = 0; n < 30; n++) await server.socket();
  await (await server.join({})).call("hello");
  await first.call("hello");
});

test("running out of descriptors is survived", async (t) => {
  const server = await startServer(t, ["--memory"], { wrap: ["prlimit", "--nofile=64"] });
  const first = await server.connect();
  await first.call("hello");
  const crowd = await Promise.all(Array.from({ length: 150 }, () => server.socket()));
  await until(() => server.log.includes("turning clients away"));
  await first.call(...straight(1));
  crowd.forEach((socket) => socket.destroy());
  await until(() => server.request("/metrics").then(({ status }) => status === 200, () => false));
});

test("reading pauses at 1,024 requests in flight, and goes on as they are answered", async (t) => {
  const server = await startServer(t);
  const [admin, page] = [await server.connect(), await server.connectWebSocket()];
  await page.play([["create_world", { id: "w" }], ["hello", { world: "w" }], ...shuttles(200)]);
  const order = [];
  const step = page.refused("unavailable", "step", { ticks: 1e7 });
  const queued = Array.from({ length: 1022 }, () => page.call("list_worlds"));
  page.socket.ping();
  await once(page.socket, "pong");

  page.socket.once("message", () => order.push("reply")).once("pong", () => order.push("pong"));
  queued.push(page.call("list_worlds"));
  page.socket.ping();
  queued.push(page.call("list_worlds"));
  for (let n = 0; n < 20; n++) await admin.call("hello");
  await admin.call("remove_world", { world: "w" });
  await Promise.all([step, ...queued]);
  assert.deepEqual(order, ["reply", "pong"]);
});

test("there may be 1,000 worlds", async (t) => {
  const client = await (await startServer(t)).connect();
  const made = await client.play(Array(999).fill(["create_world", {}]));
  await client.refused("limit", "create_world", {});
  await client.play([["remove_world", { world: made[0].id }], ["create_world", {}], ["hello", { world: made[998].id }]]);
});

test("a slow reader is thinned, misses no event, and catches up", async (t) => {
  const server = await startServer(t);
  const [stepper, slow] = [await server.connect(), await server.connect()];
  await stepper.play([...shuttles(10, { cars: 100, length: 100 }), ["subscribe", { detail: "events" }]]);
  await slow.call("subscribe");
  slow.socket.pause();
  const { tick } = await stepper.call("step", { ticks: 3000 });
  assert.ok((await server.metric("switchback_deltas_put_off_total")) > 0);
  slow.socket.resume();
  await until(() => slow.deltaTicks.at(-1) === tick);
  assert.ok(slow.deltaTicks.length < 1500 && slow.events.length > 20);
  assert.deepEqual(slow.events, stepper.events);
  assert.deepEqual(slow.mirror.trains, (await stepper.call("get_state")).state.trains);
});

test("a reader that would miss events is told so and closed", async (t) => {
  const server = await startServer(t, ["--memory", "--paused", "--tick-rate", "1"]);
  const [stepper, slow] = [await server.connect(), await server.connect()];
  await stepper.play(shuttles(50, { cars: 1, length: 21 }));
  await slow.call("subscribe");
  slow.socket.pause();
  await until(async () => (await stepper.call("step", { ticks: 2000 })) && server.log.includes("too far behind"));
  slow.socket.resume();
  await slow.closed;
  assert.equal(slow.notices[0].params.reason, "too_slow");
  assert.equal(slow.events.at(-1).seq - slow.events[0].seq + 1, slow.events.length);
});

test("one reply may pass 64 MiB, but a batch stops growing there", async (t) => {
  const client = await (await startServer(t)).connect();
  await client.play(heavyTracks(500));
  const batch = [...Array(40).fill({ id: 0, method: "get_state" }), { id: 0, method: "step", params: { ticks: 1 } }];
  client.write(JSON.stringify(batch));
  const replies = await client.reply();
  const answered = replies.findIndex(({ error }) => error);
  const each = JSON.stringify(replies[0]).length + 1;
  assert.ok((answered - 1) * each <= 64 * MIB && answered * each > 64 * MIB, `${answered} of ${each} bytes`);
  assert.equal(replies.at(-1).error.data.reason, "limit");
  assert.equal((await client.call("hello")).tick, 0);
});

test("replies that are not read wait within bounds, and none is lost", async (t) => {
  const server = await startServer(t);
  const client = await server.connect();
  await client.play(heavyTracks(500));
  client.socket.pause();
  const replies = Promise.all(Array.from({ length: 50 }, () => client.call("get_state").then(({ tick }) => tick)));
  await until(async () => (await server.metric("switchback_buffered_bytes")) > 30 * MIB);
  await sleep(300);
  assert.ok((await server.metric("switchback_buffered_bytes")) < 64 * MIB);
  client.socket.resume();
  assert.equal((await replies).length, 50);
});

test("a client that takes no output, or answers no ping, is closed", async (t) => {
  const server = await startServer(t, ["--memory", "--stall-timeout", "1"]);
  const [stalled, dead, alive] = [await server.connect(), await server.connectWebSocket({ autoPong: false }), await server.connectWebSocket()];
  await alive.play(tracks(200));
  stalled.socket.pause();
  stalled.write(Array(300).fill('{"id":1,"method":"get_state"}').join("\n"));
  await Promise.all([dead.closed, until(() => server.log.includes("stopped taking its output"))]);
  await alive.call("hello");
});

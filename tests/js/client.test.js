import assert from "node:assert/strict";
import { test } from "node:test";
import WebSocket from "ws";
import { safeDestination, socketUrl } from "../../clients/js/src/address.js";
import { connect, SwitchbackError } from "../../clients/js/src/index.js";
import {
  run,
  SBCTL,
  scratchFolder,
  shuttles,
  sleep,
  startGuardedServer,
  startServer,
  straight,
  token,
  until,
} from "../e2e/harness.js";
import { join, plain, play } from "./support.js";

/** Sockets that a test can cut, hold off and listen in on. */
function faultyLine() {
  const line = { sent: [], attempts: [], isDown: false };
  line.openSocket = (url) => {
    line.attempts.push(performance.now());
    if (line.isDown) throw new Error("the line is down");
    const socket = (line.socket = new WebSocket(url));
    const send = socket.send.bind(socket);
    socket.send = (text) => {
      line.sent.push(JSON.parse(text).method);
      send(text);
    };
    return socket;
  };
  line.cut = () => {
    line.isDown = true;
    line.socket.terminate();
  };
  return line;
}

const reaches = (client, status) => until(() => client.status === status);

test("a refusal carries its reason, path and data", async (t) => {
  const client = await join(t, await startServer(t));
  const pieces = [{ length: 10 }, { radius: -1, angle: 5 }];
  const error = await client
    .call("lay_track", { from: { x: 0, y: 0, heading: 0 }, pieces })
    .catch((refusal) => refusal);
  assert.ok(error instanceof SwitchbackError);
  assert.deepEqual([error.reason, error.path, error.code], ["invalid_params", "pieces[1].radius", -32602]);
  await play(client, shuttles(1));
  await assert.rejects(client.call("remove_track", { track: "track0" }), ({ data }) => data.train === "train0");
});

test("a request that the server cannot read is refused rather than left waiting", async (t) => {
  const client = await join(t, await startServer(t));
  await assert.rejects(client.call("remove_track", { track: "\ud800" }), SwitchbackError);
  assert.equal((await client.call("get_state")).tick, 0);
});

test("the mirror equals the state at every change, whatever things are called", async (t) => {
  const client = await join(t, await startServer(t));
  const sizes = [];
  client.on("change", () => sizes.push(Object.keys(client.state.tracks).length));
  await play(client, shuttles(3));
  await client.call("subscribe", { max_message: 1 });
  assert.deepEqual(sizes, [3], "a delta in many parts is one change");

  const meta = JSON.parse('{"constructor": {"prototype": {"tainted": 1}}, "__proto__": {"tainted": 2}}');
  const script = [
    ["lay_track", { ...straight(7)[1], id: "constructor", meta }],
    ["add_stop", { id: "hasOwnProperty", track: "constructor", at: 50 }],
    ["step", { ticks: 50 }],
    ["remove_train", { train: "train1" }],
    ["remove_track", { track: "constructor" }],
  ];
  for (const [method, params] of script) {
    await client.call(method, params);
    assert.deepEqual(plain(client.state), (await client.call("get_state")).state);
  }
  assert.equal({}.tainted, undefined);
  assert.equal(client.state.tracks.constructor, undefined);
  assert.equal(client.trainPose("toString"), undefined);
});

test("after an outage the mirror catches up, and every event comes once", async (t) => {
  const server = await startServer(t);
  const line = faultyLine();
  const [client, other] = [await join(t, server, line), await join(t, server)];
  await other.call("subscribe", { detail: "events" });
  await client.call("subscribe");
  await play(client, [...shuttles(2, { length: 100 }), ["step", { ticks: 500 }]]);
  const before = client.log.events.length;

  line.cut();
  await play(other, [
    ["remove_train", { train: "train1" }],
    ["step", { ticks: 1000 }],
  ]);
  line.isDown = false;
  await until(() => client.log.statuses.includes("online"));
  assert.ok(before > 0 && client.log.events.length > before);
  assert.deepEqual(client.log.events, other.log.events);
  assert.deepEqual(plain(client.state), (await client.call("get_state")).state);
  assert.equal(client.log.missed, 0);
});

test("a command is never sent twice, nor kept for later", async (t) => {
  const line = faultyLine();
  const client = await join(t, await startServer(t), line);
  const inFlight = client.call(...straight(0));
  line.socket.removeAllListeners("message");
  line.cut();
  await assert.rejects(inFlight, { reason: "disconnected" });
  await assert.rejects(client.call(...straight(1)), { reason: "offline" });
  line.isDown = false;
  await reaches(client, "online");
  assert.deepEqual(line.sent, ["hello", "lay_track", "hello"]);
});

test("waits between attempts double, and closing ends them", async (t) => {
  const line = faultyLine();
  const client = await join(t, await startServer(t), { ...line, minBackoff: 20, maxBackoff: 1000 });
  line.cut();
  await until(() => line.attempts.length >= 6);
  client.close();
  const made = line.attempts.length;
  for (let i = 2; i < 6; i++) assert.ok(line.attempts[i] - line.attempts[i - 1] >= 10 * 2 ** (i - 1) - 2);
  line.isDown = false;
  await sleep(700);
  assert.deepEqual([client.status, line.attempts.length], ["closed", made]);
});

test("a server that falls silent counts as gone", async (t) => {
  const server = await startServer(t);
  const client = await join(t, server, { timeout: 1000 });
  server.signal("SIGSTOP");
  const outcome = await client.call("get_hash").catch((error) => error);
  server.signal("SIGCONT");
  assert.equal(outcome.reason, "disconnected");
  await reaches(client, "online");
});

test("a server that has forgotten the world's past is reported as missed events", async (t) => {
  const server = await startServer(t);
  const client = await join(t, server);
  await play(client, [["subscribe"], ...shuttles(1, { length: 100 }), ["step", { ticks: 500 }]]);
  await server.stop();
  await startServer(t, ["--memory", "--paused", "--listen", server.address]);
  await until(() => client.log.missed === 1);
  assert.deepEqual(Object.keys(client.state.trains), []);
  assert.equal(client.tick, 0);
});

test("a token is renewed before it expires, even if one attempt fails", async (t) => {
  const expiries = [];
  const nextToken = async () => {
    expiries.push(Date.now() + (expiries.length === 0 ? 4000 : 600_000));
    if (expiries.length === 2) throw new Error("the login service is down");
    return token({ exp: expiries.at(-1) / 1000 });
  };
  const client = await join(t, await startGuardedServer(t), { token: nextToken });
  await sleep(expiries[0] + 1200 - Date.now());
  await client.call(...straight(0));
  assert.deepEqual([expiries.length, client.log.statuses], [3, []]);
});

test("a hello that names no world keeps the client in its own, or the one it is bound for", async (t) => {
  const client = await join(t, await startServer(t));
  await client.call("create_world", { id: "alps" });
  const [, following] = await Promise.all([client.call("hello", { world: "alps" }), client.call("hello")]);
  await assert.rejects(client.call("hello", { world: "nowhere" }), { reason: "not_found" });
  assert.deepEqual([following.world, (await client.call("hello")).world], ["alps", "alps"]);
});

test("what trying again cannot mend closes the client, with the reason", async (t) => {
  const server = await startGuardedServer(t);
  const url = `ws://${server.address}`;
  await assert.rejects(connect(url), { reason: "unauthorized" });
  await assert.rejects(connect(url, { token: token(), world: "nowhere" }), { reason: "not_found" });

  const admin = await join(t, server, { token: token({ role: "admin" }) });
  await admin.call("create_world", { id: "alps" });
  const guest = await join(t, server, { token: token(), world: "alps" });
  await guest.call("subscribe");
  await admin.call("remove_world", { world: "alps" });
  await reaches(guest, "closed");
  assert.equal(guest.log.errors[0].reason, "removed");
  await server.stop();
  await assert.rejects(connect(url), { reason: "offline" });
});

test("a client goes with a world that moves, unless told not to", async (t) => {
  const start = () => startServer(t, ["--data", scratchFolder(t), "--paused"]);
  const [old, next] = [await start(), await start()];
  const [follower, stayer] = [await join(t, old), await join(t, old, { followMoves: false })];
  await play(follower, [["subscribe"], ...shuttles(1, { length: 100 }), ["step", { ticks: 500 }]]);
  const moved = await run(SBCTL, ["move", "--connect", old.address, "--to", next.address]);
  assert.equal(moved.status, 0, moved.stderr);

  await until(() => follower.log.statuses.includes("online"));
  assert.equal(follower.url, `ws://${next.address}/ws`);
  await until(() => follower.call("step", { ticks: 1000 }).catch(() => false));
  const seqs = follower.log.events.map(({ seq }) => seq);
  assert.deepEqual(
    seqs,
    seqs.map((_, i) => i + 1),
  );
  assert.ok(follower.log.events.at(-1).tick > 500);
  await reaches(stayer, "closed");
  assert.equal(stayer.log.errors[0].data.url, `tcp://${next.address}`);
});

test("any of a server's addresses names its WebSocket, and a move never drops TLS", () => {
  assert.equal(socketUrl("http://a.example:7878/#token=x"), "ws://a.example:7878/ws");
  assert.equal(socketUrl("https://a.example/rail/"), "wss://a.example/rail/ws");
  assert.equal(socketUrl("tcp://a.example"), "ws://a.example:7878/ws");
  assert.equal(socketUrl("tls://a.example:443"), "wss://a.example/ws");
  assert.throws(() => socketUrl("a.example:7878"), /not a server's address/);
  assert.equal(safeDestination("wss://a.example/ws", "tls://b.example:1"), "wss://b.example:1/ws");
  assert.equal(safeDestination("wss://a.example/ws", "tcp://b.example:1"), undefined);
});

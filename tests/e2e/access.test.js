// Tokens, roles, and what one player may spend.
import assert from "node:assert/strict";
import test from "node:test";
import { scratchFile, SECRET, sleep, startGuardedServer, startServer, straight, token } from "./harness.js";

const ADMIN = { sub: "root", role: "admin" };
const inSeconds = (seconds) => Date.now() / 1000 + seconds;
const bearer = (claims) => ({ Authorization: `Bearer ${token(claims)}` });

test("without a valid token a client learns nothing, not even which worlds exist", async (t) => {
  const server = await startGuardedServer(t, ["--log-level", "debug"]);
  const client = await server.connect();
  const forged = token(ADMIN, "another secret");
  for (const [method, params] of [
    ["get_state"], ["rpc.discover"], ["no_such_method"], ["hello"],
    ["hello", { world: "nowhere" }],
    ["hello", { world: "nowhere", token: forged }],
    ["hello", { token: token({ exp: inSeconds(-1) }) }],
    ["hello", { token: token(ADMIN, SECRET, { alg: "none" }) }],
  ]) {
    await client.refused("unauthorized", method, params);
  }
  const good = token({ team: "red" });
  const { role, player, team } = await client.call("hello", { token: good });
  assert.deepEqual([role, player, team], ["player", "ada", "red"]);
  await server.stop();
  for (const secret of [SECRET, forged.split(".")[2], good.split(".")[2]]) assert.ok(!server.log.includes(secret));
});

test("on loopback with no secret, everyone is an admin", async (t) => {
  const client = await (await startServer(t)).connect();
  assert.equal((await client.call("hello", { token: "anything" })).role, "admin");
});

test("a secret that is short or has stray bytes is used as it is, with a warning", async (t) => {
  for (const [secret, warning] of [["short", /under 32 bytes/], [`${SECRET}\n`, /white space/], [`\ufeff${SECRET}`, /byte order mark/]]) {
    const server = await startServer(t, ["--memory", "--secret-file", scratchFile(t, "secret", `${secret}\r\n`)]);
    await (await server.connect()).call("hello", { token: token({}, secret) });
    assert.match(server.log, warning);
  }
});

test("time and worlds are an admin's", async (t) => {
  const server = await startGuardedServer(t);
  const player = await server.join({});
  for (const [method, params] of [["step", { ticks: 1 }], ["set_clock", { speed: 2 }], ["create_world", { id: "w" }], ["list_worlds"], ["remove_world", { world: "w" }]]) {
    await player.refused("forbidden", method, params);
  }
  await (await server.join({ role: "viewer" })).refused("forbidden", ...straight(1));
});

test("a refused hello leaves the session as it was", async (t) => {
  const client = await (await startGuardedServer(t)).join({});
  await client.refused("not_found", "hello", { token: token(ADMIN), world: "nowhere" });
  await client.refused("unauthorized", "hello", { token: "a.b.c" });
  const { role, world } = await client.call("hello");
  assert.deepEqual([role, world], ["player", "default"]);
});

test("a token for one world reaches no other, even an admin's", async (t) => {
  const server = await startGuardedServer(t);
  await (await server.join(ADMIN)).play([["create_world", { id: "mine" }], ["create_world", { id: "theirs" }]]);
  const confined = { ...ADMIN, world: "mine" };
  const client = await server.join(confined, "mine");
  for (const world of ["theirs", "nowhere"]) {
    await client.refused("forbidden", "hello", { world });
    await client.refused("forbidden", "remove_world", { world });
  }
  await client.refused("forbidden", "create_world", { id: "more" });
  assert.deepEqual((await client.call("list_worlds")).worlds.map(({ id }) => id), ["mine"]);
  assert.equal((await server.request("/metrics?world=mine", { headers: bearer(confined) })).status, 403);
  await assert.rejects(server.connectWebSocket({ headers: bearer(confined) }), /403/);
  const page = await server.connectWebSocket({ path: "/ws?world=mine", headers: bearer(confined) });
  assert.equal((await page.call("hello")).world, "mine");
});

test("a connection is closed when its token expires, unless hello renews it", async (t) => {
  const server = await startGuardedServer(t);
  await (await server.join(ADMIN)).call("create_world", { id: "second" });
  const [lapsing, renewing] = [await server.connectWebSocket(), await server.connect()];
  const exp = inSeconds(1.5);
  await Promise.all([
    lapsing.call("hello", { token: token({ exp }) }),
    renewing.play([["hello", { token: token({ exp }), world: "second" }], ["subscribe", {}], ["hello", { token: token(), world: "second" }]]),
  ]);
  assert.equal(await lapsing.closed, 1008);
  assert.ok(inSeconds(0) >= exp);
  assert.equal(lapsing.notices[0].params.reason, "expired");
  await sleep(200);
  await renewing.call(...straight(1));
  assert.deepEqual(Object.keys(renewing.mirror.tracks), ["track1"]);
});

test("HTTP needs a token on every request but the probes", async (t) => {
  const server = await startGuardedServer(t);
  const rpc = (headers) => server.request("/rpc", { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: '{"id":1,"method":"hello"}' });
  const refused = await rpc({});
  assert.deepEqual([refused.status, JSON.parse(refused.text).error.data.reason], [401, "unauthorized"]);
  const own = { Host: "rail.example", Origin: "https://rail.example" };
  assert.equal(JSON.parse((await rpc({ ...bearer({}), ...own })).text).result.role, "player");
  assert.equal((await server.request("/metrics")).status, 401);
  assert.equal((await server.request("/metrics", { headers: bearer({ role: "viewer" }) })).status, 200);
  for (const target of ["/healthz", "/readyz"]) assert.equal((await server.request(target)).status, 200);
});

test("a player's rate limit spans connections, and binds nobody else", async (t) => {
  const server = await startGuardedServer(t, ["--player-rate", "3"]);
  const first = await server.join({});
  await first.play([straight(1), straight(2), straight(3)]);
  await first.refused("limit", ...straight(4));
  first.socket.destroy();
  await (await server.join({})).refused("limit", ...straight(4));
  const other = await server.join({ sub: "grace" });
  const laying = (...numbers) => ({ commands: numbers.map((n) => ({ method: "lay_track", params: straight(n)[1] })) });
  await other.refused("limit", "transaction", laying(11, 12, 13, 14));
  await other.call("transaction", laying(11, 12, 13));
  await (await server.join(ADMIN)).play([5, 6, 7, 8].map((n) => straight(n)));
});

test("tiles count against the rate in a transaction too, and the largest call fits the default", async (t) => {
  const tileset = { plain: { paths: [[[0, 0, "W"], [0, 0, "E"]]] } };
  const row = (length) => ({ tile_size: 1, tileset, tiles: Array.from({ length }, (_, i) => ({ tile: "plain", cell: [i, 0] })) });
  const wrapped = (length) => ({ commands: [{ method: "lay_tiles", params: row(length) }] });
  const player = await (await startGuardedServer(t, ["--player-rate", "3"])).join({});
  await player.refused("limit", "transaction", wrapped(4));
  await player.call("transaction", wrapped(3));
  await (await (await startGuardedServer(t)).join({})).call("lay_tiles", row(100_000));
});

test("a token that is too long, or whose player is, is unauthorized and told why", async (t) => {
  const server = await startGuardedServer(t);
  const client = await server.join({ sub: "x".repeat(64) });
  for (const [claims, message] of [[{ sub: "x".repeat(65) }, /"sub" .* 64 bytes/], [{ note: "x".repeat(20_000) }, /8192 bytes/]]) {
    await assert.rejects(client.call("hello", { token: token(claims) }), { reason: "unauthorized", message });
  }
});

test("quotas and the limit on a player's connections come from the flags", async (t) => {
  const server = await startGuardedServer(t, ["--player-tracks", "2", "--player-track-km", "1", "--player-stops", "1", "--player-trains", "1", "--player-connections", "2"]);
  const stop = (track) => ["add_stop", { track, at: 50 }];
  const train = (track) => ["add_train", { track, at: 50, cars: [{ length: 20 }] }];
  const [player] = [await server.join({}), await server.join({})];
  await player.play([straight(1), straight(2), stop("track1"), train("track1")]);
  for (const command of [straight(3), stop("track2"), train("track2")]) await player.refused("limit", ...command);
  const other = await server.join({ sub: "grace" });
  await other.refused("limit", ...straight(3, 1001));
  await other.call(...straight(3, 1000));
  await assert.rejects(server.join({}), { reason: "limit" });
  await player.call("hello", { token: token() });
});

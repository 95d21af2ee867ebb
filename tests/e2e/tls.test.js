import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import tls from "node:tls";
import { makeCertificate, run, SBCTL, scratchFolder, startServer, straight, SWITCHBACK, until } from "./harness.js";

async function startWithTls(t, keyOptions) {
  const certificate = await makeCertificate(t, keyOptions);
  return { ...certificate, server: await startServer(t, ["--memory", "--paused", ...certificate.flags]) };
}

test("lines, WebSocket and HTTP all run over TLS, with messages of many records", async (t) => {
  const { server, ca, cert } = await startWithTls(t, ["rsa:2048"]);
  const commands = Array.from({ length: 1000 }, (_, n) => ({ method: "lay_track", params: straight(n)[1] }));
  await (await server.connect({ ca })).call("transaction", { commands });
  const { state } = await (await server.connectWebSocket({ ca })).call("get_state");
  assert.equal(Object.keys(state.tracks).length, 1000);
  const where = ["--resolve", `localhost:${server.port}:127.0.0.1`, `https://localhost:${server.port}/readyz`];
  assert.equal((await run("curl", ["-s", "--noproxy", "*", "--cacert", cert, ...where])).stdout, "ready\n");
});

test("a TLS client that shuts its sending side gets its replies", async (t) => {
  const { server, ca } = await startWithTls(t);
  const socket = await server.socket({ ca });
  await once(socket.end('{"id":1,"method":"step","params":{"ticks":5}}'), "close");
  assert.equal(JSON.parse(socket.received).result.tick, 5);
});

test("TLS 1.2 is the oldest, and needs forward secrecy", async (t) => {
  const { server } = await startWithTls(t, ["rsa:2048"]);
  const shake = async (...flags) => (await run("openssl", ["s_client", "-connect", server.address, ...flags])).status;
  assert.equal(await shake("-tls1_2"), 0);
  assert.notEqual(await shake("-tls1_1", "-cipher", "ALL:@SECLEVEL=0"), 0);
  assert.notEqual(await shake("-tls1_2", "-cipher", "kRSA"), 0);
});

test("only /healthz answers in plain text", async (t) => {
  const { server } = await startWithTls(t);
  assert.equal((await server.request("/healthz")).status, 200);
  for (const target of ["/", "/readyz", "/metrics", "/rpc"]) assert.equal((await server.request(target)).status, 403);
  await assert.rejects(server.connectWebSocket(), /403/);
  assert.match((await run(SBCTL, ["call", "--connect", `ws://${server.address}`, "get_hash"])).stderr, /403 Forbidden: this server needs TLS/);
  const client = await server.connect();
  client.write('{"id":1,"method":"hello"}');
  assert.match((await client.reply()).error.message, /TLS/);
  await client.closed;
});

test("a server without TLS turns a TLS client away at once", async (t) => {
  const [server, { ca }] = [await startServer(t), await makeCertificate(t)];
  await assert.rejects(server.connect({ ca }), { code: "ECONNRESET" });
});

test("SIGHUP brings in a new certificate, and keeps the old one if the new is bad", async (t) => {
  const { server, ca, cert, key } = await startWithTls(t);
  const [early, renewed] = [await server.connect({ ca }), await makeCertificate(t)];
  fs.copyFileSync(renewed.cert, cert);
  server.signal("SIGHUP");
  await until(() => server.log.includes("keeping the old certificate"));
  await (await server.connect({ ca })).call("hello");

  fs.copyFileSync(renewed.key, key);
  server.signal("SIGHUP");
  await until(() => server.log.includes("reloaded the certificate"));
  await (await server.connect({ ca: renewed.ca })).call("hello");
  await early.call("hello");
});

test("a wrong certificate or key is named at the start", async (t) => {
  const [one, other] = [await makeCertificate(t), await makeCertificate(t)];
  for (const [cert, key, cause] of [
    ["missing.pem", one.key, /missing\.pem: No such file/],
    [one.key, one.key, /certificate chain in .*key\.pem/],
    [one.cert, one.cert, /key in .*cert\.pem/],
    [one.cert, other.key, /is not the key of/],
  ]) {
    const { status, stderr } = await run(SWITCHBACK, ["--memory", "--listen", "127.0.0.1:0", "--tls-cert", cert, "--tls-key", key]);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});

/** A root, an intermediate that may sign only for localhost, and a leaf. */
async function makeConstrainedChain(t) {
  const folder = scratchFolder(t);
  const make = async (name, ...flags) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-keyout", `${name}.key`];
    const made = await run("openssl", ["req", "-x509", "-nodes", ...key, "-out", name, "-subj", `/CN=${name}`, ...flags], { cwd: folder });
    assert.equal(made.status, 0, made.stderr);
    return fs.readFileSync(path.join(folder, name), "utf8");
  };
  const ca = await make("root");
  const middle = await make("middle", "-CA", "root", "-CAkey", "root.key", "-addext", "nameConstraints=critical,permitted;DNS:localhost");
  const leaf = await make("localhost", "-CA", "middle", "-CAkey", "middle.key", "-addext", "subjectAltName=DNS:localhost");
  fs.writeFileSync(path.join(folder, "chain"), `a remark\n${leaf}\n${middle}`.replaceAll("\n", "\r\n"));
  return { ca, file: (name) => path.join(folder, name) };
}

const helloFrom = (url, caFile) => run(SBCTL, ["call", "--connect", url, "--ca-file", caFile, "hello"]);

test("a chain with name constraints is served, and sbctl says why it cannot verify it", async (t) => {
  const { ca, file } = await makeConstrainedChain(t);
  const server = await startServer(t, ["--memory", "--tls-cert", file("chain"), "--tls-key", file("localhost.key")]);
  await (await server.connect({ ca })).call("hello");
  assert.match((await helloFrom(`tls://localhost:${server.port}`, file("root"))).stderr, /chain .* name constraints/);
  assert.match((await helloFrom(`tls://localhost:${server.port}`, file("middle"))).stderr, /middle .* name constraints/);
});

/** A TLS server that notes the name which each client asks for, and hangs up. */
async function startPeer(t, { cert, key }, options) {
  const names = [];
  const peer = tls.createServer({ cert: fs.readFileSync(cert), key: fs.readFileSync(key), ...options }, (socket) => {
    names.push(socket.servername);
    socket.on("error", () => {}).resume().end();
  });
  await once(peer.listen(0, "127.0.0.1"), "listening");
  t.after(() => peer.close());
  return { names, port: peer.address().port };
}

test("sbctl sends no address as a server name, and still checks it", async (t) => {
  const listed = await makeCertificate(t, undefined, "DNS:localhost,IP:127.0.0.1");
  const peer = await startPeer(t, listed);
  for (const host of ["127.0.0.1", "localhost"]) await helloFrom(`tls://${host}:${peer.port}`, listed.cert);
  assert.deepEqual(peer.names, [false, "localhost"]);
  const unlisted = await makeCertificate(t, undefined, "DNS:localhost,IP:127.0.0.2");
  const { port } = await startPeer(t, unlisted);
  assert.match((await helloFrom(`tls://127.0.0.1:${port}`, unlisted.cert)).stderr, /certificate is refused/);
});

test("sbctl reaches a peer that speaks only TLS 1.3, or says that it cannot", async (t) => {
  const certificate = await makeCertificate(t);
  const peer = await startPeer(t, certificate, { minVersion: "TLSv1.3" });
  const { stderr } = await helloFrom(`tls://localhost:${peer.port}`, certificate.cert);
  if (peer.names.length === 0) assert.match(stderr, /cannot speak TLS 1\.3/);
  assert.doesNotMatch(stderr, /use TLS\?/);
  assert.match((await helloFrom(`tls://localhost:${(await startServer(t)).port}`, certificate.cert)).stderr, /use TLS\?/);
});

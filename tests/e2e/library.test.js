// The C library beside the server.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { BUILD, ROOT, run, scratchFile, startServer } from "./harness.js";

const demo = fs.readFileSync(path.join(ROOT, "examples/demo.jsonl"), "utf8").split("\n").filter((line) => line.startsWith("{"));
const REQUESTS = [
  { method: "hello" },
  { method: "subscribe", params: { every: 50 } },
  ...demo.map((line) => JSON.parse(line)),
  { method: "step", params: { ticks: 3000 } },
  { method: "subscribe", params: { detail: "motion" } },
  { method: "set_clock", params: { speed: 0.001 } },
  { method: "set_clock", params: { speed: 0.5 } },
  { method: "step", params: { ticks: 500 } },
  { method: "list_worlds" },
  { method: "export_world" },
  { method: "restore_world", params: { data: "AAAA", size: 3 } },
  { method: "restore_world", params: { data: "AAAA", size: 3, replace: true } },
  { method: "rpc.discover" },
  { method: "get_hash" },
];
const input = REQUESTS.map(({ method, params }, id) => `${JSON.stringify({ id, method, params })}\n`).join("");
const play = (env) => run(path.join(BUILD, "play"), [], { input, env });

test("the library says what the server says, byte for byte", async (t) => {
  const socket = await (await startServer(t)).socket();
  await once(socket.end(input), "close");
  const { status, stdout } = await play({ LC_ALL: "C" });
  assert.equal(status, 0);
  assert.match(stdout, /"type":"arrived"/);
  const [local, remote] = [stdout, Buffer.from(socket.received, "latin1").toString()].map((text) => text.split("\n"));
  local.forEach((line, index) => assert.equal(line, remote[index]));
  assert.equal(local.length, remote.length);
});

test("a locale with a decimal comma changes nothing, and stays the host's", async (t) => {
  const source = scratchFile(t, "source", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n');
  const folder = path.dirname(source);
  // It objects to the categories that are left out, and writes the locale all the same.
  await run("localedef", ["--force", "--inputfile", source, path.join(folder, "comma")]);
  const { stdout, stderr } = await play({ LOCPATH: folder, LC_ALL: "", LANG: "C", LC_NUMERIC: "comma" });
  assert.equal(stderr, "half is 0,5\n");
  assert.ok(stdout === (await play({ LC_ALL: "C" })).stdout);
});

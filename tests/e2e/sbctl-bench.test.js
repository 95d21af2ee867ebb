import assert from "node:assert/strict";
import { test } from "node:test";
import { SBCTL, run, shuttles, startServer } from "./harness.js";

const bench = (server, ...args) => run(SBCTL, ["bench", "--connect", `ws://${server.address}/ws`, "--seconds", "0.5", ...args]);

test("bench subscribes every client, sends every request, and leaves the world as it was", async (t) => {
  const server = await startServer(t);
  const client = await server.connect();
  await client.play(shuttles(3));
  const before = await client.call("get_hash");
  const { status, stdout, stderr } = await bench(server, "--clients", "12", "--rate", "4", "--region", "50");
  assert.equal(status, 0, stderr);
  const [alone, loaded] = stdout.split("\n").slice(1, 3).map((line) => line.trim().split(/ +/).map(Number));
  assert.deepEqual([alone.slice(0, 2), loaded.slice(0, 2)], [[1, 100], [12, 24]]);
  assert.ok(loaded[2] > 0 && loaded[2] <= loaded[3] && loaded[3] <= loaded[4], stdout);
  assert.match(stdout, /ran 0\.0 ticks a second; its tick rate is 20/);
  assert.deepEqual(await client.call("get_hash"), before);
});

test("bench calls the method that it is given, and counts the deltas", async (t) => {
  const server = await startServer(t);
  const client = await server.connect();
  await client.play(shuttles(1));
  const { stdout } = await bench(server, "--clients", "2", "--rate", "10", "--detail", "bogies", "step", '{"ticks": 1}');
  assert.equal((await client.call("hello")).tick, 110);
  assert.ok(Number(stdout.split("\n")[2].trim().split(/ +/)[5]) > 0, stdout);
});

test("bench names what is wrong, and prints no figures", async (t) => {
  const server = await startServer(t);
  for (const [args, status, message] of [
    [["--clients", "1.5"], 2, /whole number/],
    [["--clients", "50000", "--rate", "1000"], 2, /lower --clients/],
    [["step", "{"], 2, /not JSON/],
    [["--detail", "all"], 1, /subscribe: .*invalid_params at detail/],
    [["--region", "100"], 1, /has none/],
    [["remove_track", '{"track": "x"}'], 1, /remove_track: .*not_found/],
  ]) {
    const result = await bench(server, ...args);
    assert.deepEqual([result.status, result.stdout], [status, ""]);
    assert.match(result.stderr, message);
  }
});

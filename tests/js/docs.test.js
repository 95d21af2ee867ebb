// Runs the clients that docs/clients.md shows, exactly as they stand there.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT, run, scratchFile, shuttles, startServer } from "../e2e/harness.js";

const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
const listing = (language) => read("docs/clients.md").split(`\`\`\`${language}\n`)[1].split("```")[0];

async function runningRailway(t) {
  const server = await startServer(t, ["--memory"]);
  await (await server.connect()).play([...shuttles(1, { length: 100 }), ["set_clock", { speed: 50 }]]);
  return server;
}

const ARRIVAL = /^train0 arrived at (east|west)0, \[\d+(\.\d+)?, 0(\.0)?, 0(\.0)?\]$/m;

test("the JavaScript listing is the package's example", () => {
  assert.equal(listing("js"), read("clients/js/examples/shuttle.js"));
});

test("the Python client sees a train arrive", async (t) => {
  const { host, port } = await runningRailway(t);
  const { status, stdout, stderr } = await run("python3", [
    scratchFile(t, "watch.py", listing("python")),
    host,
    String(port),
  ]);
  assert.equal(status, 0, stderr);
  assert.match(stdout, ARRIVAL);
});

const skip = Boolean(spawnSync("godot3-server", ["--version"]).error) && "godot3-server is not installed";

test("the GDScript client sees a train arrive", { skip }, async (t) => {
  const { address } = await runningRailway(t);
  const cwd = path.dirname(scratchFile(t, "watch.gd", listing("gdscript")));
  const { stdout, stderr } = await run("godot3-server", ["-s", "watch.gd"], {
    cwd,
    env: { HOME: cwd, RAILWAY_URL: `ws://${address}/ws` },
  });
  assert.match(stdout, ARRIVAL, stderr);
});

// sbctl import and sbctl mesh, against a real server.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT, SBCTL, run, scratchFile, scratchFolder, startServer, straight } from "./harness.js";

const MAP = path.join(ROOT, "examples", "tiled", "figure-eight.tmx");

async function trackIds(client) {
  return Object.keys((await client.call("get_state")).state.tracks ?? {});
}

test("an import that is refused part way lays nothing, and a prefix lets it in", async (t) => {
  const server = await startServer(t);
  const client = await server.connect();
  await client.call("lay_track", { ...straight(9)[1], id: "tiles.7" });
  const refused = await run(SBCTL, ["import", "--connect", server.address, MAP]);
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /nothing was laid.*tiles\.7/);
  assert.deepEqual(await trackIds(client), ["tiles.7"]);

  const laid = await run(SBCTL, ["import", "--connect", server.address, "--prefix", "a.", MAP]);
  assert.equal(laid.status, 0, laid.stderr);
  assert.equal((await trackIds(client)).length, 13);
});

test("a train runs between the stations of a piped map", async (t) => {
  const stop = (name) => `<tag k="railway" v="stop"/><tag k="name" v="${name}"/>`;
  const input = `<osm><node id="1" lat="50" lon="7">${stop("West")}</node><node id="2" lat="50.001" lon="7.01"/>
    <node id="3" lat="50" lon="7.02">${stop("Süd")}</node>
    <way id="4"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="railway" v="rail"/></way></osm>`;
  const script = scratchFile(t, "map.jsonl", (await run(SBCTL, ["import", "-"], { input })).stdout);
  const client = await (await startServer(t, ["--memory", "--paused", "--load", script])).connect();
  await client.call("subscribe", { detail: "events" });
  await client.call("add_train", { id: "t", cars: [{ length: 20, count: 8 }], stop: "n1" });
  await client.call("set_schedule", { train: "t", orders: [{ station: "Süd" }], repeat: false });
  await client.call("step", { ticks: 4000 });
  assert.deepEqual(client.events.filter(({ type }) => type === "arrived").map((event) => event.stop), ["n3"]);
});

test("a mesh needs track, and is a whole glTF file once there is some", async (t) => {
  const server = await startServer(t);
  const output = path.join(scratchFolder(t), "track.glb");
  const mesh = () => run(SBCTL, ["mesh", "--connect", server.address, "--output", output]);
  assert.match((await mesh()).stderr, /no track/);
  assert.equal(fs.existsSync(output), false);

  await run(SBCTL, ["import", "--connect", server.address, MAP]);
  assert.equal((await mesh()).status, 0);
  const bytes = fs.readFileSync(output);
  assert.deepEqual([bytes.toString("latin1", 0, 4), bytes.readUInt32LE(8)], ["glTF", bytes.length]);
});

test("a saved state gives the server's mesh, and a damaged one is named", async (t) => {
  const server = await startServer(t);
  await run(SBCTL, ["import", "--connect", server.address, MAP]);
  const state = (await run(SBCTL, ["call", "get_state", "--connect", server.address])).stdout;
  const mesh = (text) => run(SBCTL, ["mesh", "--state", scratchFile(t, "state.json", text)]);
  assert.deepEqual(await mesh(Buffer.from(`\uFEFF${state}`, "utf16le")), await run(SBCTL, ["mesh", "--connect", server.address]));
  for (const name of ["x", "heading", "grade", "angle"]) {
    const { status, stderr } = await mesh(state.replace(new RegExp(`"${name}":([-\\d.]+)`), `"${name}":"$1"`));
    assert.equal(status, 1, name);
    assert.match(stderr, /state\.json: track "tiles\.\d+"/);
  }
  assert.match((await mesh("{}")).stderr, /state\.json is not what/);
});

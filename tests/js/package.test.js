import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT, run, scratchFolder, startServer } from "../e2e/harness.js";

// Compilers are slow on a busy machine.
const PATIENT = { timeout: 180_000 };

const TYPED_USE = `
import { connect, SwitchbackError, type CarPose } from "switchback-client";
import type { Track } from "switchback-client/protocol";

const client = await connect("ws://127.0.0.1:7878");
export const track: Track = await client.call("lay_track", { from: { x: 0, y: 0, heading: 0 }, pieces: [{ length: 9 }] });
export const tick: number = (await client.call("get_state")).tick;
export const cars: CarPose[] | undefined = client.trainPose("t1")?.cars;
export const path = (error: SwitchbackError): string | undefined => error.path;
client.on("event", (event) => event.seq.toFixed());
// @ts-expect-error
await client.call("lay_rails");
// @ts-expect-error
await client.call("add_stop");
// @ts-expect-error
await client.call("add_stop", { track: "main", at: "middle" });
// @ts-expect-error
(await client.call("get_hash")).digest;
`;

async function succeed(program, args, cwd) {
  const { status, stdout, stderr } = await run(program, args, { cwd, ...PATIENT });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

test("the shipped types are those of this server and this source", async () => {
  await succeed(process.execPath, [path.join(ROOT, "clients/js/tools/types.js"), "--check"]);
});

test("packed and installed elsewhere, the library runs its example and types a program", async (t) => {
  const cwd = scratchFolder(t);
  fs.writeFileSync(path.join(cwd, "package.json"), '{"type": "module"}');
  // Its one dependency is packed too, so that the test needs no registry.
  await succeed(
    "npm",
    ["pack", "--ignore-scripts", path.join(ROOT, "clients/js"), path.join(ROOT, "node_modules/ws")],
    cwd,
  );
  const tarballs = fs.readdirSync(cwd).filter((name) => name.endsWith(".tgz"));
  await succeed("npm", ["install", "--offline", "--no-audit", "--no-fund", ...tarballs], cwd);

  const server = await startServer(t, ["--memory"]);
  await (await server.connect()).call("set_clock", { speed: 100 });
  fs.copyFileSync(path.join(cwd, "node_modules/switchback-client/examples/shuttle.js"), path.join(cwd, "shuttle.js"));
  const printed = await succeed(process.execPath, ["shuttle.js", `ws://${server.address}`], cwd);
  assert.match(printed, /^\S+ arrived at \S+\n( {2}car at .*, heading 45\n){3}$/);

  fs.writeFileSync(path.join(cwd, "use.ts"), TYPED_USE);
  const tsc = path.join(ROOT, "node_modules/typescript/bin/tsc");
  await succeed(
    process.execPath,
    [tsc, "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "--skipDefaultLibCheck", "use.ts"],
    cwd,
  );
});

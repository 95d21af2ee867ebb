// What `cmake --install` and `cpack` deliver, tried away from the checkout.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { BUILD, ROOT, SBCTL, SWITCHBACK, run, scratchFolder } from "../e2e/harness.js";

async function succeed(program, args, options) {
  const { status, stdout, stderr } = await run(program, args, options);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

async function checkInstalled(t, prefix) {
  const files = (await succeed("find", [prefix, "-type", "f", "-printf", "%P\n"])).trim().split("\n");
  assert.deepEqual(files.filter((file) => !file.startsWith("share/doc/switchback/")).sort(), [
    "bin/sbctl",
    "bin/switchback",
    "lib/systemd/system/switchback.service",
    "share/man/man1/sbctl.1",
    "share/man/man1/switchback.1",
  ]);

  const cwd = scratchFolder(t);
  const server = spawn(`${prefix}/bin/switchback`, ["--demo", "--listen", "127.0.0.1:0"], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill("SIGKILL"));
  const address = String(await once(server.stdout, "data")).trim().replace("listening on ", "");
  assert.match(await succeed(`${prefix}/bin/sbctl`, ["watch", "--once", "--connect", address], { cwd }), /Ibex/);
  assert.match(await succeed("curl", ["--silent", "--fail", "--noproxy", "*", `http://${address}/`]), /<html/i);
  server.kill("SIGTERM");
  assert.deepEqual(await once(server, "exit"), [0, null]);
}

test("the installed programs run the demo, and no header is installed", async (t) => {
  const prefix = scratchFolder(t);
  await succeed("cmake", ["--install", BUILD, "--prefix", prefix]);
  await checkInstalled(t, prefix);
});

test("the Debian package has the same, and names its libraries", { skip: !fs.existsSync("/etc/debian_version") }, async (t) => {
  const folder = scratchFolder(t);
  await succeed("cpack", ["--config", path.join(BUILD, "CPackConfig.cmake"), "-B", folder]);
  const deb = path.join(folder, fs.readdirSync(folder).find((name) => name.endsWith(".deb")));
  assert.match(await succeed("dpkg-deb", ["--field", deb, "Depends"]), /libuv1/);
  await succeed("dpkg-deb", ["--extract", deb, path.join(folder, "root")]);
  await checkInstalled(t, path.join(folder, "root/usr"));
});

test("the manual pages agree with the programs' help", async () => {
  const entries = (page) => {
    const text = fs.readFileSync(path.join(ROOT, "deploy/package", page), "utf8").replaceAll("\\-", "-");
    return [...text.matchAll(/^\.TP\n\.BI? "?([-\w]+)/gm)].map(([, name]) => name);
  };
  const flags = (await succeed(SWITCHBACK, ["--help"])).match(/--[-\w]+/g);
  for (const flag of entries("switchback.1")) assert.ok(flags.includes(flag), flag);
  const commands = (await succeed(SBCTL, ["--help"])).match(/(?<=^ {2})\w+/gm);
  assert.deepEqual(entries("sbctl.1").filter((name) => !name.startsWith("--")).sort(), commands.sort());
});

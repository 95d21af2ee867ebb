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
  assert.deepEqual(files.filter((file) => !/^share\/doc\/switchback\/|\/cmake\/switchback\//.test(file)).map((file) => file.replace(/^lib64/, "lib")).sort(), [
    "bin/sbctl",
    "bin/switchback",
    "include/switchback.h",
    "lib/libswitchback.a",
    "lib/libswitchback.so.0",
    "lib/pkgconfig/switchback.pc",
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

test("the installed programs run the demo, and no inner header is installed", async (t) => {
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

const EXAMPLE = path.join(ROOT, "examples/library/shuttle.c");
const EXAMPLE_PRINTS = /^car 0 of local is at 250\.0, 87\.9, heading 45\ncar 1 .*\nsaved and loaded\n$/;

test("the installed library builds the example with pkg-config and CMake, as C and as C++", async (t) => {
  const cwd = scratchFolder(t);
  const prefix = path.join(cwd, "prefix");
  await succeed("cmake", ["--install", BUILD, "--prefix", prefix, "--component", "library"]);
  const lib = path.join(prefix, fs.readdirSync(prefix).find((name) => name.startsWith("lib")));
  const env = { PKG_CONFIG_PATH: path.join(lib, "pkgconfig"), LD_LIBRARY_PATH: lib };
  const flags = (await succeed("pkg-config", ["--cflags", "--libs", "switchback"], { env })).trim().split(" ");
  await succeed("cc", ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", EXAMPLE, ...flags], { cwd });
  assert.match(await succeed("./a.out", [], { cwd, env }), EXAMPLE_PRINTS);

  fs.copyFileSync(EXAMPLE, path.join(cwd, "game.cpp"));
  fs.writeFileSync(path.join(cwd, "CMakeLists.txt"), `cmake_minimum_required(VERSION 3.20)
    project(game CXX)
    find_package(switchback 0.1 REQUIRED)
    foreach(kind switchback switchback_static)
      add_executable(with_\${kind} game.cpp)
      target_link_libraries(with_\${kind} switchback::\${kind})
    endforeach()`);
  await succeed("cmake", ["-B", "build", `-DCMAKE_PREFIX_PATH=${prefix}`], { cwd });
  await succeed("cmake", ["--build", "build"], { cwd });
  assert.match(await succeed("build/with_switchback", [], { cwd }), EXAMPLE_PRINTS);
  fs.rmSync(prefix, { recursive: true });
  assert.match(await succeed("build/with_switchback_static", [], { cwd }), EXAMPLE_PRINTS);
});

test("both libraries show only their own names, and need only libc and cJSON", async () => {
  const names = async (...args) => (await succeed("nm", ["--format=just-symbols", ...args], { cwd: BUILD })).match(/^\w+(?=@|$)/gm);
  const declared = fs.readFileSync(path.join(ROOT, "library/switchback.h"), "utf8").match(/(?<=^SB_API .*)sb_\w+/gm).sort();
  assert.deepEqual(await names("--dynamic", "--defined-only", "libswitchback.so"), declared);
  assert.deepEqual(await names("--extern-only", "--defined-only", "libswitchback.a"), declared);
  const meddlesome = /^(uv_|sqlite|mbedtls|pthread|socket|f?open|clock|time|sig|_?exit|setlocale|getenv|f?printf|puts)/;
  assert.deepEqual((await names("--dynamic", "--undefined-only", "libswitchback.so")).filter((name) => meddlesome.test(name)), []);
});

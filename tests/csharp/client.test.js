// Builds the C# client with Mono, which is Unity's runtime, and runs Scenarios.cs against the real server and library.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { BUILD, ROOT, run, runBeside, SBCTL, scratchFile, startGuardedServer, startServer, token, until } from "../e2e/harness.js";

const PACKAGE = path.join(ROOT, "clients/csharp");
const SAMPLE = path.join(PACKAGE, "Samples~/Shuttle/Shuttle.cs");
const built = fs.mkdtempSync(path.join(os.tmpdir(), "switchback-"));
const env = { LD_LIBRARY_PATH: BUILD };

before(async () => {
  const compile = async (...args) => {
    const { status, stdout, stderr } = await run("mcs", ["-warnaserror", "-warn:4", "-langversion:7", "-debug", ...args], { cwd: built });
    assert.equal(status, 0, stdout + stderr);
  };
  await compile("-target:library", "-out:Switchback.dll", `-recurse:${PACKAGE}/Runtime/*.cs`);
  await compile("-r:Switchback.dll", "-out:Scenarios.exe", path.join(ROOT, "tests/csharp/Scenarios.cs"));
  await compile("-r:Switchback.dll", "-out:Shuttle.exe", SAMPLE);
});
after(() => fs.rmSync(built, { recursive: true }));

/** `cues` are what to do when the scenario prints each word, in turn. */
async function play(t, args, cues = {}) {
  const running = runBeside(t, "mono", ["--debug", path.join(built, "Scenarios.exe"), ...args], { env });
  const hasEnded = () => running.status !== undefined;
  for (const [word, act] of Object.entries(cues)) {
    await until(() => running.stdout.includes(word) || hasEnded(), word);
    if (!hasEnded()) await act();
  }
  await until(hasEnded, "the scenario to end");
  assert.equal(running.status, 0, running.stderr);
  return running.stdout;
}

async function listen(t, onSocket) {
  const sockets = new Set();
  const listener = net.createServer((socket) => {
    sockets.add(socket.on("error", () => {}));
    onSocket(socket);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const cut = () => sockets.forEach((socket) => socket.destroy());
  t.after(() => {
    listener.close();
    cut();
  });
  return { url: `ws://127.0.0.1:${listener.address().port}`, cut };
}

// They mostly wait.
describe("the C# client", { concurrency: 3 }, () => {
  for (const where of ["a server", "the library"]) {
    const address = async (t, flags) => (where === "a server" ? `tcp://${(await startServer(t, flags)).address}` : "local");

    test(`on ${where}, calls, errors, the mirror and events`, async (t) => {
      await play(t, ["Calls", await address(t)]);
    });

    test(`on ${where}, poses are within 5 cm, and reading them allocates nothing`, async (t) => {
      t.diagnostic(await play(t, ["Poses", await address(t)]));
    });

    test(`on ${where}, the sample runs`, async (t) => {
      const args = [await address(t, ["--memory"])].filter((each) => each !== "local");
      const { stdout, stderr } = await run("mono", [path.join(built, "Shuttle.exe"), ...args], { env });
      assert.equal(stdout, "3 cars arrived; the middle one heads 65 degrees\n", stderr);
    });
  }

  test("cars move evenly from frame to frame", (t) => play(t, ["Smoothness"]));

  test("a train in a depot has no cars until it comes out", (t) => play(t, ["Depots"]));

  test("no car turns round, vanishes or shows twice as trains couple and part", (t) => play(t, ["Coupling"]));

  test("signals and locks are mirrored, and the types lose nothing of the state", (t) => play(t, ["Signals"]));

  test("a saved game goes to a server and back", async (t) => {
    await play(t, ["SavedGame", `ws://${(await startServer(t)).address}/`]);
  });

  test("after a lost connection, the mirror is right and each event has come once", async (t) => {
    const server = await startServer(t);
    let isCut = false;
    const relay = await listen(t, (socket) => {
      if (isCut) return socket.destroy();
      const onward = net.connect(server.port, server.host).on("error", () => {});
      socket.on("close", () => onward.destroy()).pipe(onward).pipe(socket);
    });
    await play(t, ["Reconnection", relay.url, `ws://${server.address}`], {
      cut: () => {
        isCut = true;
        relay.cut();
      },
      mend: () => (isCut = false),
    });
  });

  test("a token is fetched again until it works, and renewed before it expires", async (t) => {
    const [server, file, life] = [await startGuardedServer(t), scratchFile(t, "token", ""), 5];
    const refresh = () => {
      fs.writeFileSync(`${file}.new`, token({ exp: Date.now() / 1000 + life }));
      fs.renameSync(`${file}.new`, file);
    };
    refresh();
    const timer = setInterval(refresh, 100);
    await play(t, ["Tokens", `ws://${server.address}`, file, String(life + 1)]).finally(() => clearInterval(timer));
  });

  test("it follows a world that moves, and closes when the world is removed", async (t) => {
    const [from, to] = [await startServer(t), await startServer(t)];
    const move = async () => {
      const moved = await run(SBCTL, ["move", "--connect", from.address, "--world", "w", "--to", `tcp://${to.address}`, "--to-world", "there"]);
      assert.equal(moved.status, 0, moved.stderr);
    };
    await play(t, ["Moves", `ws://${from.address}`], { move });
  });

  test("a server that says nothing counts as gone", async (t) => {
    await play(t, ["Silence", (await listen(t, () => {})).url]);
  });

  test("Unity finds a .meta file, with a GUID of its own, for all that it imports", () => {
    const files = [...fs.readdirSync(PACKAGE), ...fs.readdirSync(path.join(PACKAGE, "Runtime")).map((name) => `Runtime/${name}`)];
    const assets = files.filter((name) => !/(\.meta|~)$/.test(name));
    assert.deepEqual(files.filter((name) => name.endsWith(".meta")).sort(), assets.map((name) => `${name}.meta`).sort());
    const guids = assets.map((name) => /^guid: ([\da-f]{32})$/m.exec(fs.readFileSync(path.join(PACKAGE, `${name}.meta`), "utf8"))[1]);
    assert.equal(new Set(guids).size, assets.length);
  });
});

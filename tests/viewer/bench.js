// Measures the viewer's frames on a network with a thousand driven trains, beside an empty world.
// Usage: node tests/viewer/bench.js SCRIPT [FOLDER FOR SCREENSHOTS]
import path from "node:path";
import { sleep, startServer } from "../e2e/harness.js";
import { launchBrowser, Viewer } from "./browser.js";

const [script, screenshots] = process.argv.slice(2);
const TRAINS = 1000;
const MEASURE_MS = 3000;

async function addTrains(client) {
  const { tracks } = (await client.call("get_state")).state;
  let added = 0;
  for (let at = 150; added < TRAINS && at < 20_000; at += 900) {
    for (const [track, { length }] of Object.entries(tracks)) {
      if (added === TRAINS || length < at + 250) continue;
      const train = await client
        .call("add_train", { cars: [{ length: 22, count: 5 }], track, at })
        .catch(() => undefined);
      if (train && ++added) await client.call("drive", { train: train.id, speed: 15, turn: "random" });
    }
  }
}

/** Runs in the page: counts frames for a while, perhaps panning in each. */
async function countFrames({ camera }, { ms, pan }) {
  let frames = 0;
  for (const end = performance.now() + ms; performance.now() < end; frames++) {
    await new Promise(requestAnimationFrame);
    if (pan) camera.pan(6 * Math.cos(frames / 15), 6 * Math.sin(frames / 15));
  }
  return frames;
}

async function measure(viewer, name, pan = false) {
  const devtools = await viewer.page.context().newCDPSession(viewer.page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find((each) => each.name === "TaskDuration").value;
  await sleep(1500);
  if (screenshots && !pan) await viewer.page.screenshot({ path: path.join(screenshots, `${name}.png`) });
  const before = await busy();
  const frames = await viewer.read(countFrames, { ms: MEASURE_MS, pan });
  const cost = (1000 * ((await busy()) - before)) / frames;
  const trains = await viewer.read(({ state }) => Object.keys(state.trains).length);
  console.log(
    `${name}${pan ? ", panning" : ""}: ${trains} trains, ${Math.round((1000 * frames) / MEASURE_MS)} frames/s, ${cost.toFixed(1)} ms of the main thread each`,
  );
}

const cleanups = [];
const browser = await launchBrowser();
try {
  const server = await startServer({ after: (cleanup) => cleanups.push(cleanup) }, [
    "--memory",
    "--paused",
    "--load",
    script,
  ]);
  const client = await server.connect();
  await client.call("create_world", { id: "empty", paused: false });
  const baseline = await Viewer.open(browser, server, { fragment: "#world=empty" });
  await measure(baseline, "empty", true);
  await baseline.close();

  await addTrains(client);
  await client.call("set_clock", { paused: false });
  const viewer = await Viewer.open(browser, server);
  await viewer.ready();
  await measure(viewer, "whole");
  await measure(viewer, "whole", true);
  const heads = Object.values((await client.call("get_state")).state.trains).map(({ bogies }) => bogies[0]);
  const neighbours = ([x, y]) => heads.filter((other) => Math.hypot(other[0] - x, other[1] - y) < 600).length;
  const [x, y] = heads.reduce((a, b) => (neighbours(b) > neighbours(a) ? b : a));
  for (const [name, scale] of [
    ["district", 0.2],
    ["yard", 1.5],
  ]) {
    await viewer.read(({ camera }, view) => camera.jumpTo(view), { x, y, scale });
    await measure(viewer, name);
    await measure(viewer, name, true);
  }
  await viewer.close();
} finally {
  await browser.close();
  for (const cleanup of cleanups) await cleanup();
}

// The live map from a static host, with no server.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { describe, test } from "node:test";
import { ROOT, run, scratchFile, scratchFolder } from "../e2e/harness.js";
import { count, open, shareBrowser } from "../viewer/world.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

describe("the site", () => {
  shareBrowser();

  test("a railway is built, run, saved to a file and opened in another page", async (t) => {
    const folder = scratchFolder(t);
    const built = await run(path.join(ROOT, "scripts/build-site"), [folder]);
    assert.equal(built.status, 0, built.stderr);
    const host = http.createServer(({ url }, response) => {
      const file = path.join(folder, url === "/" ? "index.html" : url);
      if (!fs.existsSync(file)) return response.writeHead(404).end();
      response.writeHead(200, { "Content-Type": TYPES[path.extname(file)] ?? "application/wasm" }).end(fs.readFileSync(file));
    });
    await once(host.listen(0, "127.0.0.1"), "listening");
    t.after(() => host.close());
    const site = { address: `127.0.0.1:${host.address().port}` };

    const first = await open(t, site);
    await first.press("Lay track");
    await first.drag([-200, 0], [200, 0]);
    await count(first, "tracks", 1);
    await first.press("Train");
    await first.click(-150, 0);
    await first.shows("#inspector dd", "None under it");
    await first.press("Drive it yourself");
    await first.until(({ client, selectedTrain }) => client.trainPose(selectedTrain).speed > 0.5);
    const [download] = await Promise.all([first.page.waitForEvent("download"), first.press("Save")]);

    const second = await open(t, site);
    await second.ready();
    await second.page.setInputFiles("#file", scratchFile(t, "diary.txt", "Dear diary"));
    await second.shows("#toast", "diary.txt: this is not an exported");
    await second.page.setInputFiles("#file", await download.path());
    await count(second, "trains", 1);
  });
});

// Drives the viewer in Chromium as a user would, by pointer and keys.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { until } from "../e2e/harness.js";

export function launchBrowser() {
  const candidates = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)),
  );
  const executablePath = candidates.find((file) => fs.existsSync(file)) ?? assert.fail("no chromium on PATH");
  return chromium.launch({ executablePath });
}

export class Viewer {
  /** Uncaught errors, breaches of the page's policy, and requests to anywhere but its server. */
  faults = [];

  /** `options` are those of a Playwright context, and `fragment`. */
  static async open(browser, server, { fragment = "", ...options } = {}) {
    const context = await browser.newContext({
      viewport: { width: 1200, height: 800 },
      reducedMotion: "reduce",
      ...options,
    });
    const viewer = new Viewer();
    const page = (viewer.page = await context.newPage());
    const home = `http://${server.address}/`;
    page.on("pageerror", (error) => viewer.faults.push(error.stack));
    page.on("request", (request) => request.url().startsWith(home) || viewer.faults.push(request.url()));
    page.on(
      "console",
      (message) => /Content.Security.Policy|Failed to load/i.test(message.text()) && viewer.faults.push(message.text()),
    );
    await page.goto(home + fragment);
    await viewer.#findScene();
    return viewer;
  }

  async #findScene() {
    this.scene = await this.page.evaluateHandle(async () => (await import("/viewer/app.js")).scene);
  }

  async reload() {
    await this.page.reload();
    await this.#findScene();
    await this.ready();
  }

  async close() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  /** Runs a function of the page's scene, in the page. */
  read(question, argument) {
    return this.scene.evaluate(question, argument);
  }

  until(question, argument) {
    return until(() => this.read(question, argument), String(question));
  }

  /** Waits for the first delta. */
  ready() {
    return this.until(({ client }) => client.status === "online" && Boolean(client.settings));
  }

  shows(selector, text) {
    return this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async enter(label, text) {
    await this.page.getByLabel(label).fill(text);
    await this.page.keyboard.press("Enter");
    await this.settled();
  }

  /** Waits until every edit so far has been answered. */
  settled() {
    return this.read(({ edits }) => edits.inTurn(async () => {}));
  }

  /** Whether both ends of an element can be seen. */
  isUncovered(locator) {
    return locator.evaluate((node) => {
      const { left, right, top, height } = node.getBoundingClientRect();
      return [left + 2, right - 2].every((x) => node.contains(document.elementFromPoint(x, top + height / 2)));
    });
  }

  /** The pixel at which a point of the world is drawn. */
  pixel(x, y) {
    return this.read(({ camera }, point) => [camera.left(point.x), camera.top(point.y)], { x, y });
  }

  async click(x, y) {
    await this.page.mouse.click(...(await this.pixel(x, y)));
  }

  /** `midway` runs before the button is let go. */
  async drag(from, to, midway) {
    const { mouse } = this.page;
    await mouse.move(...(await this.pixel(...from)));
    await mouse.down();
    await mouse.move(...(await this.pixel(...to)), { steps: 3 });
    await midway?.();
    await mouse.up();
  }

  /** The texts on the map, once it has been made to draw itself again. */
  writes() {
    return this.page.evaluate(async () => {
      const { prototype } = CanvasRenderingContext2D;
      const [texts, { fillText }] = [[], prototype];
      prototype.fillText = function (text, ...place) {
        texts.push(text);
        fillText.call(this, text, ...place);
      };
      dispatchEvent(new Event("resize"));
      for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
      prototype.fillText = fillText;
      return texts;
    });
  }

  /** Whether anything that moves is drawn at a point of the world. */
  async paints(x, y) {
    const read = ([left, top]) =>
      document.getElementById("traffic").getContext("2d").getImageData(left, top, 1, 1).data[3] > 0;
    return this.page.evaluate(read, await this.pixel(x, y));
  }
}

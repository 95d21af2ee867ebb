// Phones, keyboards, odd names, and servers that hang or start again.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { shuttles, startGuardedServer, startServer, token, until } from "../e2e/harness.js";
import { count, line, open, openWorld, PHONE, shareBrowser } from "./world.js";

/** Runs in the page: the controls that show and are too small for a finger, or stick out of the window. */
function awkwardControls() {
  const isAwkward = ({ width, height, left, right }) => width > 0 && (Math.min(width, height) < 39.5 || left < 0 || right > innerWidth);
  const controls = document.querySelectorAll("button:not(.link), select, summary, input:not([type=checkbox])");
  return [...controls].filter((node) => isAwkward(node.getBoundingClientRect())).map((node) => node.outerHTML);
}

describe("comfort in the viewer", () => {
  shareBrowser();

  test("on a phone, targets fit a finger, Paused shows, and a followed train stays in sight through a pinch", async (t) => {
    const { viewer } = await openWorld(t, [...shuttles(1), ["step", { ticks: 200 }]], PHONE);
    const { page } = viewer;
    assert.ok((await page.locator("#status").boundingBox()).width > 50);
    for (const tool of ["Track", "Stop", "Train", "Select"]) {
      await viewer.press(tool);
      assert.deepEqual(await page.evaluate(awkwardControls), []);
    }
    await page.locator("#events summary").tap();
    await page.locator("#event-list button").first().tap();
    await viewer.press("Follow");
    await viewer.press("west0");
    assert.deepEqual(await page.evaluate(awkwardControls), []);

    const touch = await page.context().newCDPSession(page);
    const fingers = (type, ...lefts) => touch.send("Input.dispatchTouchEvent", { type, touchPoints: lefts.map((x, id) => ({ x, y: 280, id })) });
    const scale = await viewer.read(({ camera }) => camera.scale);
    await fingers("touchStart", 150, 250);
    await fingers("touchMove", 100, 300);
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [{ x: 300, y: 280, id: 1 }] });
    await fingers("touchMove", 80);
    await fingers("touchEnd");
    await viewer.until(({ camera }, before) => camera.scale > 1.9 * before, scale);
    assert.ok(await viewer.read(({ following }) => following));
    const [x, y] = await viewer.read(({ client }) => client.leadingBogie("train0"));
    await until(async () => (await page.evaluate((pixel) => document.elementFromPoint(...pixel)?.id, await viewer.pixel(x, y))) === "traffic");
  });

  test("a long name hides neither Sign out nor what happened, and nothing overlaps on a phone held either way", async (t) => {
    const server = await startGuardedServer(t);
    const id = "The Very Long Named Northern Express to Rovaniemi";
    await (await server.join({ role: "admin" })).play([
      line("main", 0),
      line("other", 50),
      ["add_stop", { id: "far", track: "other", at: 200 }],
      ["add_train", { id, cars: [{ length: 20 }], track: "main", at: 200 }],
      ["set_schedule", { train: id, orders: [{ stop: "far" }] }],
      ["step", { ticks: 5 }],
    ]);
    const viewer = await open(t, server, { ...PHONE, fragment: `#token=${token({ sub: id })}` });
    const { page } = viewer;
    for (const [width, height] of [[390, 720], [720, 390]]) {
      await page.setViewportSize({ width, height });
      await page.locator("#events").evaluate((node) => (node.open = true));
      assert.ok(await viewer.isUncovered(page.getByText("has no route")));
      await page.locator("#event-list button").tap();
      await viewer.shows("#inspector h2", id);
      for (const control of [page.getByText("Sign out"), ...["#trouble", "#speed", "#undo", "#fit"].map((name) => page.locator(name))]) {
        assert.ok(await viewer.isUncovered(control), `${control} at ${width} x ${height}`);
      }
      assert.equal(await page.evaluate((pixel) => document.elementFromPoint(...pixel).id, await viewer.pixel(200, 0)), "traffic");
    }
  });

  test("by keyboard, the map shows its focus, F follows, events take one Tab, and Delete needs a panel", async (t) => {
    const { viewer, state } = await openWorld(t, [...shuttles(3, { length: 100 }), ["step", { ticks: 3000 }]]);
    const { keyboard } = viewer.page;
    const focused = () => viewer.page.evaluate(() => document.activeElement.closest("[id]").id);
    await viewer.shows("#event-list li", "arrived");
    await keyboard.press("Tab");
    assert.equal(await viewer.page.evaluate(() => getComputedStyle(document.activeElement, "::after").borderTopWidth), "3px");
    await viewer.page.locator("#event-list").focus();
    await keyboard.press("Tab");
    assert.equal(await focused(), "tools");
    await keyboard.press("Shift+Tab");
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
    await viewer.shows("#inspector h2", "train");
    await keyboard.press("f");
    assert.ok(await viewer.read(({ following }) => following));

    await viewer.read((scene) => scene.select({ kind: "stop", id: "west0" }));
    await viewer.read(({ camera }) => camera.jumpTo({ x: 0, y: 50_000, scale: 1 }));
    await viewer.page.locator("#inspector").waitFor({ state: "hidden" });
    await keyboard.press("Delete");
    await viewer.settled();
    assert.ok((await state()).stops.west0);
  });

  test("a hung server is soon not Live, and a new world has none of the old one's events or undos", async (t) => {
    const { server, viewer } = await openWorld(t, [...shuttles(1), ["step", { ticks: 200 }]]);
    await viewer.shows("#event-list li", "train0 left");
    await viewer.read((scene) => scene.remove({ kind: "stop", id: "east0" }));
    assert.ok(await viewer.read(({ edits }) => edits.canUndo));
    server.signal("SIGSTOP");
    await viewer.shows("#status", "No answer").finally(() => server.kill());
    const restarted = await startServer(t, ["--memory", "--paused", "--listen", server.address]);
    await (await restarted.connect()).play([line("other", 9000)]);
    await viewer.until(({ state }) => "other" in state.tracks);
    assert.equal(await viewer.page.locator("#event-list li").count(), 0);
    assert.ok(!(await viewer.read(({ edits }) => edits.canUndo)));
  });

  test("a link with a token closes the prompt, and a token's own list of methods is heeded", async (t) => {
    const server = await startGuardedServer(t);
    await (await server.join({})).play(shuttles(1));
    const viewer = await open(t, server, { ...PHONE, fragment: "#token=nonsense" });
    await viewer.press("Cancel");
    await viewer.shows("#notice", "does not accept that token");
    assert.ok(await viewer.isUncovered(viewer.page.locator("#notice")));
    await viewer.page.locator("#notice button").click();
    await viewer.page.evaluate((hash) => (location.hash = hash), `#token=${token({ methods: ["drive"] })}`);
    await count(viewer, "trains", 1);
    assert.ok(await viewer.page.locator("#prompt").isHidden());
    await viewer.click(60, 0);
    await viewer.shows("#inspector button", "Drive it yourself");
    assert.equal(await viewer.page.getByRole("button", { name: /Add stops|Skip|Drop|Remove train/ }).count(), 0);
    assert.ok(await viewer.page.getByRole("button", { name: "Track", exact: true }).isDisabled());
    await viewer.press("Drive it yourself");
    await viewer.shows("#inspector button", "Halt");
  });

  test("a long right-to-left name is cut at its end, and each of the demo's trains has its own colour", async (t) => {
    const server = await startServer(t, ["--memory", "--paused", "--demo"]);
    const client = await server.connect();
    const { trains } = (await client.call("get_state")).state;
    const id = "محطة القطار المركزية الكبرى شمال";
    await client.play([line("far", 9000), ["add_stop", { id, track: "far", at: 200 }]]);
    const viewer = await open(t, server);
    await viewer.ready();
    const liveries = await viewer.page.evaluate(async (ids) => ids.map((await import("/viewer/map/palette.js")).liveryOf), Object.keys(trains));
    assert.equal(new Set(liveries).size, liveries.length);
    await until(async () => (await viewer.writes()).includes(`\u2068${id.slice(0, 27)}…\u2069`));
  });
});

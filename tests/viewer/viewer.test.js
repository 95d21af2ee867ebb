import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { scratchFolder, shuttles, startGuardedServer, startServer, token, until } from "../e2e/harness.js";
import { count, line, open, openWorld, shareBrowser } from "./world.js";

describe("the viewer", () => {
  shareBrowser();

  test("one page builds and schedules, another sees the train arrive, and both outlive a restart", async (t) => {
    const data = scratchFolder(t);
    const server = await startServer(t, ["--data", data]);
    const [builder, watcher] = [await open(t, server), await open(t, server)];
    await watcher.shows("#notice", "No railway here yet");

    await builder.press("Lay track");
    await builder.drag([-250, 0], [-50, 0], async () => {
      await builder.until(({ ghost }) => Math.round(ghost?.track?.length) === 200);
      assert.deepEqual(await watcher.read(({ state }) => Object.keys(state.tracks)), []);
    });
    await count(builder, "tracks", 1);
    await builder.drag([-47, 2], [160, 100]);
    await count(builder, "tracks", 2);
    await count(builder, "junctions", 3);

    await builder.press("Stop");
    await builder.click(-190, 0);
    await count(builder, "stops", 1);
    await builder.click(158, 99);
    await count(builder, "stops", 2);
    await builder.press("Train");
    await builder.click(-190, 0);
    await builder.shows("#hint", "Click stops");
    await builder.click(150, 92);
    await builder.shows("#inspector li", "Birch");
    await builder.click(-190, 0);
    await builder.shows("#inspector li", "Alder");
    await builder.press("Done");
    await builder.page.selectOption("#speed", "50");
    await watcher.shows("#event-list li", "arrived at Birch");
    await builder.page.selectOption("#speed", "1");

    await server.stop();
    for (const viewer of [builder, watcher]) await viewer.shows("#notice", "Offline");
    assert.ok(await builder.page.getByRole("button", { name: "Track", exact: true }).isDisabled());
    const restarted = await startServer(t, ["--data", data, "--listen", server.address]);
    for (const viewer of [builder, watcher]) await viewer.shows("#status", "Live");

    await builder.press("Pause");
    await watcher.shows("#status", "Paused");
    const { state } = await (await restarted.connect()).call("get_state");
    const [[x, y]] = Object.values(state.trains)[0].bogies;
    for (const viewer of [builder, watcher]) await until(() => viewer.paints(x, y));
    await builder.press("Remove train");
    await count(watcher, "trains", 0);
    await until(async () => !(await watcher.paints(x, y)));
  });

  test("a refusal shows the server's message, and what may go is removed", async (t) => {
    const train = ["add_train", { id: "local", cars: [{ length: 20 }], track: "main", at: 50 }];
    const { viewer, client, state } = await openWorld(t, [line("main", 0), train]);
    const refusal = await client.call("remove_track", { track: "main" }).catch((error) => error.message);
    await viewer.press("Remove");
    await viewer.click(300, 0);
    await viewer.shows("#toast", refusal.replace("remove_track: ", ""));
    await viewer.click(40, 0);
    await count(viewer, "trains", 0);
    await viewer.click(300, 0);
    await count(viewer, "tracks", 0);
    assert.deepEqual((await state()).tracks, {});
  });

  test("a drag joins two tracks, and a one-way track runs the way that it was dragged", async (t) => {
    const { viewer, state } = await openWorld(t, [line("south", 0), line("north", 60)]);
    await viewer.press("Track");
    await viewer.drag([100, 1], [300, 59]);
    await count(viewer, "tracks", 3);
    await viewer.page.getByLabel("One way").check();
    await viewer.drag([50, -70], [250, -1]);
    await count(viewer, "tracks", 4);
    const { tracks, junctions } = await state();
    assert.equal(Object.values(junctions).filter(({ sides }) => sides.flat().length === 3).length, 3);
    const { start, end } = Object.values(tracks).find((track) => track.one_way);
    assert.ok(Math.hypot(start.x - 50, start.y + 70) < 1 && Math.hypot(end.x - 250, end.y) < 1);
  });

  test("a train's page shows its turnouts and whom it waits for, and it can be driven", async (t) => {
    const cars = [{ length: 20, count: 2 }];
    const { viewer, client, state } = await openWorld(t, [
      line("main", 0),
      ["lay_track", { id: "spur", from: { track: "main", at: 80 }, pieces: [{ radius: 200, angle: 30 }] }],
      ["add_stop", { id: "far", track: "main", at: 370 }],
      ["add_train", { id: "parked", cars, track: "main", at: 390 }],
      ["add_train", { id: "local", cars, track: "main", at: 100 }],
    ]);
    await viewer.click(70, 0);
    assert.doesNotMatch(await viewer.page.locator("#inspector").innerText(), /None under it/);
    await viewer.shows("#inspector", "(main → main)");
    await client.play([
      ["set_schedule", { train: "local", orders: [{ stop: "far" }] }],
      ["step", { ticks: 1500 }],
    ]);
    await viewer.shows("#inspector button", "parked");
    await viewer.shows("#inspector", "m to far");
    await viewer.press("Drive it yourself");
    await viewer.press("Left");
    await until(async () => (await state()).trains.local.drive?.turn === "left");
    await viewer.press("Step one second");
    await viewer.until(({ client: { tick } }) => tick === 1520);
  });

  test("a double click adds one stop, and a click beside a stop says that there is none", async (t) => {
    const { viewer, state } = await openWorld(t, [line("main", 0)]);
    await viewer.press("Stop");
    await viewer.page.mouse.dblclick(...(await viewer.pixel(300, 0)));
    await viewer.shows("#toast", "Alder is already there");
    assert.deepEqual(Object.keys((await state()).stops), ["Alder"]);
    await viewer.press("Train");
    await viewer.click(50, 0);
    await viewer.shows("#hint", "Click stops");
    await viewer.click(150, 0);
    await viewer.shows("#toast", "no stop there");
  });

  test("the inspector hides neither the train that was picked nor, on a laptop, its own buttons", async (t) => {
    const train = ["add_train", { id: "local", cars: [{ length: 20 }], track: "main", at: 390 }];
    const { server, viewer: laptop } = await openWorld(t, [line("main", 0), train], {
      viewport: { width: 1280, height: 650 },
    });
    const phone = await open(t, server, { viewport: { width: 375, height: 667 } });
    await phone.ready();
    const topmostAt = ([left, top]) => document.elementFromPoint(left, top).id;
    for (const viewer of [phone, laptop]) {
      await viewer.click(380, 0);
      await viewer.shows("#inspector h2", "local");
      assert.equal(await viewer.page.evaluate(topmostAt, await viewer.pixel(380, 0)), "traffic");
    }
    assert.ok(await laptop.page.locator("#inspector").evaluate((node) => node.scrollHeight <= node.clientHeight));
  });

  test("ids and meta stay text, and a train with no route stands out", async (t) => {
    const id = "<img src=x onerror=alert(1)>";
    const { viewer } = await openWorld(t, [
      line("constructor", 0),
      line("toString", 100),
      ["add_stop", { id: "<b>stop</b>", track: "toString", at: 200 }],
      [
        "add_train",
        { id, cars: [{ length: 20 }], track: "constructor", at: 200, meta: { note: "<script>alert(2)</script>" } },
      ],
      ["set_schedule", { train: id, orders: [{ stop: "<b>stop</b>" }] }],
      ["step", { ticks: 5 }],
    ]);
    await viewer.press("1 train is stuck");
    await viewer.shows("#inspector h2", id);
    await viewer.shows("#inspector .badge", "No route");
    await viewer.shows("#inspector pre", "<script>alert(2)</script>");
    await viewer.shows("#event-list li", `${id} has no route`);
    assert.equal(await viewer.page.locator("#inspector, #events").locator("img, b, script").count(), 0);
  });

  test("the mirror keeps to the view, which keys, wheel and fingers move", async (t) => {
    const { viewer } = await openWorld(t, [...shuttles(1), line("remote", 20_000)], {
      hasTouch: true,
      viewport: { width: 390, height: 800 },
    });
    const { page } = viewer;
    const view = () => viewer.read(({ camera: { x, y, scale } }) => ({ x, y, scale }));
    await count(viewer, "tracks", 2);
    await page.mouse.move(...(await viewer.pixel(500, 0)));
    await page.mouse.wheel(0, -1500);
    await viewer.until(({ state }) => Object.keys(state.tracks).join() === "track0");

    const start = await view();
    await page.keyboard.press("ArrowRight");
    assert.ok((await view()).x > start.x);
    const touch = await page.context().newCDPSession(page);
    const fingers = (type, ...lefts) =>
      touch.send("Input.dispatchTouchEvent", { type, touchPoints: lefts.map((x, id) => ({ x, y: 400, id })) });
    await fingers("touchStart", 150, 250);
    await fingers("touchMove", 100, 300);
    await fingers("touchEnd");
    await until(async () => Math.abs((await view()).scale / start.scale - 2) < 0.01);
    await page.keyboard.press("0");
    await count(viewer, "tracks", 2);
  });

  test("a token comes from the link or a prompt, and decides what may be done", async (t) => {
    const server = await startGuardedServer(t);
    const viewer = await open(t, server);
    const { page } = viewer;
    await page.getByRole("combobox", { name: "Token" }).fill(token({ role: "viewer" }));
    await page.keyboard.press("Enter");
    await viewer.shows("#notice", "as soon as someone lays it");
    assert.ok(await page.getByRole("button", { name: "Track", exact: true }).isDisabled());

    const admin = await open(t, server, { fragment: `#token=${token({ role: "admin" })}` });
    await admin.ready();
    assert.doesNotMatch(admin.page.url(), /token/);
    await admin.page.selectOption("#world", { label: "New world…" });
    await admin.page.getByRole("combobox", { name: "New world" }).fill("alps");
    await admin.press("Continue");
    await admin.until(({ client }) => client.session?.world === "alps");
    assert.match(admin.page.url(), /#world=alps$/);
  });
});

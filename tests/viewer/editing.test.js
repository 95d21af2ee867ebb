// Nothing is lost by one slip, by touch or on a slow link, and ordinary jobs can be finished.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { describe, test } from "node:test";
import { startGuardedServer, startServer, token, until } from "../e2e/harness.js";
import { calls, count, line, open, openWorld, PHONE, RAILWAY, shareBrowser, stop } from "./world.js";

/** The server, with that many milliseconds added to each of its answers. */
async function slowLink(t, server, delay) {
  const relay = net.createServer((socket) => {
    const onward = net.connect(server.port, server.host).on("error", () => {});
    socket.on("error", () => {}).on("close", () => onward.destroy()).pipe(onward);
    onward.on("data", (bytes) => setTimeout(() => socket.write(bytes), delay));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => relay.close());
  return { address: `127.0.0.1:${relay.address().port}` };
}

describe("editing in the viewer", () => {
  shareBrowser();

  test("a removal says what it took, a double click takes one thing, and undo brings all back", async (t) => {
    const { viewer, state } = await openWorld(t, RAILWAY);
    const { tracks, stops, trains } = await state();
    await viewer.press("Remove");
    await viewer.page.mouse.dblclick(...(await viewer.pixel(40, 0)));
    await viewer.shows("#toast", "Removed the train local");
    await viewer.click(380, 0);
    await viewer.shows("#toast", "the track main, and with it the stops A, B, C");
    await viewer.press("Undo");
    await count(viewer, "stops", 3);
    await viewer.page.keyboard.press("Control+z");
    await count(viewer, "trains", 1);
    const after = await state();
    assert.deepEqual([after.tracks, after.stops, after.trains], [tracks, stops, trains]);
    await viewer.page.keyboard.press("Control+y");
    await count(viewer, "trains", 0);
    await viewer.press("Redo");
    await count(viewer, "tracks", 0);
  });

  test("a new stop does not take a gone one's place, and a train that named it still comes back whole", async (t) => {
    const { viewer, state } = await openWorld(t, [line("main", 0), stop("Alder", 200), RAILWAY[4], ["set_schedule", { train: "local", orders: [{ stop: "Alder" }] }]]);
    await viewer.press("Remove");
    await viewer.click(200, 0);
    await count(viewer, "stops", 0);
    await viewer.click(40, 0);
    await count(viewer, "trains", 0);
    await viewer.press("Undo");
    await count(viewer, "trains", 1);
    await viewer.reload();
    await viewer.read(({ camera }) => camera.jumpTo({ x: 320, y: 0, scale: 20 }));
    await viewer.until(({ state: { tracks, trains } }) => tracks.main && !trains.local);
    await viewer.press("Stop");
    await viewer.click(320, 0);
    await count(viewer, "stops", 1);
    const after = await state();
    assert.deepEqual([calls(after), Object.keys(after.stops)], ["Alder", ["Birch"]]);
  });

  test("what is being typed outlasts the train's next order, and a schedule laid aside outlasts a reload", async (t) => {
    const { viewer, client, state } = await openWorld(t, RAILWAY);
    await viewer.click(40, 0);
    await viewer.press("A");
    await viewer.page.getByLabel("Leave at").pressSequentially("0:12");
    await client.call("skip_order", { train: "local" });
    await viewer.shows("#inspector li[aria-current=true]", "C");
    await viewer.page.keyboard.type(":30\n");
    await until(async () => (await state()).trains.local.schedule.orders[0].depart_at === 750);
    await viewer.press("Drive it yourself");
    await viewer.shows("#inspector p", "Laid aside: A, B, C");
    assert.equal(await viewer.page.getByRole("button", { name: "Add stops" }).count(), 0);
    await viewer.reload();
    await viewer.click(40, 0);
    await viewer.press("Hand it back");
    await until(async () => calls(await state()) === "ABC");
  });

  test("dropping the present stop sends the train on to the next", async (t) => {
    const { viewer, state } = await openWorld(t, RAILWAY);
    await viewer.click(40, 0);
    await viewer.press("Drop B");
    await until(async () => calls(await state()) === "AC");
    assert.equal((await state()).trains.local.order, 1);
  });

  test("a depot lists its trains, and a stop's limit and a train's priority can be set and undone", async (t) => {
    const stored = ["add_train", { id: "spare", cars: [{ length: 20 }], stop: "Shed" }];
    const { viewer, state } = await openWorld(t, [line("main", 0), ["add_stop", { id: "Shed", track: "main", at: 200, length: 60, depot: true }], stored]);
    const numbers = async () => state().then(({ stops, trains }) => [stops.Shed.limit, trains.spare.priority].join());
    await viewer.click(200, 0);
    await viewer.enter("Name", "Barn");
    await viewer.shows("#toast", "only while it is empty");
    await viewer.enter("Most trains", "2");
    await until(async () => (await numbers()) === "2,");
    await viewer.press("spare");
    await viewer.enter("Priority", "7");
    await until(async () => (await numbers()) === "2,7");
    await viewer.press("Undo");
    await viewer.press("Undo");
    await until(async () => (await numbers()) === ",");
  });

  test("on a phone, the tap that opens a panel presses nothing in it", async (t) => {
    const { viewer } = await openWorld(t, [line("main", 0)], PHONE);
    await viewer.page.evaluate(() => {
      window.clicks = 0;
      document.getElementById("inspector").addEventListener("click", () => window.clicks++, { capture: true });
    });
    await viewer.read(({ camera }) => camera.jumpTo({ x: 200, y: 230, scale: 1 }));
    await viewer.page.touchscreen.tap(...(await viewer.pixel(200, 0)));
    await viewer.shows("#inspector h2", "main");
    assert.equal(await viewer.page.evaluate(() => window.clicks), 0);
    assert.ok((await viewer.page.getByRole("button", { name: "Close" }).boundingBox()).height >= 40);
  });

  test("a schedule is edited in place, a stop renamed, and a driven train handed back", async (t) => {
    const { viewer, client, state } = await openWorld(t, RAILWAY);
    const { page } = viewer;
    await viewer.click(40, 0);
    const placeOfButton = () => page.getByRole("button", { name: "Drive it yourself" }).boundingBox();
    const place = await placeOfButton();
    await client.call("step", { ticks: 2 });
    await viewer.shows("#inspector dd", "B at 0:00:");
    assert.deepEqual(await placeOfButton(), place);

    await viewer.press("C");
    await page.getByLabel("Dwell, seconds").fill("42");
    await page.keyboard.press("Enter");
    await viewer.shows("#inspector li", "42 s");
    await viewer.press("Earlier");
    await until(async () => calls(await state()) === "ACB");
    await viewer.press("Insert after");
    await viewer.click(120, 0);
    await until(async () => calls(await state()) === "ACAB");
    await viewer.press("Done");
    await page.getByRole("button", { name: "Drop C" }).dblclick();
    await until(async () => calls(await state()) === "AAB");

    await viewer.press("Drive it yourself");
    await viewer.press("Hand it back");
    await until(async () => calls(await state()) === "AAB");
    assert.equal((await state()).trains.local.order, 2);

    await viewer.click(220, 0);
    await page.getByLabel("Name").fill("я".repeat(41));
    await page.keyboard.press("Enter");
    await viewer.shows("#toast", "name is too long");
    await page.getByLabel("Name").fill("Z");
    await page.keyboard.press("Enter");
    await until(async () => calls(await state()) === "AAZ");
    await viewer.press("Undo");
    await until(async () => calls(await state()) === "AAB");
  });

  test("on a slow link, each edit builds on the one before", async (t) => {
    const server = await startServer(t);
    const client = await server.connect();
    await client.play(RAILWAY);
    const state = async () => (await client.call("get_state")).state;
    const viewer = await open(t, await slowLink(t, server, 400));
    await viewer.ready();
    await viewer.click(40, 0);
    const pressAtOnce = async (...names) => {
      const buttons = await Promise.all(names.map((name) => viewer.page.getByRole("button", { name, exact: true }).elementHandle()));
      await viewer.page.evaluate((all) => all.forEach((button) => button.click()), buttons);
      await viewer.settled();
    };
    await pressAtOnce("Drop A", "Drop C");
    assert.equal(calls(await state()), "B");
    await viewer.press("Drive it yourself");
    await pressAtOnce("Halt", "Left");
    assert.deepEqual((await state()).trains.local.drive, { speed: 0, turn: "left" });

    await pressAtOnce("Reverse", "Right");
    await client.call("step", { ticks: 5 });
    assert.equal((await state()).trains.local.reversed, true);

    await viewer.press("Track");
    await viewer.drag([50, -40], [150, -40]);
    await viewer.drag([151, -41], [250, -70]);
    await count(viewer, "tracks", 3);
    assert.equal(Object.values((await state()).junctions).filter(({ sides }) => sides.flat().length === 2).length, 1);
  });

  test("a track is doubled and given a direction, and a turnout can be picked", async (t) => {
    const spur = ["lay_track", { id: "spur", from: { track: "main", at: 60 }, pieces: [{ radius: 150, angle: -40 }] }];
    const { viewer, state } = await openWorld(t, [line("main", 0), spur, stop("A", 120)]);
    await viewer.click(60, 0);
    await viewer.shows("#inspector .badge", "Turnout");
    await viewer.page.getByRole("button", { name: "main" }).first().click();
    await viewer.press("Double to the north");
    await count(viewer, "tracks", 3);
    await viewer.page.getByLabel("Direction").selectOption({ label: "Only westwards" });
    const { tracks, stops, junctions } = await until(async () => (await state()).tracks.main.one_way && state());
    assert.deepEqual([tracks.main.start.x, stops.A.at], [400, 280]);
    assert.ok(Object.values(tracks).some(({ start }) => start.y === 4.5));
    assert.ok(Object.values(junctions).some(({ sides }) => sides.flat().length === 3));
    await viewer.press("Undo");
    await until(async () => (await state()).stops.A.at === 120);
  });

  test("the ghost says how it crosses, and a click on a name picks that stop", async (t) => {
    const [, high] = line("high", 60);
    const { viewer } = await openWorld(t, [line("main", 0), ["lay_track", { ...high, from: { ...high.from, z: 8 } }], stop("Abbey Road", 320)]);
    const { x, y, along, across } = await viewer.until(({ names }) => names[0]);
    await viewer.click(x + along - 1, y + across - 1);
    await viewer.shows("#inspector h2", "Abbey Road");
    await viewer.press("Track");
    await viewer.drag([100, -30], [100, 30], () => viewer.until(({ ghost }) => ghost?.label?.endsWith("m · flat crossing")));
    await viewer.drag([200, 30], [200, 90], () => viewer.until(({ ghost }) => ghost?.label?.endsWith("m · bridge")));
  });

  test("the button for stuck trains visits them all, however far apart they are", async (t) => {
    const stuck = [0, 20_000].flatMap((y) => [
      line(`line${y}`, y + 50),
      ["add_train", { id: `train${y}`, cars: [{ length: 20 }], track: `line${y}`, at: 50 }],
      ["set_schedule", { train: `train${y}`, orders: [{ stop: "A" }] }],
    ]);
    const { viewer } = await openWorld(t, [line("main", 0), stop("A", 120), ...stuck, ["step", { ticks: 5 }]]);
    for (const id of ["train0", "train20000", "train0"]) {
      await viewer.press("2 trains are stuck");
      await viewer.until(({ state, selectedTrain }, wanted) => selectedTrain === wanted && Object.keys(state.trains).join() === wanted, id);
    }
    await viewer.read(({ camera }) => camera.jumpTo({ x: -3000, y: 0, scale: 1 }));
    await viewer.page.getByRole("button", { name: "The track ends at" }).click();
    await viewer.until(({ camera }) => camera.x >= 0);
    await until(async () => (await viewer.writes()).includes("The track ends"));
  });

  test("a train out of view is found by part of its name", async (t) => {
    const far = ["add_train", { id: "Kölner Express", cars: [{ length: 20 }], track: "remote", at: 50 }];
    const { viewer } = await openWorld(t, [line("main", 0), line("remote", 20_000), far]);
    await viewer.read(({ camera }) => camera.jumpTo({ x: 0, y: 0, scale: 1 }));
    await count(viewer, "trains", 0);
    await viewer.page.keyboard.press("/");
    await viewer.page.getByRole("combobox", { name: "Find" }).fill("kolner");
    await viewer.press("Continue");
    await viewer.shows("#inspector h2", "Kölner Express");
    await viewer.page.keyboard.press("Delete");
    await viewer.shows("#toast", "Removed the train");
  });

  test("a player sees who is signed in, keeps a good token, and is offered only what is theirs", async (t) => {
    const server = await startGuardedServer(t);
    await (await server.join({ sub: "bob" })).play([line("main", 0)]);
    const viewer = await open(t, server, { fragment: `#token=${token()}` });
    await viewer.ready();
    await viewer.click(200, 0);
    await viewer.shows("#inspector dd", "bob");
    assert.equal(await viewer.page.getByRole("button", { name: "Remove track" }).count(), 0);
    await viewer.press("Enter a token");
    await viewer.page.getByRole("combobox", { name: "Token" }).fill("nonsense");
    await viewer.press("Continue");
    await viewer.shows("#toast", "does not accept that token");
    await viewer.page.goto("about:blank");
    await viewer.page.goto(`http://${server.address}/#token=nonsense`);
    await viewer.shows("#toast", "does not accept that token");
    await viewer.press("ada (player) Sign out");
    await viewer.shows("#notice", "A token is needed");
  });
});

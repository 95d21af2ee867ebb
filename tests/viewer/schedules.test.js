// Changing a schedule changes nothing else, and what is typed into a panel is neither lost nor left wrong.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { until } from "../e2e/harness.js";
import { calls, count, line, openWorld, PHONE, RAILWAY, shareBrowser } from "./world.js";

const progress = (state) => `${calls(state)} ${state.trains.local.status === "idle" ? "over" : state.trains.local.order}`;

describe("schedules in the viewer", () => {
  shareBrowser();

  test("a schedule that has run out is not started again by a drop, a new name, a driver or an undo", async (t) => {
    const once = ["set_schedule", { ...RAILWAY.at(-1)[1], repeat: false, order: 2 }];
    const { viewer, state } = await openWorld(t, [...RAILWAY, once]);
    const after = async (...presses) => {
      for (const name of presses) await viewer.press(name).then(() => viewer.settled());
      return progress(await state());
    };
    await viewer.click(40, 0);
    assert.equal(await after("Drop C"), "AB over");
    assert.equal(await after("Drive it yourself", "Hand it back"), "AB over");
    assert.equal(await after("Remove train", "Undo"), "AB over");
    await viewer.click(220, 0);
    await viewer.enter("Name", "Z");
    assert.equal(await after(), "AZ over");
    await viewer.click(40, 0);
    await viewer.press("Add stops");
    await viewer.click(120, 0);
    assert.equal(await after("Done"), "AZA 2");
    assert.equal(await after("Undo"), "AZ over");
  });

  test("a train keeps to its way through Repeat, a hold and their undoing, and a held key drops one stop", async (t) => {
    const { viewer, client, state } = await openWorld(t, RAILWAY);
    const { page } = viewer;
    await viewer.click(40, 0);
    await viewer.press("B");
    // The answer to the dwell comes while the button is down.
    await page.getByLabel("Dwell, seconds").fill("1");
    await page.getByRole("button", { name: "Hold" }).hover();
    await page.mouse.down();
    await viewer.shows("#inspector li", "1 s");
    await page.mouse.up();
    await viewer.shows("#inspector li", "hold");
    await client.call("step", { ticks: 800 });
    await viewer.shows("#inspector small", "Held until released");
    await page.getByLabel("Repeat").click();
    await viewer.shows("#inspector h3", "Schedule, once");
    assert.equal((await state()).trains.local.why?.cause, "hold");
    await viewer.press("Release");
    await viewer.settled();
    await client.call("step", { ticks: 40 });
    for (let i = 0; i < 3; i++) await viewer.press("Undo");
    await viewer.settled();
    assert.equal(progress(await state()), "ABC 2");

    await page.getByRole("button", { name: "Drop A" }).focus();
    for (let i = 0; i < 2; i++) await page.keyboard.down("Enter").then(() => viewer.settled());
    assert.equal(progress(await state()), "BC 1");
  });

  test("a schedule laid aside follows a stop's new name, and is there in another tab", async (t) => {
    const { viewer, state } = await openWorld(t, RAILWAY);
    await viewer.click(40, 0);
    await viewer.press("Drive it yourself");
    await viewer.click(220, 0);
    await viewer.enter("Name", "Z");
    await viewer.page.evaluate(() => sessionStorage.clear());
    await viewer.reload();
    await viewer.click(40, 0);
    await viewer.press("Hand it back");
    await until(async () => progress(await state()) === "AZC 1");
  });

  test("a refused value is explained and put back, and typing outlasts a change by someone else", async (t) => {
    const { viewer, client, state } = await openWorld(t, RAILWAY);
    const { page } = viewer;
    await viewer.click(40, 0);
    await viewer.enter("Priority", "1.5");
    await viewer.shows("#toast", "Priority: ");
    assert.equal(await page.getByLabel("Priority").inputValue(), "3");
    await viewer.click(220, 0);
    await viewer.enter("Name", "A");
    await viewer.shows("#toast", "Another stop is called A");
    assert.equal(await page.getByLabel("Name").inputValue(), "B");

    await page.getByLabel("Station").pressSequentially("Ab");
    await client.call("set_stop", { stop: "B", limit: 4 });
    await viewer.until(({ state: { stops } }) => stops.B.limit === 4);
    await viewer.settled();
    await page.keyboard.type("bey\n");
    await until(async () => (await state()).stops.B.station === "Abbey");
  });

  test("on a phone, a depot is built and a train sent out of it, and an order's form comes into sight", async (t) => {
    const { viewer, client, state } = await openWorld(t, [line("main", 0), RAILWAY[3]], PHONE);
    const { page } = viewer;
    const tap = async (x, y) => page.touchscreen.tap(...(await viewer.pixel(x, y)));
    await viewer.press("Stop");
    await page.getByLabel("Depot").check();
    await tap(100, 0);
    await count(viewer, "stops", 2);
    await viewer.press("Train");
    await tap(100, 0);
    await viewer.shows("#hint", "Tap stops");
    await tap(320, 0);
    await viewer.press("Done");
    await viewer.shows("#inspector .badge", "In a depot");
    assert.ok(await page.getByRole("button", { name: "Drive it yourself" }).isDisabled());
    await viewer.press("C");
    assert.ok(await viewer.isUncovered(page.getByLabel("Dwell, seconds")));
    await client.call("step", { ticks: 40 });
    assert.equal(Object.values((await state()).trains)[0].status, "running");
    await viewer.press("Drive it yourself");
    await viewer.shows("#inspector button", "Left");
    await page.locator("#inspector").evaluate((node) => (node.scrollTop = 0));
    assert.ok(await viewer.isUncovered(page.getByRole("button", { name: "Left" })));
  });
});

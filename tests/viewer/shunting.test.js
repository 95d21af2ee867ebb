// Coupling, uncoupling and driving.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { until } from "../e2e/harness.js";
import { count, line, openWorld, PHONE, shareBrowser } from "./world.js";

const engine = (id, at, more) => ["add_train", { id, cars: [{ length: 20 }], track: "main", at, ...more }];
const WAGONS = ["add_train", { id: "wagons", cars: [{ length: 15, count: 2, engine: false }], track: "main", at: 200, powered: false, max_speed: 20 }];
const lengths = ({ trains }) => Object.entries(trains).map(([id, { length }]) => `${id} ${length}`).sort().join();

describe("shunting in the viewer", () => {
  shareBrowser();

  test("cars with no engine are placed, fetched and uncoupled, and the uncoupling is undone", async (t) => {
    const { viewer, client, state } = await openWorld(t, [line("main", 0), engine("pilot", 40)], PHONE);
    await viewer.press("Train");
    await viewer.page.getByLabel("Engine").uncheck();
    await viewer.click(200, 0);
    await viewer.shows("#inspector .badge", "Parked");
    assert.equal(await viewer.page.getByRole("button", { name: /Drive it|Add stops/ }).count(), 0);
    const wagons = await viewer.read(({ selectedTrain }) => selectedTrain);

    await viewer.click(30, 0);
    await viewer.press("Couple to…");
    await viewer.click(200, 0);
    await viewer.shows("#inspector li", "couple");
    await client.call("step", { ticks: 1200 });
    await viewer.shows("#inspector small", "4 cars");
    await viewer.until(() => document.getElementById("event-list").textContent.includes("pilot coupled to"));

    await viewer.press("Uncouple…");
    await viewer.click(190, 0);
    await viewer.shows("#toast", "behind car 2");
    const parted = lengths(await state());
    assert.match(parted, /^pilot 40,\S+ 40$/);
    assert.ok(!parted.includes(wagons));
    await viewer.press("Undo");
    await count(viewer, "trains", 1);
    await viewer.press("Redo");
    await until(async () => lengths(await state()) === parted);
  });

  test("undoing a coupling gives each train its own cars, name and ways again, at either end", async (t) => {
    const cars = [{ length: 20, engine: true }, { length: 12, engine: true, flipped: true }];
    const { viewer, state } = await openWorld(t, [
      line("main", 0),
      ["add_train", { id: "front", cars, track: "main", at: 200, priority: 4, meta: { load: "coal" } }],
      ["uncouple", { train: "front", after_car: 0, id: "rear" }],
      ["set_train", { train: "rear", max_speed: 10, priority: 1 }],
    ]);
    const summary = async () => {
      const { front, rear } = (await state()).trains;
      return [front, rear].map(({ cars, bogies, max_speed, priority, meta }) => ({ cars, bogies, max_speed, priority, meta }));
    };
    const before = await summary();
    for (const [own, other, whole] of [[192, 172, "front 32"], [172, 192, "rear 32"]]) {
      await viewer.click(own, 0);
      await viewer.press("Couple to…");
      await viewer.click(other, 0);
      for (const next of ["Undo", "Redo"]) {
        await until(async () => lengths(await state()) === whole);
        await viewer.shows("#inspector dd", "car 2");
        await viewer.press("Undo");
        await count(viewer, "trains", 2);
        assert.deepEqual(await summary(), before);
        if (next === "Undo") await viewer.press("Redo");
      }
    }
  });

  test("a train that touched another comes back from its removal, a little way off", async (t) => {
    const { viewer, state } = await openWorld(t, [line("main", 0), WAGONS, ["uncouple", { train: "wagons", after_car: 0, id: "last" }]]);
    await viewer.press("Remove");
    await viewer.click(175, 0);
    await count(viewer, "trains", 1);
    await viewer.press("Undo");
    await count(viewer, "trains", 2);
    const { head, powered } = (await state()).trains.last;
    assert.deepEqual([head.at, powered], [181, false]);
  });

  test("a schedule couples and uncouples", async (t) => {
    const { viewer, client, state } = await openWorld(t, [line("main", 0), ["add_stop", { id: "Yard", track: "main", at: 70, length: 80 }], engine("pilot", 140), WAGONS]);
    const { page } = viewer;
    await viewer.click(130, 0);
    await viewer.press("Add stops");
    await page.locator("#hint select").selectOption({ label: "A coupling" });
    await viewer.click(190, 0);
    await page.locator("#hint select").selectOption({ label: "A stop" });
    await viewer.click(70, 0);
    await viewer.press("Done");
    await viewer.press("Yard");
    await page.getByLabel("Uncouple behind car").fill("1");
    await page.keyboard.press("Enter");
    await page.getByLabel("Call the rest").fill("rake");
    await page.keyboard.press("Enter");
    await until(async () => (await state()).trains.pilot.schedule.orders[1].as === "rake");
    await page.getByLabel("Repeat").click();
    await viewer.shows("#inspector h3", "Schedule, once");
    await client.call("step", { ticks: 2000 });
    assert.equal(lengths(await state()), "pilot 15,rake 35");
    await viewer.shows("#event-list li", "pilot uncoupled rake");
  });

  test("a train whose partner is gone says so, and can still be removed and brought back", async (t) => {
    const orders = [{ couple: "wagons" }, { stop: "Yard" }];
    const { viewer, state } = await openWorld(t, [
      line("main", 0),
      ["add_stop", { id: "Yard", track: "main", at: 300, length: 80 }],
      engine("pilot", 40),
      WAGONS,
      ["set_schedule", { train: "pilot", orders }],
      ["remove_train", { train: "wagons" }],
      ["step", { ticks: 5 }],
    ]);
    await viewer.click(30, 0);
    await viewer.shows("#inspector small", "Its train to couple is gone");
    await viewer.press("Remove train");
    await viewer.press("Undo");
    await viewer.until(({ edits }) => edits.canRedo);
    assert.deepEqual((await state()).trains.pilot.schedule.orders, [{ stop: "Yard", dwell: 0 }]);
  });

  test("a driver uses throttle and brake, is told what holds the train back, reverses and couples", async (t) => {
    const { viewer, client, state } = await openWorld(t, [
      line("main", 0),
      ["set_track", { track: "main", speed_limit: 5 }],
      ["add_signal", { id: "Home", track: "main", at: 130, hold: true }],
      engine("pilot", 40),
      WAGONS,
    ]);
    const { page } = viewer;
    const drives = (wanted) => until(async () => {
      const { drive } = (await state()).trains.pilot;
      return Object.entries(wanted).every(([name, value]) => drive?.[name] === value);
    }, JSON.stringify(wanted));
    await viewer.click(30, 0);
    await viewer.press("Drive it yourself");
    await page.getByLabel("Drive by").selectOption("throttle");
    await page.getByRole("slider", { name: "Throttle" }).fill("1");
    await drives({ throttle: 1 });
    const place = await page.getByRole("button", { name: "Remove train" }).boundingBox();
    await client.call("step", { ticks: 200 });
    await viewer.shows(".outlook", "Held to the limit of 18 km/h");
    await viewer.shows(".outlook", "stop signal in");

    await viewer.press("Reverse");
    await page.getByRole("slider", { name: "Brake" }).fill("0.5");
    await drives({ throttle: 1, brake: 0.5, reversing: true });
    await viewer.shows(".outlook", "Stopping, to reverse");
    await viewer.press("Reverse");
    await page.getByRole("slider", { name: "Brake" }).fill("0");
    await viewer.press("Couple");
    await drives({ brake: 0, couple: true, reversing: undefined });
    await client.call("step", { ticks: 600 });
    await viewer.shows(".outlook", "The signal Home is at stop");
    assert.deepEqual(await page.getByRole("button", { name: "Remove train" }).boundingBox(), place);

    await client.play([["set_signal", { signal: "Home", hold: false }], ["step", { ticks: 1000 }]]);
    assert.equal(lengths(await state()), "pilot 50");
  });
});

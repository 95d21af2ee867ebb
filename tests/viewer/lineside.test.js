// Signals, and the blades and locks of turnouts.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { until } from "../e2e/harness.js";
import { count, line, openWorld, PHONE, shareBrowser } from "./world.js";

const RAILWAY = [
  line("main", 0),
  ["lay_track", { id: "spur", from: { track: "main", at: 200 }, pieces: [{ radius: 100, angle: 40 }, { length: 80 }] }],
  ["add_stop", { id: "End", track: "spur", at: 120, length: 40 }],
  ["add_train", { id: "local", cars: [{ length: 20 }], track: "main", at: 30 }],
];
const SET_OFF = ["set_schedule", { train: "local", orders: [{ stop: "End" }] }];
const locksIn = ({ junctions }) => Object.values(junctions).flatMap(({ lock = [] }) => lock.map(({ track }) => track)).join();

/** The pixel at which a signal's lamp is drawn, and the name of its colour there. */
const lampOf = (viewer, id) =>
  viewer.read(async ({ state, camera }, signal) => {
    const [{ mastOf }, { palette }] = await Promise.all([import("/viewer/map/signals.js"), import("/viewer/map/palette.js")]);
    const { x, y } = mastOf(state.tracks, state.signals[signal], camera).lamp;
    const pixel = [camera.left(x), camera.top(y)];
    const [...rgb] = document.getElementById("traffic").getContext("2d").getImageData(...pixel, 1, 1).data.slice(0, 3);
    const hex = `#${rgb.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    return { pixel, colour: ["good", "danger"].find((name) => palette[name] === hex) };
  }, id);

describe("signals and turnouts in the viewer", () => {
  shareBrowser();

  test("a signal is placed by touch and held, the train says so, and its lamp shows its aspect", async (t) => {
    const { viewer, client, state } = await openWorld(t, RAILWAY, PHONE);
    const { touchscreen } = viewer.page;
    await viewer.press("Signal");
    const beside = await viewer.pixel(120, -12);
    await touchscreen.tap(...beside);
    await touchscreen.tap(...beside);
    await viewer.shows("#toast", "a signal there already");
    const [[id, { direction }], ...others] = Object.entries((await state()).signals);
    assert.deepEqual([direction, others], ["forward", []]);
    await until(async () => (await lampOf(viewer, id)).colour === "danger");

    await viewer.press("Select");
    await touchscreen.tap(...(await lampOf(viewer, id)).pixel);
    await viewer.press("Hold at stop");
    await until(async () => (await state()).signals[id].hold);
    await client.play([SET_OFF, ["step", { ticks: 600 }]]);
    await viewer.until(({ client, state }) => state.trains.local.why && client.leadingBogie("local")[0] > 100);
    await viewer.click(105, 0);
    await viewer.press(`The signal ${id} is at stop`);
    await viewer.shows("#inspector .badge", "Signal: stop");
    await viewer.press("Undo");
    await until(async () => !(await state()).signals[id].hold);
    await client.call("step", { ticks: 5 });
    await viewer.shows("#inspector .badge", "Signal: clear");
    await until(async () => (await lampOf(viewer, id)).colour === "good");

    await viewer.press("Turn round");
    await viewer.shows("#inspector dd", "west");
    await viewer.press("Remove signal");
    await count(viewer, "signals", 0);
    for (const way of ["backward", "forward", undefined]) {
      await viewer.press("Undo");
      await until(async () => (await state()).signals?.[id]?.direction === way);
    }
  });

  test("a lock strands a train and says why, and the blades move for it once the turnout is free", async (t) => {
    const { viewer, client, state } = await openWorld(t, RAILWAY);
    await viewer.click(200, 0);
    await viewer.shows("#inspector dd", "main to main");
    await viewer.page.getByLabel("To the east").selectOption({ label: "Locked to main" });
    await until(async () => locksIn(await state()) === "main");
    await client.play([SET_OFF, ["step", { ticks: 5 }]]);
    await viewer.press("1 train is stuck");
    await viewer.shows("#inspector dd", "A turnout is locked against it");
    await viewer.press("Undo");
    await until(async () => locksIn(await state()) === "");
    await client.call("step", { ticks: 1000 });
    await viewer.press("Close");
    // Thirty metres along each leg.
    await until(async () => (await viewer.paints(229.55, 4.47)) && !(await viewer.paints(230, 0)));
  });

  test("signals and locks outlast turning their track round, and come back with it", async (t) => {
    const { viewer, state } = await openWorld(t, [...RAILWAY, ["add_signal", { id: "S", track: "spur", at: 60, hold: true }]]);
    await viewer.click(200, 0);
    await viewer.page.getByLabel("To the east").selectOption({ label: "Locked to spur" });
    await until(async () => locksIn(await state()) === "spur");
    const { signals } = await state();
    await viewer.press("spur");
    await viewer.page.getByLabel("Direction").selectOption({ index: 4 });
    await until(() => state().then((now) => now.signals.S.direction === "backward" && locksIn(now) === "spur"));
    await viewer.press("Remove track");
    await viewer.shows("#toast", "the stop End and 1 signal");
    await viewer.press("Undo");
    await viewer.press("Undo");
    await until(() => state().then((now) => now.tracks.spur?.one_way === false && locksIn(now) === "spur"));
    assert.deepEqual((await state()).signals, signals);
    // The turnout has had two new ids by now.
    await viewer.press("Undo");
    await until(async () => locksIn(await state()) === "");
  });
});

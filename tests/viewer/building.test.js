// Figures of track, and what the map writes on track and platforms.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { until } from "../e2e/harness.js";
import { count, line, openWorld, PHONE, shareBrowser } from "./world.js";

const turnouts = ({ junctions }) => Object.values(junctions).filter(({ sides }) => sides.flat().length === 3);

describe("building in the viewer", () => {
  shareBrowser();

  test("an oval, a passing loop and a bridge take one drag each", async (t) => {
    const { viewer, client, state } = await openWorld(t, []);
    const shape = (label) => viewer.page.getByLabel("Shape").selectOption({ label });
    await viewer.press("Track");
    await shape("Oval");
    await viewer.drag([-250, -80], [150, 120]);
    await count(viewer, "tracks", 1);
    assert.deepEqual(Object.values((await state()).junctions).map(({ sides }) => sides.flat().length), [2]);

    await shape("Passing loop");
    await viewer.drag([0, -80], [-30, -90], () => viewer.until(({ ghost }) => ghost?.label?.includes("at least 80 m")));
    // Against the oval's own direction, over the place where it closes, and into its curve.
    await viewer.drag([0, -80], [-250, -20]);
    await count(viewer, "tracks", 2);
    assert.equal(turnouts(await state()).length, 2);
    const [main, loop] = Object.keys((await state()).tracks);
    await client.call("add_train", { cars: [{ length: 20, count: 3 }], track: loop, at: 160 });
    await client.call("add_train", { cars: [{ length: 20, count: 3 }], track: main, at: 65 });

    await shape("Bridge");
    await viewer.drag([135, 20], [300, 20], () => viewer.until(({ ghost }) => ghost?.label?.includes("no room for the ramps")));
    await viewer.drag([20, 20], [300, 20], () => viewer.until(({ ghost }) => ghost?.label?.endsWith("% · bridge")));
    await count(viewer, "tracks", 3);
    const { start, end } = Object.values((await state()).tracks)[2];
    assert.deepEqual([start.z, end.z], [0, 0]);
    await until(async () => (await viewer.writes()).includes("▲ 5.5 m"));
  });

  test("a line is doubled with a way each and crossovers, and a train goes out on one and back on the other", async (t) => {
    const stops = [["West", 50], ["East", 550]].map(([id, at]) => ["add_stop", { id, track: "main", at, length: 60 }]);
    const { viewer, client, state } = await openWorld(t, [line("main", 0, 600), ...stops]);
    const prefer = async (way) => {
      await viewer.page.getByLabel("Direction").selectOption({ label: `Prefer ${way}` });
      await viewer.settled();
    };
    await viewer.click(300, 0);
    await viewer.press("Double to the north");
    await prefer("eastwards");
    await viewer.click(300, 5);
    await viewer.shows("#inspector h2", Object.keys((await state()).tracks)[1]);
    await prefer("westwards");
    await viewer.press("Track");
    await viewer.drag([100, -1], [160, 5.5]);
    await viewer.drag([440, 5.5], [500, -1]);
    await count(viewer, "tracks", 4);
    await client.call("add_train", { id: "local", cars: [{ length: 20, engine: true, count: 2 }], stop: "West" });
    const tracksTo = async (stop, from) => new Set((await client.call("find_route", { train: "local", stop, from })).legs.map(({ track }) => track)).size;
    assert.deepEqual([await tracksTo("East", "West"), await tracksTo("West", "East")], [1, 4]);
  });

  test("ramps, heights and partial limits are written on the map and in the panel", async (t) => {
    const pieces = [{ length: 150, grade: 4 }, { length: 100 }, { length: 150, grade: -2 }];
    const speed_limits = [{ from: 160, to: 240, speed_limit: 10 }];
    const { viewer } = await openWorld(t, [["lay_track", { id: "hump", from: { x: 0, y: 0, heading: 0 }, pieces, speed_limits }]]);
    await viewer.click(20, 0);
    await viewer.shows("#inspector dd", "0 m to 6 m");
    await viewer.shows("#inspector dd", "36 km/h from 160 m to 240 m");
    const written = await viewer.writes();
    for (const text of ["4.0%", "2.0%", "▲ 6 m", "36 km/h"]) assert.ok(written.includes(text), `${text} in ${written}`);
  });

  test("in a terminus, each platform's name is on its own track, and a click there picks it", async (t) => {
    const platforms = Array.from({ length: 8 }, (_, i) => [
      ["lay_track", { id: `road${i}`, from: { x: 4.5 * i + 6 * (i >> 1), y: 0, heading: 93 }, pieces: [{ length: 500 }] }],
      ["add_stop", { id: `P${i}`, track: `road${i}`, at: 70, length: 120 }],
    ]);
    const standing = ["add_train", { id: "local", cars: [{ length: 20, count: 6 }], stop: "P3" }];
    for (const options of [{}, PHONE]) {
      const { viewer, client } = await openWorld(t, [...platforms.flat(), standing], options);
      const names = await viewer.until(({ names }) => names.length > 0 && names.filter(({ thing }) => thing.kind === "stop"));
      assert.equal(names.length, 8);
      for (const { thing, x, y } of names) {
        const { track, distance } = await client.call("nearest", { x, y });
        assert.deepEqual([track, distance], [thing.id.replace("P", "road"), 0]);
        await viewer.click(x, y);
        await viewer.shows("#inspector h2", thing.id);
        await viewer.press("Close");
      }
    }
  });

  test("a train's name picks the train, and a station's name makes an order for the station", async (t) => {
    const platforms = [0, 6].flatMap((y) => [line(`road${y}`, y), ["add_stop", { id: `P${y}`, track: `road${y}`, at: 180, length: 80, station: "Abbey" }]]);
    const { viewer, state } = await openWorld(t, [...platforms, ["add_train", { id: "local", cars: [{ length: 20 }], track: "road0", at: 50 }]]);
    const clickName = async (wanted) => {
      const { x, y } = await viewer.until(({ names }, name) => names.find(({ thing }) => (thing.station ?? thing.id) === name), wanted);
      await viewer.click(x, y);
    };
    await clickName("local");
    await viewer.press("Add stops");
    await clickName("Abbey");
    await clickName("P0");
    await viewer.shows("#inspector li", "P0");
    assert.deepEqual((await state()).trains.local.schedule.orders.map(({ station, stop }) => [station, stop]), [["Abbey", undefined], [undefined, "P0"]]);
  });
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { trackPose } from "../../clients/js/src/index.js";
import { Playhead } from "../../clients/js/src/playhead.js";
import { shuttles, startServer, until } from "../e2e/harness.js";
import { join, play } from "./support.js";

const TOLERANCE = 0.05;
const cars = [{ length: 18, bogie_spacing: 9 }, { length: 26, count: 2 }, { length: 10 }];
const traction = {
  mass: 2e5,
  force: [
    [0, 2e5],
    [25, 6e4],
  ],
  resistance: [2000, 30, 6],
};
const WINDING = [
  { length: 150 },
  { radius: 60, angle: 100, grade: 3 },
  { radius: 90, angle: -140, grade: -2 },
  { length: 150 },
];

/** Curves, grades, a limit, a reversal at a turnout and at buffers, and two laws of acceleration. */
const RAILWAY = [{}, { traction }].flatMap((performance, n) => [
  ["lay_track", { id: `main${n}`, from: { x: 5000 * n, y: -70_000, heading: 33 }, pieces: WINDING }],
  [
    "lay_track",
    {
      id: `spur${n}`,
      from: { track: `main${n}`, at: 500, direction: "backward" },
      pieces: [{ radius: 120, angle: -70 }],
      speed_limit: 8,
    },
  ],
  ["add_stop", { id: `home${n}`, track: `main${n}`, at: 60 }],
  ["add_stop", { id: `yard${n}`, track: `spur${n}`, at: 100 }],
  ["add_train", { id: `train${n}`, cars, stop: `home${n}`, acceleration: 2, braking: 2, ...performance }],
  ["set_schedule", { train: `train${n}`, orders: [{ stop: `yard${n}`, dwell: 1 }, { stop: `home${n}` }] }],
]);

const apart = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** The largest distance between a pose's bogies and the server's. */
function errorOf(pose, train) {
  const bogies = pose.cars.flatMap((car) => car.bogies);
  assert.equal(bogies.length, train.bogies.length);
  return Math.max(...bogies.map((bogie, i) => apart(bogie, train.bogies[i])));
}

test("poses from motion are within 5 cm of the server's at every tick", async (t) => {
  const client = await join(t, await startServer(t));
  await play(client, [["subscribe", { detail: "motion" }], ...RAILWAY]);
  let [worst, deltas] = [0, 0];
  client.on("change", () => deltas++);
  const TICKS = 2400;
  for (let tick = 1; tick <= TICKS; tick++) {
    const [, { state }] = await play(client, [["step", { ticks: 1 }], ["get_state"]]);
    for (const [id, train] of Object.entries(state.trains)) {
      worst = Math.max(worst, errorOf(client.trainPose(id), train));
      assert.ok(apart(client.leadingBogie(id), train.bogies.at(train.reversed ? -1 : 0)) < TOLERANCE);
    }
  }
  t.diagnostic(`worst error ${worst.toFixed(4)} m, from ${deltas} deltas in ${TICKS} ticks`);
  assert.ok(worst < TOLERANCE, `${worst} m`);
  assert.ok(deltas < TICKS / 4, "most poses must have been worked out, not sent");
  assert.ok(client.log.events.filter(({ type }) => type === "reversed").length >= 4);
});

test("poses from bogies are within 5 cm of the server's at ticks that were not sent", async (t) => {
  const server = await startServer(t);
  const [driver, client] = [await join(t, server), await join(t, server)];
  await play(driver, RAILWAY);
  await client.call("subscribe", { every: 2 });
  let worst = 0;
  for (let tick = 1; tick < 1600; tick += 2) {
    const [, { state }] = await play(driver, [["step", { ticks: 1 }], ["get_state"], ["step", { ticks: 1 }]]);
    await client.call("hello");
    for (const [id, train] of Object.entries(state.trains))
      worst = Math.max(worst, errorOf(client.trainPose(id, tick), train));
  }
  t.diagnostic(`worst error ${worst.toFixed(4)} m`);
  assert.ok(worst > 0 && worst < TOLERANCE, `${worst} m`);
});

for (const detail of ["motion", "bogies"]) {
  test(`in a running world, poses from ${detail} move between ticks and never backward`, async (t) => {
    const client = await join(t, await startServer(t));
    await play(client, [
      ["subscribe", { detail }],
      ...shuttles(1),
      ["step", { ticks: 200 }],
      ["set_clock", { paused: false }],
    ]);
    const xs = [];
    await until(() => xs.push(client.trainPose("train0").cars[0].x) && client.tick > 220 && xs.length > 60);
    assert.deepEqual(
      xs,
      [...xs].sort((a, b) => a - b),
    );
    const [early, late] = [client.tick - 3.3, client.tick - 3.2].map(
      (tick) => client.trainPose("train0", tick).cars[0],
    );
    assert.ok(late.x > early.x && late.x - early.x < 0.2);
  });
}

for (const detail of ["motion", "bogies"]) {
  test(`with ${detail}, no car turns round, vanishes or shows twice as trains couple nose to nose and part`, async (t) => {
    const client = await join(t, await startServer(t));
    await play(client, [
      ["subscribe", { detail }],
      ["lay_track", { id: "hill", from: { x: 0, y: 0, heading: 90 }, pieces: [{ length: 300 }], grade: 10 }],
      ["add_train", { id: "up", cars: [{ length: 20 }], track: "hill", at: 100 }],
      ["add_train", { id: "down", cars: [{ length: 12 }, { length: 14 }], track: "hill", at: 120, direction: "backward" }],
      ["drive", { train: "up", speed: 5, couple: true }],
    ]);
    // A running world is drawn a few ticks in the past.
    const check = () => {
      const poses = Object.keys(client.state.trains).flatMap((id) => client.trainPose(id, client.tick - 3).cars);
      const ways = poses.map(({ car, heading, pitch }) => `${car.length} ${Math.round(heading)} ${Math.round(pitch)}`);
      assert.deepEqual(ways.sort(), ["12 270 -6", "14 270 -6", "20 90 6"]);
    };
    while (client.state.trains.down) await client.call("step", { ticks: 2 }).then(check);
    assert.deepEqual(client.state.trains.up.cars.map(({ flipped }) => flipped), [true, true, undefined]);
    await play(client, [["step", { ticks: 10 }], ["uncouple", { train: "up", after_car: 0 }]]).then(check);
  });
}

test("a car points the way of its nose, and trackPose agrees with the server", async (t) => {
  const client = await join(t, await startServer(t));
  await play(client, [["subscribe", { detail: "motion" }], ...RAILWAY]);
  const track = client.state.tracks.main0;
  for (let at = 0; at < 400; at += 37) {
    const pose = trackPose(track, at);
    const near = await client.call("nearest", { x: pose.x, y: pose.y });
    assert.ok(
      apart([pose.x, pose.y, pose.z, pose.heading, at], [near.x, near.y, near.z, near.heading, near.at]) < 0.005,
    );
  }
  await client.call("lay_track", {
    id: "hill",
    from: { x: 0, y: 0, heading: 90 },
    pieces: [{ length: 100 }],
    grade: 10,
  });
  await client.call("add_train", { id: "down", cars: [{ length: 20 }], track: "hill", at: 40, direction: "backward" });
  const [{ y, z, heading, pitch }] = client.trainPose("down").cars;
  assert.ok(apart([y, z, heading, pitch], [50, 5, 270, -5.71]) < 0.06);
});

test("the playhead runs evenly through jitter, and jumps only after a long gap", () => {
  const clock = { paused: false, speed: 1, tick_rate: 20 };
  const playhead = new Playhead();
  playhead.observe(1000, clock, 0, 150);
  let shown = playhead.at(0);
  for (let time = 1, tick = 1; time < 20_000; time++) {
    for (; tick * 50 + ((tick * 7919) % 90) <= time; tick++) playhead.observe(1000 + tick, clock, time, 150);
    const pace = (playhead.at(time) - shown) * 50;
    assert.ok(pace > 0.85 && pace < 1.15, `pace ${pace} at ${time} ms`);
    shown = playhead.at(time);
    assert.ok(shown <= 1000 + tick - 1, "it must not outrun what has arrived");
  }
  playhead.observe(9000, clock, 20_000, 150);
  assert.equal(playhead.at(20_000), 8997);
});

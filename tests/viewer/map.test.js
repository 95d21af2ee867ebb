// The parts of the viewer that need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findBridges } from "../../clients/viewer/map/bridges.js";
import { stretchesIn } from "../../clients/viewer/map/outline.js";
import { findTrouble } from "../../clients/viewer/trouble.js";

const level = (x, y, z, heading, length = 200) => ({
  length,
  start: { x, y, z, heading },
  pieces: [{ length, grade: 0 }],
});
const waiting = (...others) => ({ status: "waiting", waiting_for: others });

test("a bridge is where a track passes clear over another, at whatever height", () => {
  const [under, over, flat, beside] = [
    level(0, 0, 300, 0),
    level(50, -80, 306, 90),
    level(150, -80, 300, 90),
    level(0, 500, 320, 0),
  ];
  const bridges = findBridges([under, over, flat, beside], 5);
  assert.deepEqual(
    bridges.map(({ track, from, to }) => [track, Math.round((from + to) / 2)]),
    [[over, 80]],
  );
  assert.deepEqual(findBridges([under, over], 7), []);
});

test("only the part of a long track that is in view is drawn", () => {
  const track = level(0, 0, 0, 0, 2 ** 19);
  assert.deepEqual(stretchesIn(track, { min_x: 1024, max_x: 2048, min_y: -5, max_y: 5 }), [[1024, 2048]]);
  assert.deepEqual(stretchesIn(track, { min_x: 1024, max_x: 2048, min_y: 1, max_y: 5 }), []);
});

test("a ring of waiting trains is a deadlock, but a queue is not", () => {
  const trains = {
    a: waiting("b"),
    b: waiting("a"),
    behind: waiting("a"),
    queued: waiting("parked"),
    parked: { status: "idle" },
    lost: { status: "no_route" },
  };
  const reported = new Set(["parked"]);
  assert.deepEqual(Object.fromEntries(findTrouble(trains, reported)), {
    a: "Deadlock",
    b: "Deadlock",
    lost: "No route",
  });
  assert.equal(reported.size, 0, "a reported train that waits no more is forgotten");
});

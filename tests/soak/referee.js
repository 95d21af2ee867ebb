// Looks for collisions from outside, in the bogie positions that a subscriber is sent.
import assert from "node:assert/strict";

// The default clearance and headroom, less the amount by which a car's chord cuts a curve.
const NEAR_IN_PLAN = 2.5;
const NEAR_IN_HEIGHT = 4.5;

const inPlan = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Points at most a metre apart, from a train's first bogie to its last. */
function outline({ bogies }) {
  return bogies.slice(1).flatMap((to, index) => {
    const from = bogies[index];
    const steps = Math.max(1, Math.ceil(inPlan(from, to)));
    return Array.from({ length: steps + 1 }, (_, n) => from.map((c, axis) => c + ((to[axis] - c) * n) / steps));
  });
}

function collide(a, b) {
  if (inPlan(a.bogies[0], b.bogies[0]) > a.length + b.length + NEAR_IN_PLAN) return false;
  const others = outline(b);
  const touch = (p, q) => inPlan(p, q) < NEAR_IN_PLAN && Math.abs(p[2] - q[2]) < NEAR_IN_HEIGHT;
  return outline(a).some((p) => others.some((q) => touch(p, q)));
}

export class Referee {
  frames = 0;

  see({ tick, trains }) {
    this.frames++;
    const all = Object.entries(trains);
    for (const [index, [id, train]] of all.entries()) {
      for (const [otherId, other] of all.slice(0, index)) {
        if (collide(train, other)) assert.fail(`${id} and ${otherId} collide at tick ${tick}`);
      }
    }
  }
}

// Checks that the scheduled trains keep arriving, whatever the players do.
import assert from "node:assert/strict";

// Under half of what they make among the players, at the speed that the soak gives the clock.
const LEAST_ARRIVALS_A_MINUTE = 50;
// Twenty minutes on the world's clock. Among the players, a train may need about half of that.
const LONGEST_GAP_TICKS = 20 * 60 * 20;

export class Progress {
  arrivalsByQuarter = [];
  couplings = 0;
  longestGapTicks = 0;
  #arrivals = 0;
  #lastArrivalTicks;

  /** Follows the trains that have a schedule in `ground`, and not those that players add. */
  constructor(ground) {
    const services = Object.keys(ground.trains).filter((id) => ground.trains[id].schedule?.orders.length > 0);
    this.#lastArrivalTicks = new Map(services.map((id) => [id, 0]));
  }

  see({ tick, trains, events }) {
    for (const event of events) {
      if (event.type === "coupled") this.couplings++;
      if (event.type !== "arrived" || !this.#lastArrivalTicks.has(event.train)) continue;
      this.#arrivals++;
      this.#lastArrivalTicks.set(event.train, event.tick);
    }
    for (const [id, last] of this.#lastArrivalTicks) {
      this.longestGapTicks = Math.max(this.longestGapTicks, tick - last);
      if (tick - last > LONGEST_GAP_TICKS) assert.fail(`${id} has not arrived since tick ${last}: ${JSON.stringify(trains[id])}`);
    }
  }

  endQuarter(minutes) {
    this.arrivalsByQuarter.push(this.#arrivals);
    assert.ok(this.#arrivals >= LEAST_ARRIVALS_A_MINUTE * minutes, `traffic has all but stopped: arrivals by quarter are ${this.arrivalsByQuarter}`);
    this.#arrivals = 0;
  }
}

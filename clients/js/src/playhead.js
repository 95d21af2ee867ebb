/** @import { Clock } from "../types/protocol.js" */

// An error is worked off over this long, so that trains never jump or run backward for jitter.
const SLEW_MS = 1000;
const LARGEST_SLEW_MS = 500;

/** The tick to draw: the server's, a little late, advancing evenly. Times are in milliseconds. */
export class Playhead {
  #tick = 0;
  #time = 0;
  #ticksPerMs = 0;
  #correction = 0;
  #floor = 0;

  /** @param {number} time */
  at(time) {
    const elapsed = Math.max(0, time - this.#time);
    const corrected = this.#correction * Math.min(1, elapsed / SLEW_MS);
    return Math.max(this.#floor, this.#tick + elapsed * this.#ticksPerMs + corrected);
  }

  /**
   * @param {number} tick
   * @param {number} time
   */
  hold(tick, time) {
    this.#tick = this.#floor = tick;
    this.#time = time;
    this.#ticksPerMs = this.#correction = 0;
  }

  /**
   * Takes word that the server is at `tick`.
   * @param {number} tick
   * @param {Clock} clock
   * @param {number} time
   * @param {number} delay How far behind to run.
   */
  observe(tick, clock, time, delay) {
    if (clock.paused) {
      this.hold(tick, time);
      return;
    }
    const ticksPerMs = (clock.tick_rate * clock.speed) / 1000;
    const shown = this.at(time);
    const target = tick - delay * ticksPerMs;
    // Word of a tick may come at any time within it, which in slow motion is long.
    const isClose = Math.abs(target - shown) <= Math.max(LARGEST_SLEW_MS * ticksPerMs, 1 + delay * ticksPerMs);
    const mostSlew = LARGEST_SLEW_MS * ticksPerMs;
    this.#tick = isClose ? shown : target;
    this.#correction = isClose ? Math.min(Math.max(target - shown, -mostSlew), mostSlew) : 0;
    this.#floor = Math.min(this.#floor, tick);
    this.#ticksPerMs = ticksPerMs;
    this.#time = time;
  }
}

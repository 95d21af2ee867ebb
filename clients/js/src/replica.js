import { applyDelta, clearState, emptyState } from "./mirror.js";
import { Playhead } from "./playhead.js";
import { History } from "./poses.js";

/** @import { Clock, Delta, Settings } from "../types/protocol.js" */

const HISTORY_SECONDS = 1;

/** All that a client knows of its world: the mirror, the time, and how trains move. */
export class Replica {
  state = emptyState();
  /** @type {Clock} */
  clock = { paused: true, speed: 1, tick_rate: 20 };
  /** @type {Settings | undefined} */
  settings;
  history = new History();
  playhead = new Playhead();
  /** Ticks between samples of a moving train. */
  every = 1;
  #delay;
  /** @type {Delta[]} */
  #parts = [];

  /** @param {number} delay */
  constructor(delay) {
    this.#delay = delay;
  }

  /**
   * Holds parts back until the last, so that nobody sees half a delta.
   * @param {Delta} part
   * @returns {Delta[]} The parts that have now been applied.
   */
  receive(part) {
    this.#parts.push(part);
    if (part.more) return [];
    const parts = this.#parts.splice(0);
    const changed = new Set();
    for (const each of parts) {
      applyDelta(this.state, each);
      this.clock = each.clock ?? this.clock;
      this.settings = each.settings ?? this.settings;
      if (each.reset) this.history.clear();
      for (const [id, change] of Object.entries(each.patch?.trains ?? {})) {
        if (change === null) this.history.forget(id);
        changed.add(id);
      }
    }
    this.observe(part.tick);
    const keepFrom = this.playhead.at(performance.now()) - HISTORY_SECONDS * this.clock.tick_rate;
    for (const id of changed) {
      const train = this.state.trains[id];
      if (train) this.history.record(id, { tick: part.tick, train }, { every: this.every, keepFrom });
    }
    return parts;
  }

  /** @param {number} tick */
  observe(tick) {
    const betweenSamples = (1000 * this.every) / (this.clock.tick_rate * this.clock.speed);
    this.playhead.observe(tick, this.clock, performance.now(), this.#delay + betweenSamples);
  }

  /** With no server to correct them, trains stand where they are. */
  freeze() {
    const now = performance.now();
    this.playhead.hold(this.playhead.at(now), now);
    this.#parts = [];
  }

  clear() {
    clearState(this.state);
    this.history.clear();
    this.freeze();
  }
}

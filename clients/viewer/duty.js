// How far a train has got with its schedule. The server shows one that has run out as still at its last
// order. Here it is one past the last, so that setting the schedule again does not send the train off again.

/** @import { Train } from "../js/types/protocol.js" */
/** @import { Command } from "./inverse.js" */
/** @typedef {Pick<Train, "schedule" | "order">} Duty */

/**
 * @param {Duty & Pick<Train, "status" | "depot" | "why">} train
 * @returns {Duty}
 */
export function dutyOf({ schedule, order, status, depot, why }) {
  const { orders, repeat } = schedule;
  const isAtRest = status === "idle" || (depot !== undefined && !why && orders[order]?.stop === depot);
  return { schedule, order: isAtRest && !repeat ? orders.length : order };
}

/**
 * @param {string} train
 * @param {Duty} duty
 * @param {boolean} [resume] It keeps to its present target, and to its dwell there, if the schedule has that.
 * @returns {Command}
 */
export const assigning = (train, { schedule, order }, resume) => ({ method: "set_schedule", params: { train, ...schedule, order, resume } });

/**
 * @param {Duty} duty
 * @param {string} stop
 * @param {string} name
 * @returns {Duty}
 */
export function withStopRenamed({ schedule, order }, stop, name) {
  const rename = (/** @type {string | undefined} */ id) => (id === stop ? name : id);
  const orders = schedule.orders.map((each) => ({ ...each, stop: rename(each.stop), via: rename(each.via) }));
  return { schedule: { ...schedule, orders }, order };
}

/**
 * The server starts no schedule past its end, but one whose last order is skipped ends there.
 * @param {Command} command
 * @returns {Command[]}
 */
export function spelledOut(command) {
  if (command.method !== "set_schedule") return [command];
  const { train, orders, repeat = true, order = 0 } = command.params;
  if (order < orders.length) return [command];
  if (repeat || orders.length === 0) return [{ ...command, params: { ...command.params, order: undefined } }];
  return [
    { ...command, params: { train, orders, repeat, order: orders.length - 1 } },
    { method: "skip_order", params: { train }, back: [] },
  ];
}

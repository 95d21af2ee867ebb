// The server does not take a train back in every state that it can be left in. These are the nearest
// that it does take, so that undo does not lose the train.

/** @import { State } from "../js/types/protocol.js" */
/** @import { Command } from "./inverse.js" */

const STAND_IN_METRES = 0.1;

/**
 * Nothing can stand in for a train, so an order to couple to one that is gone is left out.
 * @param {Command} command
 * @param {(train: string) => boolean} isThere
 * @returns {Command}
 */
function withoutGoneTrains(command, isThere) {
  if (command.method !== "set_schedule") return command;
  const { orders: all, order = 0 } = command.params;
  const orders = all.filter(({ couple }) => couple === undefined || isThere(couple));
  if (orders.length === all.length) return command;
  const served = orders.filter((each) => all.indexOf(each) < order);
  return { ...command, params: { ...command.params, orders, order: served.length } };
}

/**
 * A schedule may go on naming a stop that is gone, but cannot be given one. So each missing stop is
 * there for just as long as the schedules are being set.
 * @param {Command[]} commands
 * @param {State} state
 * @returns {Command[] | undefined} Nothing if nothing is missing.
 */
export function withStandIns(commands, { stops, trains }) {
  const added = commands.flatMap(({ method, params }) => (method === "add_stop" ? [params] : []));
  const known = [...Object.entries(stops).map(([id, { station }]) => ({ id, station })), ...added];
  const placed = commands.flatMap(({ method, params }) => (method === "add_train" ? [params] : []));
  /** @type {Map<string, Command>} */
  const standIns = new Map();
  for (const { method, params } of commands) {
    if (method !== "set_schedule") continue;
    const [train, fresh] = [trains[params.train], placed.find(({ id }) => id === params.train)];
    const track = fresh?.track ?? train?.head?.track ?? stops[fresh?.stop ?? train?.depot ?? ""]?.track;
    for (const { stop, via, station } of params.orders) {
      const id = stop ?? via ?? station;
      if (id === undefined || known.some((each) => (station === undefined ? each.id : each.station) === id)) continue;
      standIns.set(id, { method: "add_stop", params: { id, station, track, at: STAND_IN_METRES / 2, length: STAND_IN_METRES }, back: [] });
    }
  }
  const made = commands.flatMap(({ method, params }) => (method === "add_train" || method === "uncouple" ? [params.id] : []));
  const kept = commands.map((command) => withoutGoneTrains(command, (id) => Object.hasOwn(trains, id) || made.includes(id)));
  if (standIns.size === 0 && kept.every((command, i) => command === commands[i])) return undefined;
  /** @type {Command[]} */
  const removals = [...standIns.keys()].map((stop) => ({ method: "remove_stop", params: { stop }, back: [] }));
  return [...standIns.values(), ...kept, ...removals];
}

/**
 * Trains that were uncoupled may touch, but none may be added so near another.
 * @param {Command[]} commands
 * @param {number} metres
 * @returns {Command[][]} The same, with the train that far one way along its track, and the other.
 */
export function nudged(commands, metres) {
  const index = commands.findIndex(({ method, params }) => method === "add_train" && typeof params.at === "number");
  const command = commands[index];
  if (command?.method !== "add_train") return [];
  const { method, params } = command;
  return [metres, -metres].map((by) => commands.map((each, i) => (i === index ? { method, params: { ...params, at: Number(params.at) + by } } : each)));
}

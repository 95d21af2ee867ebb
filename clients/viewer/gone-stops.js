// A schedule may go on naming a stop that is gone, but cannot be given one. Undo has to give it one
// all the same, or a train would be lost for having called at a stop that was removed before it.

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
  const next = orders.findIndex((each) => all.indexOf(each) >= order);
  return { ...command, params: { ...command.params, orders, order: next > 0 ? next : undefined } };
}

/**
 * The same commands, with each missing stop there for just as long as the schedules are being set.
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

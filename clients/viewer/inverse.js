// For each edit that the page makes, the commands that take it back.
import { assigning, dutyOf } from "./duty.js";
import { lockedOn, locking } from "./locks.js";

/** @import { Methods, Place, Signal, State, Stop, Track, Train } from "../js/types/protocol.js" */
/**
 * One that is only a step towards something else says itself what takes it `back`. For `leg`, see locks.js.
 * @typedef {{[Method in keyof Methods]: {method: Method, params: Methods[Method]["params"], back?: Command[], leg?: Place}}[keyof Methods]} Command
 */

/**
 * @param {string} id
 * @param {Track} track
 * @returns {Command}
 */
export function layAgain(id, { start, pieces, one_way, preferred, only, speed_limit, speed_limits, owner, meta }) {
  const shapes = pieces.map(({ length, radius, angle, grade }) => (radius ? { radius, angle, grade } : { length, grade }));
  const rules = { one_way, preferred, only, speed_limit, speed_limits };
  return { method: "lay_track", params: { id, from: start, pieces: shapes, ...rules, owner, meta } };
}

/**
 * @param {string} id
 * @param {Stop} stop
 * @returns {Command}
 */
export function addStopAgain(id, { track, at, length, station, over_joins, depot, limit, owner, meta }) {
  return { method: "add_stop", params: { id, track, at, length, station, over_joins, depot, limit, owner, meta } };
}

/**
 * @param {string} id
 * @param {Signal} signal
 * @returns {Command}
 */
export function addSignalAgain(id, { track, at, direction, hold, owner, meta }) {
  return { method: "add_signal", params: { id, track, at, direction, hold, owner, meta } };
}

/**
 * @param {string} train
 * @param {Train} was
 * @param {boolean} [resume]
 * @returns {Command[]}
 */
function ordersAgain(train, was, resume) {
  const { drive, powered } = was;
  if (powered === false) return [];
  if (drive) {
    const { speed, throttle, brake, turn, couple } = drive;
    return [{ method: "drive", params: { train, ...(throttle === undefined ? { speed } : { throttle, brake }), turn, couple } }];
  }
  return [assigning(train, dutyOf(was), resume)];
}

/**
 * It comes back standing, where it was.
 * @param {string} id
 * @param {Train} train
 * @returns {Command[]}
 */
function addTrainAgain(id, train) {
  const { cars, max_speed, acceleration, braking, can_reverse, priority, powered, owner, meta } = train;
  // Where the cars have masses, the train's traction is only their sum.
  const traction = cars.every(({ mass }) => mass !== undefined) ? undefined : train.traction;
  const stock = { cars, max_speed, acceleration, braking, can_reverse, priority, class: train.class, traction, powered };
  const place = train.head ? { ...train.head, reversed: train.reversed, turnouts: train.turnouts } : { stop: train.depot };
  return [{ method: "add_train", params: { id, ...stock, ...place, owner, meta } }, ...ordersAgain(id, train)];
}

/**
 * Splits a train that was coupled, and gives each part what it had.
 * @param {Methods["couple"]["params"]} params
 * @param {Train} whole
 * @param {State} before
 * @returns {Command[]}
 */
function partAgain({ train, other }, whole, { trains }) {
  /** @type {(end: number) => number} */
  const shift = (end) => Math.hypot(...[0, 1].map((axis) => (whole.bogies?.at(end)?.[axis] ?? 0) - (trains[train].bogies?.at(end)?.[axis] ?? 0)));
  /** @type {(front: string, rear: string) => Command} */
  const split = (front, rear) => ({ method: "uncouple", params: { train: front, after_car: trains[shift(0) < shift(-1) ? train : other].cars.length - 1, id: rear } });
  // The front part always keeps the id. If that part was the other train, the whole takes its id first.
  /** @type {Command[]} */
  const renaming = shift(0) < shift(-1) ? [] : [{ method: "couple", params: { train: other, other: train } }, split(other, train)];
  /** @type {(id: string) => Command[]} */
  const restore = (id) => {
    const { max_speed, acceleration, braking, can_reverse, priority = null, class: kind = null, meta = null, owner } = trains[id];
    return [
      { method: "set_train", params: { train: id, max_speed, acceleration, braking, can_reverse, priority, class: kind } },
      { method: "set_meta", params: { train: id, meta } },
      ...(owner === whole.owner ? [] : [/** @type {Command} */ ({ method: "set_owner", params: { train: id, owner: owner ?? null } })]),
      ...ordersAgain(id, trains[id]),
    ];
  };
  const steps = [split(train, other), ...renaming, ...restore(train), ...restore(other)];
  return steps.map((step, i) => ({ ...step, back: i === 0 ? [{ method: "couple", params: { train, other } }] : [] }));
}

/**
 * @param {State} state
 * @param {string} track
 */
export const stopsOn = (state, track) =>
  Object.entries(state.stops).filter(([, stop]) => stop.track === track || stop.legs?.some((leg) => leg.track === track));

/**
 * @param {State} state
 * @param {string} track
 */
export const signalsOn = ({ signals = {} }, track) => Object.entries(signals).filter(([, signal]) => signal.track === track);

/**
 * @param {Command} command
 * @param {Record<string, unknown>} result
 * @param {State} before
 * @returns {Command[]}
 */
function inverseOf({ method, params, back }, result, before) {
  if (back) return back;
  const { tracks, stops, trains, junctions, signals = {} } = before;
  const made = String(result.id);
  switch (method) {
    case "lay_track":
      return [{ method: "remove_track", params: { track: made } }];
    case "add_stop":
      return [{ method: "remove_stop", params: { stop: made } }];
    case "add_train":
      return [{ method: "remove_train", params: { train: made } }];
    case "remove_track":
      return [
        layAgain(params.track, tracks[params.track]),
        ...stopsOn(before, params.track).map((each) => addStopAgain(...each)),
        ...signalsOn(before, params.track).map((each) => addSignalAgain(...each)),
        ...lockedOn(before, params.track).map((junction) => locking(junction, junction.lock ?? [])),
      ];
    case "add_signal":
      return [{ method: "remove_signal", params: { signal: made } }];
    case "remove_signal":
      return [addSignalAgain(params.signal, signals[params.signal])];
    case "set_signal":
      return [{ method, params: { signal: params.signal, hold: signals[params.signal].hold } }];
    case "set_junction":
      return [locking(junctions[params.junction], junctions[params.junction].lock ?? [])];
    case "remove_stop":
      return [addStopAgain(params.stop, stops[params.stop])];
    case "remove_train":
      return addTrainAgain(params.train, trains[params.train]);
    case "set_track": {
      const { one_way, preferred = null } = tracks[params.track];
      return [{ method, params: { track: params.track, one_way, preferred } }];
    }
    case "set_stop": {
      const { station = null, limit = null } = stops[params.stop];
      return [{ method, params: { stop: params.stop, station, limit } }];
    }
    case "set_train":
      return [{ method, params: { train: params.train, priority: trains[params.train].priority ?? null } }];
    case "uncouple":
      return [{ method: "couple", params: { train: params.train, other: made }, back: [{ method, params: { ...params, id: made } }] }];
    case "couple":
      return partAgain(params, /** @type {Train} */ (result), before);
    case "set_schedule":
    case "drive":
      // If the edit left the train on its way, so does the undo, however far it has got since.
      return trains[params.train] ? ordersAgain(params.train, trains[params.train], method === "set_schedule" && params.resume) : [];
    default:
      throw new Error(`${method} cannot be undone`);
  }
}

/**
 * @param {Command[]} commands One transaction.
 * @param {Array<Record<string, unknown>>} results
 * @param {State} before
 * @returns {Command[]}
 */
export function inverseOfAll(commands, results, before) {
  const laid = commands.flatMap(({ method }, i) => (method === "lay_track" ? [results[i].id] : []));
  const goesWithTrack = (/** @type {Command} */ { method, params }) =>
    (method === "add_stop" || method === "add_signal") && laid.includes(params.track);
  const inverses = commands.map((command, i) =>
    goesWithTrack(command) ? [] : inverseOf(command, results[i], before),
  );
  // A schedule can name a stop only once that stop is back.
  const isOrders = (/** @type {Command} */ { method }) => method === "set_schedule";
  const all = inverses.reverse().flat();
  return [...all.filter((each) => !isOrders(each)), ...all.filter(isOrders)];
}

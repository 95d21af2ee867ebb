// Undo, and copy and paste, from nothing but the state that a client has.

/** @typedef {import("../../clients/js/types/protocol.js").TransactionCommand} Command */
/** @typedef {import("../../clients/js/types/protocol.js").State} State */
/** @typedef {{tracks?: string[], stops?: string[], signals?: string[], trains?: string[]}} Selection */

/**
 * @template {object} T
 * @param {T} thing
 * @param {string[]} keys
 */
const only = (thing, keys) => Object.fromEntries(Object.entries(thing).filter(([key]) => keys.includes(key)));

const LABEL = ["owner", "meta"];
const TRACK = [...LABEL, "pieces", "speed_limit", "speed_limits", "one_way", "preferred", "only"];
const STOP = [...LABEL, "track", "at", "length", "station", "over_joins", "limit", "depot"];
const SIGNAL = [...LABEL, "track", "at", "direction", "hold"];
const STOCK = [...LABEL, "cars", "max_speed", "acceleration", "braking", "can_reverse", "powered", "traction", "priority", "class"];
const CONTROLS = ["speed", "throttle", "brake", "turn", "couple"];

/** @type {(id: string, train: State["trains"][string]) => Command[]} */
function remakeTrain(id, train) {
  const place = train.depot ? { stop: train.depot } : { ...train.head, ...only(train, ["reversed", "turnouts"]) };
  return [
    { method: "add_train", params: { id, ...only(train, STOCK), ...place } },
    train.drive
      ? { method: "drive", params: { train: id, ...only(train.drive, CONTROLS), ...(train.drive.reversing && { direction: "back" }) } }
      : { method: "set_schedule", params: { train: id, ...train.schedule, order: train.order } },
  ];
}

/**
 * The commands that make those things again, and the stops and signals on those tracks. Call it
 * before you remove them, and send the commands as one transaction to undo that. A train comes back
 * standing.
 * @param {State} state From `get_state`, or a mirror with the detail `bogies`.
 * @param {Selection} selection
 * @returns {Command[]}
 */
export function remake(state, { tracks = [], stops = [], signals = [], trains = [] }) {
  /** @type {Command[]} */
  const commands = [];
  for (const [id, track] of Object.entries(state.tracks)) {
    if (tracks.includes(id)) commands.push({ method: "lay_track", params: { id, from: track.start, ...only(track, TRACK) } });
  }
  for (const [id, stop] of Object.entries(state.stops)) {
    const goes = stops.includes(id) || (stop.legs ?? [stop]).some(({ track }) => tracks.includes(track));
    if (goes) commands.push({ method: "add_stop", params: { id, ...only(stop, STOP) } });
  }
  for (const [id, signal] of Object.entries(state.signals ?? {})) {
    if (signals.includes(id) || tracks.includes(signal.track)) commands.push({ method: "add_signal", params: { id, ...only(signal, SIGNAL) } });
  }
  for (const [id, train] of Object.entries(state.trains)) {
    if (trains.includes(id)) commands.push(...remakeTrain(id, train));
  }
  return commands;
}

/**
 * The commands that lay a copy of some tracks with their stops and signals, turned about the origin
 * and then moved. The copy joins up as the original did, since joins come from geometry.
 * @param {State} state
 * @param {string[]} tracks
 * @param {{prefix: string, degrees: number, x: number, y: number}} placing `prefix` starts each new name.
 * @returns {Command[]}
 */
export function paste(state, tracks, { prefix, degrees, x, y }) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return remake(state, { tracks }).map(({ method, params = {} }) => {
    const from = /** @type {State["tracks"][string]["start"] | undefined} */ (params.from);
    const moved = from
      ? { from: { x: x + cos * from.x - sin * from.y, y: y + sin * from.x + cos * from.y, z: from.z, heading: (from.heading + degrees) % 360 } }
      : { track: prefix + params.track, station: params.station && prefix + params.station };
    return { method, params: { ...params, ...moved, id: prefix + params.id, owner: undefined } };
  });
}

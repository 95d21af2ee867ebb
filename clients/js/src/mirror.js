/** @import { Delta, Junction, MotionTrain, Signal, Stop, Track, Train } from "../types/protocol.js" */

/**
 * The tables have no prototype, so any id is a safe key. A thing that changes is replaced, never
 * altered, so `===` tells whether it has.
 * @typedef {object} MirrorState
 * @property {Record<string, Track>} tracks
 * @property {Record<string, Junction>} junctions
 * @property {Record<string, Stop>} stops
 * @property {Record<string, Signal>} signals Always there, but as in `get_state`, listed only once the world has had one.
 * @property {Record<string, Train | MotionTrain>} trains
 */

const TABLES = /** @type {const} */ (["tracks", "junctions", "stops", "signals", "trains"]);

/** @returns {MirrorState} */
export function emptyState() {
  const table = () => Object.create(null);
  const state = { tracks: table(), junctions: table(), stops: table(), signals: table(), trains: table() };
  return listSignals(state, false);
}

/**
 * @param {MirrorState} state
 * @param {boolean} enumerable
 */
function listSignals(state, enumerable) {
  return Object.defineProperty(state, "signals", { enumerable });
}

/** @param {MirrorState} state */
export function clearState(state) {
  for (const name of TABLES) state[name] = Object.create(null);
  listSignals(state, false);
}

/**
 * @param {MirrorState} state
 * @param {Delta} delta
 */
export function applyDelta(state, { reset, patch }) {
  if (reset) clearState(state);
  if (patch?.signals) listSignals(state, true);
  for (const name of TABLES) {
    const table = state[name];
    for (const [id, change] of Object.entries(patch?.[name] ?? {})) {
      if (change === null) delete table[id];
      else table[id] = merged(table[id], change);
    }
  }
}

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * RFC 7386, leaving `target` as it is.
 * @param {any} target
 * @param {any} patch
 * @returns {any}
 */
function merged(target, patch) {
  if (!isObject(patch)) return patch;
  const result = isObject(target) ? { ...target } : {};
  for (const [key, change] of Object.entries(patch)) {
    if (change === null) {
      delete result[key];
    } else if (Object.hasOwn(result, key)) {
      result[key] = merged(result[key], change);
    } else {
      // A game's `meta` may have the key "__proto__", which assigning would take for the prototype.
      const value = merged(undefined, change);
      Object.defineProperty(result, key, { value, writable: true, enumerable: true, configurable: true });
    }
  }
  return result;
}

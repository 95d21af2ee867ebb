import { isTurnout } from "../locks.js";
import { between } from "./box.js";
import { legsOf, nearestTrack, project, vertexAt } from "./outline.js";
import { PLATE_ON_TOP_SCALE } from "./plates.js";
import { BED_SCALE } from "./rails.js";
import { mastOf } from "./signals.js";
import { figuresInView } from "./trains.js";

/** @import { Scene, Thing } from "../scene.js" */
/** @import { Point } from "./camera.js" */

const HALF_TRAIN_PIXELS = 4;

/** @param {Scene} scene How near, in metres, the pointer must come to a thing. */
export const reachOf = ({ camera }) => Math.max((matchMedia("(pointer: coarse)").matches ? 22 : 14) / camera.scale, 2);

/**
 * @template {{distance: number}} Candidate
 * @param {Candidate[]} candidates
 * @param {number} within
 * @returns {Candidate | undefined}
 */
export const closest = (candidates, within) =>
  candidates.filter(({ distance }) => distance < within).sort((a, b) => a.distance - b.distance)[0];

/**
 * The thing whose name is written at a point.
 * @param {Scene} scene
 * @param {Point} point
 * @param {Thing["kind"]} [kind]
 */
export function namedAt({ names, state }, point, kind) {
  return names.find(({ thing, x, y, cos, sin, along, across }) => {
    const [dx, dy] = [point.x - x, point.y - y];
    const isHit = Math.abs(dx * cos + dy * sin) <= along && Math.abs(dy * cos - dx * sin) <= across;
    return isHit && thing.kind === (kind ?? thing.kind) && thing.id in state[`${thing.kind}s`];
  })?.thing;
}

/**
 * @param {Scene} scene
 * @param {Point} point
 * @param {{except?: string, within?: number}} [limits]
 */
export function trainAt(scene, point, { except, within = reachOf(scene) } = {}) {
  const figures = figuresInView(scene).filter(({ id }) => id !== except);
  const candidates = figures.flatMap(({ id, spine }) =>
    spine.slice(1).map((end, i) => ({ id, distance: project(point, spine[i], end).distance })),
  );
  return closest(candidates, within)?.id;
}

/**
 * From far off, turnouts lie so thick that they would hide the track.
 * @param {Scene} scene
 * @param {Point} point
 */
function turnoutAt(scene, point) {
  const turnouts = Object.entries(scene.state.junctions).filter(([, junction]) => isTurnout(junction));
  const candidates = turnouts.map(([id, junction]) => ({ id, distance: between(point, junction) }));
  return closest(candidates, Math.min(reachOf(scene) * 0.6, 10))?.id;
}

/**
 * A signal is hit on its lamp, but not from its own track, where a train may be standing.
 * @param {Scene} scene
 * @param {Point} point
 */
export function signalAt(scene, point) {
  const { state, camera } = scene;
  const candidates = Object.entries(camera.scale < BED_SCALE ? {} : state.signals).flatMap(([id, signal]) => {
    const mast = mastOf(state.tracks, signal, camera);
    if (!mast) return [];
    const out = (/** @type {Point} */ { x, y }) => (x - mast.foot.x) * mast.sin - (y - mast.foot.y) * mast.cos;
    return out(point) > out(mast.lamp) / 2 ? [{ id, distance: between(point, mast.lamp) }] : [];
  });
  return closest(candidates, reachOf(scene))?.id;
}

/**
 * A stop is hit on its name, on its platform, or near its centre.
 * @param {Scene} scene
 * @param {Point} point
 */
export function stopAt(scene, point) {
  const { stops, tracks } = scene.state;
  const named = namedAt(scene, point, "stop");
  if (named) return named.id;
  const reach = reachOf(scene);
  const near = nearestTrack(tracks, point, Math.max(reach, 6));
  const candidates = Object.entries(stops).flatMap(([id, stop]) => {
    if (!tracks[stop.track]) return [];
    const isOnIt = legsOf(stop).some(
      ({ track, from, to }) => track === near?.id && (near.at - from) * (near.at - to) <= 0,
    );
    const distance = between(point, vertexAt(tracks[stop.track], stop.at)) / 2;
    return [{ id, distance: isOnIt ? Math.min(distance, reach) / 1e3 : distance }];
  });
  return closest(candidates, reach)?.id;
}

/**
 * @param {Scene} scene
 * @param {Point} point
 * @param {boolean} [withTurnouts]
 * @returns {Thing | undefined}
 */
export function thingAt(scene, point, withTurnouts = false) {
  const signal = signalAt(scene, point);
  if (signal !== undefined) return { kind: "signal", id: signal };
  const { scale } = scene.camera;
  const isOnTrain = scale < PLATE_ON_TOP_SCALE && trainAt(scene, point, { within: HALF_TRAIN_PIXELS / scale }) !== undefined;
  const named = namedAt(scene, point);
  if (named && !isOnTrain) return named;
  const train = trainAt(scene, point);
  if (train !== undefined) return { kind: "train", id: train };
  const turnout = withTurnouts ? turnoutAt(scene, point) : undefined;
  if (turnout !== undefined) return { kind: "junction", id: turnout };
  const stop = stopAt(scene, point);
  if (stop !== undefined) return { kind: "stop", id: stop };
  const near = nearestTrack(scene.state.tracks, point, reachOf(scene));
  return near && { kind: "track", id: near.id };
}

// What the map adds for the user: selection, route, warnings and the ghost of what would be built.
import { explain, placeOf } from "../trouble.js";
import { legsOf, stretchesIn, trace, vertexAt } from "./outline.js";
import { palette } from "./palette.js";
import { labelProfile } from "./profile.js";
import { drawSignals, mastOf } from "./signals.js";
import { drawTrainLabels, trainWidth } from "./trains.js";

/** @import { Order, Stop } from "../../js/types/protocol.js" */
/** @import { Ghost, Scene, Thing } from "../scene.js" */
/** @import { Point } from "./camera.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Figure } from "./trains.js" */

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Figure[]} figures
 */
export function drawUnderTrains(pen, scene, figures) {
  const { selection, hovered, closeUp, state, trouble } = scene;
  const width = trainWidth(pen);
  if (closeUp.route) {
    const route = pen.legs(state.tracks, closeUp.route.legs);
    pen.stroke(route, palette.accent, width + 3, { alpha: 0.22 });
    pen.stroke(route, palette.accent, Math.min(width * 0.35, 4));
  }
  for (const { id, spine } of figures) {
    if (trouble.has(id))
      pen.stroke(pen.line(spine), palette.danger, width + (figures.length > 200 ? 8 : 16), { alpha: 0.4 });
  }
  /** @type {(thing: Thing | undefined, colour: string, alpha: number) => void} */
  const highlight = (thing, colour, alpha) => {
    const path = thing && shapeOf(pen, scene, figures, thing);
    if (path) pen.stroke(path, colour, width + 11, { alpha });
  };
  highlight(selection, palette.accent, 0.35);
  highlight(hovered, scene.tool === "remove" ? palette.danger : palette.accent, 0.25);
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Figure[]} figures
 * @param {Thing} thing
 */
function shapeOf(pen, { state: { tracks, stops, junctions, signals } }, figures, { kind, id }) {
  const dot = (/** @type {Point | undefined} */ point) => point && pen.line([point, { x: point.x + 0.01, y: point.y }]);
  if (kind === "junction") return dot(junctions[id]);
  if (kind === "signal") return signals[id] && dot(mastOf(tracks, signals[id], pen.camera)?.lamp);
  if (kind === "stop") return stops[id] && pen.legs(tracks, legsOf(stops[id]));
  if (kind === "track") return tracks[id] && pen.legs(tracks, [{ track: id, from: 0, to: tracks[id].length }]);
  const figure = figures.find((each) => each.id === id);
  return figure && pen.line(figure.spine);
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Figure[]} figures
 */
export function drawOverTrains(pen, scene, figures) {
  if (scene.selectedTrain !== undefined) drawTrainsAffairs(pen, scene, figures, scene.selectedTrain);
  const track = scene.selection?.kind === "track" && scene.state.tracks[scene.selection.id];
  if (track && !pen.hasProfile) labelProfile(pen, stretchesIn(track, pen.camera.box()).map(([from, to]) => ({ track, from, to })));
  // After the numbers of stops, so that names give way to them.
  drawTrainLabels(pen, scene, figures);
  if (scene.ghost) drawGhost(pen, scene, scene.ghost);
}

/**
 * Whom the train waits for, the turnouts under it, what stops it, and its stops by number.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Figure[]} figures
 * @param {string} id
 */
function drawTrainsAffairs(pen, { state, client, closeUp }, figures, id) {
  const [train, head] = [state.trains[id], figures.find((figure) => figure.id === id)?.head];
  pen.context.setLineDash([2, 6]);
  for (const other of train?.waiting_for ?? []) {
    const bogie = client.leadingBogie(other);
    if (head && bogie) pen.stroke(pen.line([head, { x: bogie[0], y: bogie[1] }]), palette.warning, 2.5);
  }
  pen.context.setLineDash([]);
  for (const { junction } of closeUp.train?.turnouts ?? []) {
    if (state.junctions[junction]) pen.disc(state.junctions[junction], 3.5, palette.card, palette.ink);
  }
  const cause = train?.why?.cause;
  const { track, at = 0 } = placeOf(train?.why, state) ?? {};
  if (cause && track !== undefined && state.tracks[track]) {
    const place = vertexAt(state.tracks[track], at);
    pen.disc(place, 6, palette.card, palette.danger, 3);
    pen.label(explain({ cause }), place, { gap: 14, pill: palette.danger, colour: palette.card, must: true });
  }
  for (const [stop, numbers] of numberedStops(state.stops, train?.schedule.orders ?? [])) {
    if (!state.tracks[stop.track]) continue;
    const centre = vertexAt(state.tracks[stop.track], stop.at);
    const style = { away: { x: centre.sin, y: -centre.cos }, gap: pen.size(6, 14), must: true };
    pen.label(numbers.join(", "), centre, { ...style, pill: palette.accent, colour: palette.onAccent });
  }
}

/**
 * The places of each stop in a schedule, counted from 1. One platform stands for its station.
 * @param {Record<string, Stop>} stops
 * @param {Order[]} orders
 */
function numberedStops(stops, orders) {
  /** @type {Map<Stop, number[]>} */
  const numbered = new Map();
  orders.forEach((order, index) => {
    if (order.couple !== undefined) return;
    const id = order.stop ?? order.via;
    const stop = id === undefined ? Object.values(stops).find(({ station }) => station === order.station) : stops[id];
    if (stop) numbered.set(stop, [...(numbered.get(stop) ?? []), index + 1]);
  });
  return numbered;
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Ghost} ghost
 */
function drawGhost(pen, { state }, { track, platform, signal, bogies, line, snaps = [], at, label, refused }) {
  const colour = refused ? palette.danger : palette.accent;
  const width = trainWidth(pen);
  if (track) {
    const path = new Path2D();
    trace(path, pen.camera, track, 0, track.length);
    pen.stroke(path, colour, width + 3, { alpha: 0.25 });
    pen.stroke(path, colour, 2.5);
  }
  if (platform)
    pen.stroke(pen.legs(state.tracks, [platform]), palette.platform, width + 10, { cap: "butt", alpha: 0.75 });
  if (signal) drawSignals(pen, state.tracks, [signal]);
  if (bogies) pen.stroke(pen.line(bogies.map(([x, y]) => ({ x, y }))), colour, width, { alpha: 0.7 });
  if (line) {
    pen.context.setLineDash([6, 6]);
    pen.stroke(pen.line(line), colour, 2);
    pen.context.setLineDash([]);
  }
  for (const snap of snaps) pen.disc(snap, 5.5, palette.card, colour, 2.5);
  if (at && label)
    pen.label(label, at, { gap: 22, pill: refused ? colour : palette.ink, colour: palette.card, must: true });
}

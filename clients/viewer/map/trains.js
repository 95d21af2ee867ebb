import { shortened } from "../format.js";
import { around, overlaps } from "./box.js";
import { liveryOf, palette } from "./palette.js";
import { drawBridges } from "./rails.js";

/** @import { CarPose, TrainPose } from "../../js/src/index.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Bridge } from "./bridges.js" */
/** @import { Point } from "./camera.js" */
/** @import { Pen } from "./pen.js" */

/**
 * A train in view. One that is too small to show its cars has no pose.
 * @typedef {{id: string, head: Point, pose?: TrainPose, spine: Point[], isParked: boolean}} Figure
 */

const DOT_PIXELS = 14;
const CAR_PIXELS = 11;
const COUPLING_PIXELS = 4;
const LEVEL_METRES = 2;
const BOGIE_SCALE = 3.5;
const MOST_NAMED = 30;

/**
 * @param {Scene} scene
 * @returns {Figure[]}
 */
export function figuresInView({ client, camera, state }) {
  const [box, tick] = [camera.box(), client.tick];
  const figures = [];
  for (const id in state.trains) {
    const { length, powered } = state.trains[id];
    const bogie = client.leadingBogie(id, tick);
    const head = bogie && { x: bogie[0], y: bogie[1] };
    if (!head || !overlaps(box, around(head, length + 40 / camera.scale))) continue;
    const pose = length * camera.scale < DOT_PIXELS ? undefined : client.trainPose(id, tick);
    const spine = pose?.cars.flatMap(({ bogies: [front, rear], car }) => (car.flipped ? [rear, front] : [front, rear]).map(([x, y]) => ({ x, y }))) ?? [head, head];
    figures.push({ id, head, pose, spine, isParked: powered === false });
  }
  return figures;
}

/** @param {Pen} pen */
export const trainWidth = (pen) => pen.size(3, 5.5 + 2.5 * Math.min(pen.camera.scale, 1));

/**
 * Lowest first, so that a bridge hides what passes under it.
 * @param {Pen} pen
 * @param {Figure[]} figures
 * @param {Bridge[]} bridges
 */
export function drawTrains(pen, figures, bridges) {
  const width = trainWidth(pen);
  const levelOf = (/** @type {Bridge} */ { z }) => Math.floor(z / LEVEL_METRES) * LEVEL_METRES;
  const layers = [...new Set(bridges.map(levelOf))].map((level) => ({
    z: level - LEVEL_METRES,
    draw: () =>
      drawBridges(
        pen,
        bridges.filter((bridge) => levelOf(bridge) === level),
      ),
  }));
  /** @type {Figure[]} */
  const small = [];
  for (const figure of figures) {
    const { id, pose } = figure;
    if (!pose || pose.cars[0].car.length * pen.camera.scale < CAR_PIXELS) {
      small.push(figure);
      continue;
    }
    const leading = pose.reversed ? pose.cars.length - 1 : 0;
    const livery = liveryOf(id);
    pose.cars.forEach((car, i) => {
      const lamp = i === leading && !figure.isParked ? (pose.reversed === Boolean(car.car.flipped) ? 1 : -1) : 0;
      layers.push({ z: car.z, draw: () => drawCar(pen, car, livery, width, lamp) });
    });
  }
  for (const { draw } of layers.sort((a, b) => a.z - b.z)) draw();
  drawSmall(pen, small, width);
}

/**
 * Trains as dots, or as strips with a line between cars.
 * @param {Pen} pen
 * @param {Figure[]} figures
 * @param {number} width
 */
function drawSmall(pen, figures, width) {
  const radius = 4.2 * pen.weight;
  const { scale } = pen.camera;
  const couplings = new Path2D();
  for (const { id, head, pose, spine } of figures) {
    if (pose) pen.stroke(pen.line(spine), liveryOf(id), width);
    else pen.disc(head, radius, liveryOf(id));
    for (const { x, y, heading, car } of pose?.cars.slice(1) ?? []) {
      if (car.length * scale * pen.weight < COUPLING_PIXELS) break;
      const [cos, sin] = [Math.cos((heading * Math.PI) / 180), Math.sin((heading * Math.PI) / 180)];
      const [ahead, aside] = [(car.flipped ? -car.length : car.length) / 2, width / 2 / scale];
      pen.line(
        [aside, -aside].map((out) => ({ x: x + cos * ahead - sin * out, y: y + sin * ahead + cos * out })),
        couplings,
      );
    }
  }
  pen.stroke(couplings, palette.ground, pen.weight, { cap: "butt", alpha: 0.7 });
}

/**
 * @param {Pen} pen
 * @param {CarPose} pose
 * @param {string} livery
 * @param {number} trainsWidth
 * @param {number} lamp 1 if its nose leads the train, -1 if its rear does, or else 0.
 */
function drawCar({ context, camera }, { x, y, heading, car }, livery, trainsWidth, lamp) {
  const { scale } = camera;
  const length = car.length * scale - Math.max(1, 0.03 * car.length * scale);
  const width = Math.min(trainsWidth, length * 0.7);
  /** @type {(centre: number, long: number, wide: number, round: number | number[], colour: string) => void} */
  const block = (centre, long, wide, round, colour) => {
    context.beginPath();
    context.roundRect(centre - long / 2, -wide / 2, long, wide, round);
    context.fillStyle = colour;
    context.fill();
  };
  context.save();
  context.translate(camera.left(x), camera.top(y));
  context.rotate((-heading * Math.PI) / 180);
  if (lamp < 0) context.scale(-1, 1);
  const [square, nose] = [width * 0.18, lamp ? width * 0.5 : width * 0.18];
  const pivots = scale >= BOGIE_SCALE ? [(car.bogie_spacing * scale) / 2, (-car.bogie_spacing * scale) / 2] : [];
  for (const pivot of pivots) block(pivot, width * 0.9, width * 1.2, square, palette.rail);
  block(0, length, width, [square, nose, nose, square], livery);
  // An engine's dark roof lies towards its nose, which shows a car that has been turned round.
  if (car.engine) block(length * (lamp < 0 ? -0.08 : 0.08), length * 0.5, width * 0.56, square, "rgb(0 0 0 / 38%)");
  else if (length > 14) block(0, length * 0.6, width * 0.3, square, "rgb(255 255 255 / 35%)");
  for (const pivot of pivots) block(pivot, width * 0.22, width * 0.22, width, "rgb(0 0 0 / 45%)");
  if (lamp) block(length / 2 - width * 0.42, width * 0.26, width * 0.6, width * 0.13, "#fff8d6");
  context.restore();
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Figure[]} figures
 */
export function drawTrainLabels(pen, { trouble, selectedTrain, hovered, state }, figures) {
  const gap = trainWidth(pen) / 2 + 7;
  const isRoomy = figures.length <= MOST_NAMED;
  const isPicked = (/** @type {string} */ id) =>
    id === selectedTrain || (hovered?.kind === "train" && hovered.id === id);
  const rank = (/** @type {Figure} */ { id }) => (isPicked(id) ? 2 : Number(trouble.has(id)));
  const named = figures
    .filter((figure) => rank(figure) > 0 || (isRoomy && figure.pose))
    .sort((a, b) => rank(b) - rank(a));
  for (const { id, spine } of named.slice(0, MOST_NAMED)) {
    const middle = spine.length >> 1;
    const [a, b] = [spine[middle - 1], spine[middle]];
    const point = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
    // Below the train, since the names of stops tend to go above.
    const length = Math.hypot(b.x - a.x, b.y - a.y) * (b.x >= a.x ? 1 : -1);
    const away = length ? { x: (b.y - a.y) / length, y: (a.x - b.x) / length } : { x: 0, y: -1 };
    const why = trouble.get(id);
    const name = shortened(id);
    const style = { away, gap, size: 11, thing: /** @type {const} */ ({ kind: "train", id }) };
    if (why)
      pen.label(`${name} · ${why}`, point, { ...style, pill: palette.danger, colour: palette.card, must: isRoomy });
    else if (isPicked(id)) pen.label(name, point, { ...style, pill: palette.ink, colour: palette.card, must: true });
    else
      pen.label(state.trains[id].status === "waiting" ? `${name} · waiting` : name, point, {
        ...style,
        gap: gap - 5,
        colour: liveryOf(id),
      });
  }
}

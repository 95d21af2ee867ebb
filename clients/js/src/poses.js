// Where trains are between deltas. docs/motion.md defines the evaluation of the motion detail.
import { chainOf, RADIANS, toHeading } from "./geometry.js";

/** @import { Bogie, Car, Law, MotionTrain, Train } from "../types/protocol.js" */
/** @import { Chain } from "./geometry.js" */

/**
 * A car's centre, and the way that its nose points, whichever way the train runs.
 * @typedef {object} CarPose
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} heading Degrees anticlockwise from east.
 * @property {number} pitch Degrees; positive is nose up.
 * @property {[Bogie, Bogie]} bogies The one nearer the nose first.
 * @property {Car} car
 */

/**
 * @typedef {object} TrainPose
 * @property {number} speed
 * @property {number} odometer
 * @property {boolean} reversed The last car leads.
 * @property {CarPose[]} cars In the order in which the train was built.
 */

/** @typedef {{tick: number, train: Train | MotionTrain}} Sample */
/** @typedef {Required<Pick<Train, "speed" | "odometer" | "reversed" | "cars" | "bogies">>} Instant */

const CHORD_TOLERANCE = 1e-4;
const MAX_REFINEMENTS = 30;

/** Each train's recent past, so that it can be drawn a little behind the newest delta. */
export class History {
  /** @type {Map<string, Sample[]>} */
  #samples = new Map();

  clear() {
    this.#samples.clear();
  }

  /** @param {string} id */
  forget(id) {
    this.#samples.delete(id);
  }

  /**
   * @param {string} id
   * @param {Sample} sample
   * @param {{every: number, keepFrom: number}} window
   */
  record(id, sample, { every, keepFrom }) {
    // The other train of a coupling goes at once, and the new one of an uncoupling comes, so this one cannot lag.
    if (this.#samples.get(id)?.[0].train.cars.length !== sample.train.cars.length) this.forget(id);
    const samples = this.#samples.get(id) ?? [];
    const last = samples.at(-1);
    if (last && !hasMoved(last.train, sample.train)) return;
    // Nothing is sent of a standing train, so it stood until just before this delta.
    if (last && "speed" in last.train && last.train.speed === 0 && last.tick < sample.tick - every) {
      samples.push({ tick: sample.tick - every, train: last.train });
    }
    if (last?.tick === sample.tick) samples.pop();
    samples.push(sample);
    while (samples.length > 2 && samples[1].tick <= keepFrom) samples.shift();
    this.#samples.set(id, samples);
  }

  /**
   * @param {string} id
   * @param {number} tick
   * @param {number} tickRate
   * @param {number} [carLimit] Spares the work for cars further than this from the head.
   * @returns {Instant | undefined}
   */
  at(id, tick, tickRate, carLimit = Infinity) {
    const samples = this.#samples.get(id);
    if (!samples) return undefined;
    let index = samples.length - 1;
    while (index > 0 && samples[index].tick > tick) index--;
    const { train, tick: from } = samples[index];
    if ("law" in train) return evaluate(train, tick, tickRate, carLimit);
    if (!isOnTrack(train)) return undefined;
    const next = samples[index + 1];
    if (!next || "law" in next.train || !isOnTrack(next.train) || tick <= from) return train;
    return blend(train, next.train, (tick - from) / (next.tick - from));
  }
}

/**
 * @param {Train} train
 * @returns {train is Train & Instant}
 */
const isOnTrack = (train) => train.bogies !== undefined;

/**
 * @param {Train | MotionTrain} before
 * @param {Train | MotionTrain} after
 */
function hasMoved(before, after) {
  if ("law" in before && "law" in after) {
    return before.law !== after.law || before.path !== after.path || before.cars !== after.cars;
  }
  return !("bogies" in before && "bogies" in after) || before.bogies !== after.bogies;
}

/**
 * @param {Instant} from
 * @param {Instant} to
 * @param {number} share
 * @returns {Instant}
 */
function blend(from, to, share) {
  /** @type {(a: number, b: number) => number} */
  const mix = (a, b) => a + (b - a) * share;
  return {
    cars: from.cars,
    reversed: from.reversed,
    speed: mix(from.speed, to.speed),
    odometer: mix(from.odometer, to.odometer),
    bogies: from.bogies.map(([x, y, z], i) => [
      mix(x, to.bogies[i][0]),
      mix(y, to.bogies[i][1]),
      mix(z, to.bogies[i][2]),
    ]),
  };
}

/**
 * @param {Law} law
 * @param {number} tick
 * @param {number} tickRate
 */
function roll([since, odometer, initial, acceleration, jerk, duration], tick, tickRate) {
  const t = Math.max(0, (tick - since) / tickRate);
  const u = Math.min(t, duration);
  const speed = Math.max(0, initial + acceleration * u + (jerk * u * u) / 2);
  const rolled = initial * u + (acceleration * u * u) / 2 + (jerk * u * u * u) / 6 + speed * (t - u);
  return { speed, odometer: odometer + rolled };
}

/**
 * @param {MotionTrain} train
 * @param {number} tick
 * @param {number} tickRate
 * @param {number} carLimit
 * @returns {Instant | undefined}
 */
function evaluate({ law, path, cars, reversed }, tick, tickRate, carLimit) {
  if (!path) return undefined; // it is stored in a depot
  const { speed, odometer } = roll(law, tick, tickRate);
  const chain = chainOf(path);
  /** @type {Bogie[]} */
  const bogies = [];
  let distance = Math.min(odometer, chain.end);
  for (let i = 0; i < Math.min(cars.length, carLimit); i++) {
    distance = placeCar(chain, distance, cars[reversed ? cars.length - 1 - i : i], bogies);
  }
  return { speed, odometer, reversed, cars, bogies: reversed ? bogies.reverse() : bogies };
}

/**
 * Adds the bogies of a car whose leading coupler is at `front`.
 * @param {Chain} chain
 * @param {number} front
 * @param {Car} car
 * @param {Bogie[]} bogies
 * @returns {number} Where its trailing coupler is.
 */
function placeCar(chain, front, { length, bogie_spacing: spacing }, bogies) {
  const overhang = (length - spacing) / 2;
  const leading = chain.at(front - overhang);
  let distance = front - overhang - spacing;
  let trailing = chain.at(distance);
  for (let i = 0; i < MAX_REFINEMENTS; i++) {
    const [dx, dy, dz] = [leading.x - trailing.x, leading.y - trailing.y, leading.z - trailing.z];
    const short = spacing - Math.sqrt(dx * dx + dy * dy + dz * dz);
    if (Math.abs(short) < CHORD_TOLERANCE) break;
    distance -= short;
    trailing = chain.at(distance);
  }
  bogies.push([leading.x, leading.y, leading.z], [trailing.x, trailing.y, trailing.z]);
  return distance - overhang;
}

/**
 * @param {Instant} instant
 * @returns {TrainPose}
 */
export function poseOf({ speed, odometer, reversed, cars, bogies }) {
  const poses = cars.map((car, i) => {
    const [first, second] = [bogies[2 * i], bogies[2 * i + 1]];
    return car.flipped ? carPose(car, second, first) : carPose(car, first, second);
  });
  return { speed, odometer, reversed, cars: poses };
}

/**
 * @param {Car} car
 * @param {Bogie} front
 * @param {Bogie} rear
 * @returns {CarPose}
 */
function carPose(car, front, rear) {
  const [dx, dy, dz] = [front[0] - rear[0], front[1] - rear[1], front[2] - rear[2]];
  return {
    x: rear[0] + dx / 2,
    y: rear[1] + dy / 2,
    z: rear[2] + dz / 2,
    heading: toHeading(Math.atan2(dy, dx)),
    pitch: Math.atan2(dz, Math.sqrt(dx * dx + dy * dy)) / RADIANS,
    bogies: [front, rear],
    car,
  };
}

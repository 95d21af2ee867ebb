// What a driver is told: why the train does not do as it is asked, and what lies ahead.
import { distance, speed } from "./format.js";
import { explain } from "./trouble.js";

/** @import { Methods, MotionTrain, Train } from "../js/types/protocol.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {Methods["get_route"]["result"]} Outlook */

// The outlook is a moment old, so the train has come closer since.
const LAG_SECONDS = 1;
// A train stops no further than this short of a signal.
const SIGNAL_METRES = 5;
const SLACK = 0.5;

/**
 * @param {Train | MotionTrain} train
 * @param {number} now Its speed.
 * @param {Outlook} [outlook]
 */
function restraint({ drive, why, braking, max_speed: most }, now, outlook) {
  if (drive?.reversing) return "Stopping, to reverse";
  if (why) return explain(why);
  if (drive?.brake) return "The brake is on";
  if (!outlook || !drive) return undefined;
  const { limit, next_limit: next, next_limit_distance: toNext, authority, signals } = outlook;
  const wanted = drive.throttle === undefined ? (drive.speed ?? 0) : drive.throttle > 0 ? most : 0;
  const mustBrake = (/** @type {number} */ to, /** @type {number} */ within) => now > to && within < (now ** 2 - to ** 2) / (2 * braking) + now * LAG_SECONDS;
  if (wanted > 0 && mustBrake(0, authority)) {
    const isSignal = signals.some((signal) => signal.aspect === "stop" && signal.distance < authority + SIGNAL_METRES);
    return isSignal ? "Braking for the signal" : `Braking: it must stop in ${distance(authority)}`;
  }
  if (wanted > next && next < limit && mustBrake(next, toNext)) return `Braking for a limit of ${speed(next)}`;
  if (wanted > limit + SLACK && now > limit - SLACK) return `Held to the limit of ${speed(limit)}`;
  return undefined;
}

/** @type {(scene: Scene, id: string) => string | undefined} */
export const restraintOn = ({ state, client, closeUp }, id) => restraint(state.trains[id], client.trainPose(id)?.speed ?? 0, closeUp.route);

/**
 * Always two lines, so that what is below them keeps its place.
 * @param {Scene} scene
 * @param {string} id A driven train.
 */
export function describeOutlook(scene, id) {
  const { signals = [], turnouts = [] } = scene.closeUp.route ?? {};
  const ahead = [
    ...signals.slice(0, 1).map((next) => `${next.aspect} signal in ${distance(next.distance)}`),
    ...turnouts.slice(0, 1).map((next) => `turnout in ${distance(next.distance)}`),
  ];
  return [
    restraintOn(scene, id) ?? "Nothing holds it back",
    `Ahead: ${ahead.join(", ") || "no signal or turnout"}`,
  ];
}

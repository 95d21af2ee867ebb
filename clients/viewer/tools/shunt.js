// The tools that split the selected train, and join another to it.
import { button, toast } from "../dom.js";
import { isolated } from "../format.js";
import { between } from "../map/box.js";
import { closest, reachOf } from "../map/pick.js";
import { otherTrainAt, pointingTool } from "./point.js";

/** @import { Command } from "../inverse.js" */
/** @import { Point } from "../map/camera.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Tool } from "./toolbox.js" */

/** @param {Scene} scene */
const cancelButton = (scene) => button("Cancel", () => scene.useTool("select"));

/**
 * @param {Scene} scene
 * @returns {Tool}
 */
export function uncoupleTool(scene) {
  /** @param {Point} point */
  function couplingAt(point) {
    const cars = scene.client.trainPose(scene.selectedTrain ?? "")?.cars ?? [];
    const couplings = cars.slice(1).map((next, index) => {
      const { x, y, car } = cars[index];
      const share = car.length / (car.length + next.car.length);
      const at = { x: x + (next.x - x) * share, y: y + (next.y - y) * share };
      return { index, at, distance: between(at, point) };
    });
    return closest(couplings, 2 * reachOf(scene));
  }

  return {
    hint: "Click between two cars to uncouple them.",
    options: [cancelButton(scene)],
    hover(point) {
      const found = point && couplingAt(point);
      scene.showGhost(found && { snaps: [found.at], at: found.at, label: `Behind car ${found.index + 1}` });
    },
    async tap(point) {
      const [train, found] = [scene.selectedTrain, couplingAt(point)];
      if (train === undefined || !found) return toast("There is no coupling of this train there.");
      scene.useTool("select");
      const results = await scene.edits.make(() => [{ method: "uncouple", params: { train, after_car: found.index } }]);
      if (results) toast(`The cars behind car ${found.index + 1} are now ${isolated(String(results[0].id))}.`, "plain");
    },
  };
}

/**
 * Trains that touch are coupled at once. Otherwise one with nothing else to do goes to the other.
 * @param {Scene} scene
 * @param {string} train
 * @param {string} other
 * @returns {Promise<Command[]>}
 */
async function coupling({ client, state }, train, other) {
  const now = /** @type {const} */ ({ method: "couple", params: { train, other } });
  const refusal = await client.call("transaction", { commands: [now], dry_run: true }).then(() => undefined, (error) => error);
  if (refusal?.reason !== "does_not_fit") return [now];
  const { drive, powered, schedule, status } = state.trains[train];
  if (powered === false) throw new Error("They do not touch, and this train has no engine. Select the other, and couple it to this one.");
  if (drive) throw new Error("They do not touch. Press Couple, and drive up to it.");
  if (schedule.orders.length > 0 && status !== "idle") throw new Error("They do not touch. Add a coupling to the schedule, with Add stops.");
  return [{ method: "set_schedule", params: { train, orders: [{ couple: other }], repeat: false } }];
}

/**
 * @param {Scene} scene
 * @returns {Tool}
 */
export const coupleTool = (scene) => ({
  ...pointingTool(
    scene,
    (point) => otherTrainAt(scene, point),
    (other) => {
      const train = scene.selectedTrain;
      if (!other || train === undefined) return toast("There is no other train there.");
      scene.useTool("select");
      return scene.edits.make(() => coupling(scene, train, other.id));
    },
  ),
  hint: "Click the train to couple to.",
  options: [cancelButton(scene)],
});

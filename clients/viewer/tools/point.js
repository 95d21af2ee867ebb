// The tools that act on the thing under the pointer.
import { button } from "../dom.js";
import { stopAt, thingAt } from "../map/pick.js";

/** @import { Point } from "../map/camera.js" */
/** @import { Scene, Thing } from "../scene.js" */
/** @import { Tool } from "./toolbox.js" */

const DWELL_SECONDS = 5;

/**
 * @param {Scene} scene
 * @param {(point: Point) => Thing | undefined} find
 * @param {(thing: Thing | undefined) => unknown} act
 * @returns {Tool}
 */
function pointingTool(scene, find, act) {
  return {
    hover(point) {
      const thing = point && find(point);
      if (thing?.id !== scene.hovered?.id || thing?.kind !== scene.hovered?.kind) {
        scene.hovered = thing;
        scene.announce();
      }
    },
    tap: (point) => act(find(point)),
  };
}

/** @param {Scene} scene */
export const selectTool = (scene) =>
  pointingTool(
    scene,
    (point) => thingAt(scene, point),
    (thing) => scene.select(thing),
  );

/** @param {Scene} scene */
export const removeTool = (scene) => ({
  ...pointingTool(
    scene,
    (point) => thingAt(scene, point),
    (thing) => thing && scene.remove(thing),
  ),
  hint: "Click a train, a stop or a track to remove it.",
});

/** @param {Scene} scene */
export function scheduleTool(scene) {
  let edits = Promise.resolve();

  /** @type {(point: Point) => Thing | undefined} */
  function find(point) {
    const id = stopAt(scene, point);
    return id === undefined ? undefined : { kind: "stop", id };
  }

  /** @param {string} stop */
  async function append(stop) {
    const train = scene.selectedTrain;
    if (train === undefined || !scene.state.trains[train]) return;
    const { orders, repeat } = scene.state.trains[train].schedule;
    if (orders.at(-1)?.stop === stop) return;
    const longer = [...orders, { stop, dwell: DWELL_SECONDS }];
    await scene.command("set_schedule", { train, orders: longer, repeat: repeat || orders.length === 0, resume: true });
  }

  return {
    // Each click builds on the schedule that the one before left, however slow the line.
    ...pointingTool(scene, find, (thing) => thing && (edits = edits.then(() => append(thing.id)))),
    hint: "Click stops in the order in which the train should call at them.",
    options: [button("Done", () => scene.useTool("select"), { class: "primary" })],
  };
}

// The tools that act on the thing under the pointer.
import { button, byId, toast } from "../dom.js";
import { stopAt, thingAt } from "../map/pick.js";

/** @import { Point } from "../map/camera.js" */
/** @import { Scene, Thing } from "../scene.js" */
/** @import { Tool } from "./toolbox.js" */

const DWELL_SECONDS = 5;

/**
 * @param {Scene} scene
 * @param {(point: Point) => Thing | undefined} find
 * @param {(thing: Thing | undefined, point: Point) => unknown} act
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
    tap: (point) => act(find(point), point),
  };
}

/** @param {Scene} scene */
export const selectTool = (scene) =>
  pointingTool(
    scene,
    (point) => thingAt(scene, point),
    (thing, point) => {
      scene.select(thing);
      scene.camera.uncover(point, byId("inspector").getBoundingClientRect());
    },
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

  /** @param {Thing} [stop] */
  function click(stop) {
    // Each click builds on the schedule that the one before left, however slow the line.
    if (stop) edits = edits.then(() => append(stop.id));
    else toast("There is no stop there. The Stop tool adds one.");
  }

  return {
    ...pointingTool(scene, find, click),
    hint: "Click stops in the order in which the train should call at them.",
    options: [button("Done", () => scene.useTool("select"), { class: "primary" })],
  };
}

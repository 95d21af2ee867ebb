// The tools that act on the thing under the pointer.
import { button, byId, toast } from "../dom.js";
import { between } from "../map/box.js";
import { namedAt, reachOf, stopAt, thingAt } from "../map/pick.js";
import { editOrders, nameOf } from "../panels/order.js";

/** @import { Point } from "../map/camera.js" */
/** @import { Scene, Thing } from "../scene.js" */
/** @import { Tool } from "./toolbox.js" */

const DWELL_SECONDS = 5;
const DOUBLE_CLICK_MS = 600;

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
    (point) => thingAt(scene, point, true),
    (thing, point) => {
      scene.select(thing);
      scene.camera.uncover(point, byId("inspector").getBoundingClientRect());
    },
  );

/** @param {Scene} scene */
export function removeTool(scene) {
  let last = { x: Infinity, y: Infinity, at: 0 };

  /** @type {(thing: Thing | undefined, point: Point) => void} */
  function remove(thing, point) {
    // The second click of a double click would take whatever lay under the first thing.
    const isRepeat = performance.now() - last.at < DOUBLE_CLICK_MS && between(last, point) < reachOf(scene);
    last = { ...point, at: performance.now() };
    if (thing && !isRepeat) scene.remove(thing);
  }

  return {
    ...pointingTool(scene, (point) => thingAt(scene, point), remove),
    hint: "Click a train, a stop, a signal or a track to remove it.",
  };
}

/** @param {Scene} scene */
export function scheduleTool(scene) {
  /** @type {(point: Point) => Thing | undefined} */
  function find(point) {
    const id = stopAt(scene, point);
    return namedAt(scene, point, "stop") ?? (id === undefined ? undefined : { kind: "stop", id });
  }

  /** @param {Thing} [stop] */
  function click(stop) {
    const train = scene.selectedTrain;
    if (!stop) return toast("There is no stop there. The Stop tool adds one.");
    if (train === undefined) return;
    editOrders(scene, train, (orders) => {
      const after = scene.openOrder ?? orders.length - 1;
      const order = stop.station === undefined ? { stop: stop.id } : { station: stop.station };
      if (orders[after] && nameOf(orders[after]) === nameOf(order)) return;
      orders.splice(after + 1, 0, { ...order, dwell: DWELL_SECONDS });
      if (scene.openOrder !== undefined) scene.openOrder++;
    });
  }

  return {
    ...pointingTool(scene, find, click),
    hint: "Click stops in the order in which the train should call at them.",
    options: [button("Done", () => scene.useTool("select"), { class: "primary" })],
  };
}

// The tools that act on the thing under the pointer.
import { button, byId, choice, el, toast } from "../dom.js";
import { between } from "../map/box.js";
import { namedAt, reachOf, stopAt, thingAt, trainAt } from "../map/pick.js";
import { editOrders, nameOf } from "../panels/order.js";

/** @import { Order } from "../../js/types/protocol.js" */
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
export function pointingTool(scene, find, act) {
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

/**
 * @param {Scene} scene
 * @param {Point} point
 * @returns {Thing | undefined} Not the selected train.
 */
export function otherTrainAt(scene, point) {
  const id = [namedAt(scene, point, "train")?.id, trainAt(scene, point, { except: scene.selectedTrain })].find((each) => each !== undefined && each !== scene.selectedTrain);
  return id === undefined ? undefined : { kind: "train", id };
}

/** @param {Scene} scene */
export function scheduleTool(scene) {
  const kind = choice({ halt: "A stop", via: "A waypoint", couple: "A coupling" });
  kind.addEventListener("change", () => scene.useTool("schedule"));
  scene.addEventListener("tool", () => scene.tool === "schedule" || (kind.value = "halt"));

  /** @type {(point: Point) => Thing | undefined} */
  function find(point) {
    if (kind.value === "couple") return otherTrainAt(scene, point);
    const id = stopAt(scene, point);
    return namedAt(scene, point, "stop") ?? (id === undefined ? undefined : { kind: "stop", id });
  }

  /** @type {(thing: Thing) => Order} */
  function orderFor({ id, station }) {
    if (kind.value === "couple") return { couple: id };
    if (kind.value === "via") return { via: id };
    return { ...(station === undefined ? { stop: id } : { station }), dwell: DWELL_SECONDS };
  }

  /** @param {Thing} [thing] */
  function click(thing) {
    const train = scene.selectedTrain;
    if (!thing) return toast(kind.value === "couple" ? "There is no other train there." : "There is no stop there. The Stop tool adds one.");
    if (train === undefined) return;
    const order = orderFor(thing);
    editOrders(scene, train, (orders) => {
      const after = scene.openOrder ?? orders.length - 1;
      if (orders[after] && nameOf(orders[after]) === nameOf(order)) return;
      orders.splice(after + 1, 0, order);
      if (scene.openOrder !== undefined) scene.openOrder++;
    });
  }

  return {
    ...pointingTool(scene, find, click),
    get hint() {
      return kind.value === "couple" ? "Click the train that it should couple to." : "Click stops in the order in which the train should call at them.";
    },
    options: [el("label", {}, "Add", kind), button("Done", () => scene.useTool("select"), { class: "primary" })],
  };
}

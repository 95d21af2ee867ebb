// The tools that put stops and trains on track.
import { el, toast } from "../dom.js";
import { messageOf } from "../format.js";
import { clamp } from "../map/box.js";
import { legsOf, nearestTrack } from "../map/outline.js";
import { reachOf, stopAt } from "../map/pick.js";
import { Preview, tryOut } from "./preview.js";

/** @import { Methods } from "../../js/types/protocol.js" */
/** @import { Point } from "../map/camera.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Tool } from "./toolbox.js" */

const PLATFORM_METRES = 100;
const CAR_METRES = 20;
const NAMES =
  "Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper Larch Maple Oak Pine Rowan Spruce Willow Yew".split(" ");

/**
 * @param {Scene} scene
 * @returns {Tool}
 */
export function stopTool(scene) {
  const name = el("input", { size: "14", maxlength: "64", placeholder: "Automatic" });
  let edits = Promise.resolve();

  /** @param {Point} point */
  function planAt(point) {
    const near = nearestTrack(scene.state.tracks, point, reachOf(scene));
    if (!near) return undefined;
    const room = near.track.length - 0.01;
    const length = Math.min(PLATFORM_METRES, room);
    return { track: near.id, at: clamp(near.at, length / 2, room - length / 2), length };
  }

  /** The mirror may not hold every stop, so the server has the last word on what is free. */
  async function freeName(/** @type {Methods["add_stop"]["params"]} */ plan) {
    const id = NAMES.find((each) => !scene.state.stops[each]);
    return tryOut(scene.client, "add_stop", [{ ...plan, id }]).then(
      () => id,
      () => undefined,
    );
  }

  /** @param {Point} point */
  async function add(point) {
    const plan = planAt(point);
    if (!plan) return toast("A stop needs track: click on some.");
    const [there] =
      Object.entries(scene.state.stops).find(([, stop]) =>
        legsOf(stop).some(({ track, from, to }) => track === plan.track && (plan.at - from) * (plan.at - to) <= 0),
      ) ?? [];
    if (there !== undefined) return toast(`${there} is already there.`);
    const id = name.value.trim() || (await freeName(plan));
    if (await scene.command("add_stop", { ...plan, id })) name.value = "";
    scene.showGhost();
  }

  return {
    hint: "Click on track to add a stop.",
    options: [el("label", {}, "Name", name)],
    hover(point) {
      const plan = point && planAt(point);
      scene.showGhost(
        plan && { platform: { track: plan.track, from: plan.at - plan.length / 2, to: plan.at + plan.length / 2 } },
      );
    },
    // One at a time, so that a double click does not stack two stops.
    tap: (point) => (edits = edits.then(() => add(point))),
  };
}

/**
 * @param {Scene} scene
 * @returns {Tool}
 */
export function trainTool(scene) {
  const preview = new Preview(scene);
  const count = el(
    "select",
    {},
    ...[1, 2, 3, 4, 6, 8, 12].map((cars) => el("option", { selected: cars === 3 }, String(cars))),
  );

  /**
   * Centred on the stop or the point, facing whichever way fits.
   * @param {Point} point
   * @returns {Array<Methods["add_train"]["params"]>}
   */
  function plansAt(point) {
    const cars = [{ length: CAR_METRES, count: Number(count.value) }];
    const stop = stopAt(scene, point);
    if (stop !== undefined)
      return [
        { cars, stop },
        { cars, stop, direction: "backward" },
      ];
    const near = nearestTrack(scene.state.tracks, point, reachOf(scene));
    if (!near) return [];
    const [length, end] = [CAR_METRES * cars[0].count, near.track.length - 0.01];
    return [
      { cars, track: near.id, at: Math.min(Math.max(near.at + length / 2, length + 1), end) },
      { cars, track: near.id, at: Math.max(near.at - length / 2, 0), direction: "backward" },
    ];
  }

  return {
    hint: "Click on track or a stop to add a train.",
    options: [el("label", {}, "Cars", count)],
    hover(point) {
      const plans = point ? plansAt(point) : [];
      if (plans.length === 0) return preview.show();
      preview.request(() =>
        tryOut(scene.client, "add_train", plans).then(
          ([{ result }]) => ({ bogies: result.bogies }),
          (error) => ({ at: point, label: messageOf(error), refused: true }),
        ),
      );
    },
    async tap(point) {
      const plans = plansAt(point);
      if (plans.length === 0) return toast("A train needs track: click on some.");
      const plan = await tryOut(scene.client, "add_train", plans).then(
        ([{ params }]) => params,
        () => plans[0],
      );
      const train = await scene.command("add_train", plan);
      if (!train) return;
      scene.select({ kind: "train", id: train.id });
      scene.useTool(Object.keys(scene.state.stops).length > 0 ? "schedule" : "select");
    },
  };
}

// The tools that put stops and trains on track.
import { el } from "../dom.js";
import { checkedName, messageOf } from "../format.js";
import { laidAside } from "../laid-aside.js";
import { clamp } from "../map/box.js";
import { legsOf, nearestTrack } from "../map/outline.js";
import { reachOf, stopAt } from "../map/pick.js";
import { Preview, tryOut } from "./preview.js";

/** @import { Methods } from "../../js/types/protocol.js" */
/** @import { Command } from "../inverse.js" */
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
  const depot = el("input", { type: "checkbox" });

  /** @param {Point} point */
  function planAt(point) {
    const near = nearestTrack(scene.state.tracks, point, reachOf(scene));
    if (!near) return undefined;
    const room = near.track.length - 0.01;
    const length = Math.min(PLATFORM_METRES, room);
    return { track: near.id, at: clamp(near.at, length / 2, room - length / 2), length };
  }

  /** A schedule that still names a stop which is gone would take the new one for it, even out of view. */
  async function freeName() {
    const { stops, trains } = (await scene.client.call("get_state")).state;
    const orders = Object.entries(trains).flatMap(([id, train]) => ((train.drive && laidAside(scene, id)) ?? train).schedule.orders);
    const used = new Set([...Object.keys(stops), ...scene.edits.goneStops, ...orders.map(({ stop, via }) => stop ?? via)]);
    return NAMES.find((each) => !used.has(each));
  }

  /** @type {(point: Point) => Promise<Command[]>} */
  async function adding(point) {
    const plan = planAt(point);
    if (!plan) throw new Error("A stop needs track: click on some.");
    const [there] =
      Object.entries(scene.state.stops).find(([, stop]) =>
        legsOf(stop).some(({ track, from, to }) => track === plan.track && (plan.at - from) * (plan.at - to) <= 0),
      ) ?? [];
    if (there !== undefined) throw new Error(`${there} is already there.`);
    const id = checkedName(name.value.trim()) || (await freeName());
    return [{ method: "add_stop", params: { ...plan, id, depot: depot.checked } }];
  }

  return {
    hint: "Click on track to add a stop.",
    options: [el("label", {}, "Name", name), el("label", { title: "Trains that halt here leave the track" }, depot, "Depot")],
    hover(point) {
      const plan = point && planAt(point);
      scene.showGhost(
        plan && { platform: { track: plan.track, from: plan.at - plan.length / 2, to: plan.at + plan.length / 2 } },
      );
    },
    async tap(point) {
      if (await scene.edits.make(() => adding(point))) name.value = "";
      scene.showGhost();
    },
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

  const engine = el("input", { type: "checkbox", checked: true });

  /**
   * Centred on the stop or the point, facing whichever way fits.
   * @param {Point} point
   * @returns {Array<Methods["add_train"]["params"]>}
   */
  function plansAt(point) {
    const cars = [{ length: CAR_METRES, count: Number(count.value), engine: engine.checked ? undefined : false }];
    const stock = engine.checked ? { cars } : { cars, powered: false };
    const stop = stopAt(scene, point);
    if (stop !== undefined)
      return [
        { ...stock, stop },
        { ...stock, stop, direction: "backward" },
      ];
    const near = nearestTrack(scene.state.tracks, point, reachOf(scene));
    if (!near) return [];
    const [length, end] = [CAR_METRES * cars[0].count, near.track.length - 0.01];
    return [
      { ...stock, track: near.id, at: Math.min(Math.max(near.at + length / 2, length + 1), end) },
      { ...stock, track: near.id, at: Math.max(near.at - length / 2, 0), direction: "backward" },
    ];
  }

  return {
    hint: "Click on track or a stop to add a train.",
    options: [el("label", {}, "Cars", count), el("label", { title: "Without one, the cars stand until a train couples to them" }, engine, "Engine")],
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
      const results = await scene.edits.make(async () => {
        const plans = plansAt(point);
        if (plans.length === 0) throw new Error("A train needs track: click on some.");
        const [{ params }] = await tryOut(scene.client, "add_train", plans);
        return [{ method: "add_train", params }];
      });
      if (!results) return;
      scene.select({ kind: "train", id: String(results[0].id) });
      scene.useTool(engine.checked && Object.keys(scene.state.stops).length > 0 ? "schedule" : "select");
    },
  };
}

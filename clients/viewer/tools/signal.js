import { nearestTrack, vertexAt } from "../map/outline.js";
import { reachOf, signalAt } from "../map/pick.js";

/** @import { Place } from "../../js/types/protocol.js" */
/** @import { Point } from "../map/camera.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Tool } from "./toolbox.js" */

const SAME_PIXELS = 8;

/**
 * @param {Scene} scene
 * @returns {Tool}
 */
export function signalTool(scene) {
  /**
   * It goes on the pointer's side of the track, and so faces the trains that have it on their right.
   * @param {Point} point
   * @returns {Place | undefined}
   */
  function planAt(point) {
    const near = nearestTrack(scene.state.tracks, point, 1.5 * reachOf(scene));
    if (!near) return undefined;
    const { x, y, cos, sin } = vertexAt(near.track, near.at);
    const isLeft = ((point.y - y) * cos - (point.x - x) * sin) * scene.camera.scale > 1;
    return { track: near.id, at: near.at < near.track.length ? near.at : near.at - 0.001, direction: isLeft ? "backward" : "forward" };
  }

  /** @type {(a: Place, b: Place) => boolean} */
  const isSame = (a, b) => a.track === b.track && a.direction === b.direction && Math.abs(a.at - b.at) * scene.camera.scale < SAME_PIXELS;

  return {
    hint: "Click beside track to add a signal. It governs the trains that pass with it on their right.",
    hover: (point) => scene.showGhost({ signal: point && planAt(point) }),
    async tap(point) {
      await scene.edits.make(() => {
        const plan = planAt(point);
        if (!plan) throw new Error("A signal needs track: click beside some.");
        if (signalAt(scene, point) !== undefined || Object.values(scene.state.signals).some((other) => isSame(other, plan))) {
          throw new Error("There is a signal there already.");
        }
        return [{ method: "add_signal", params: plan }];
      });
      scene.showGhost();
    },
  };
}

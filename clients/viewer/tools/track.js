import { el } from "../dom.js";
import { distance, messageOf } from "../format.js";
import { between, overlaps } from "../map/box.js";
import { findBridges } from "../map/bridges.js";
import { outlineOf } from "../map/outline.js";
import { plansFor, snap, turnedRound } from "./plan.js";
import { Preview, tryOut } from "./preview.js";

/** @import { TrackResult } from "../../js/types/protocol.js" */
/** @import { Point } from "../map/camera.js" */
/** @import { Ghost, Scene } from "../scene.js" */
/** @import { Anchor } from "./plan.js" */
/** @import { Tool } from "./toolbox.js" */

const SHORTEST_PIXELS = 12;
// A wider curve is worth a track that is this much longer.
const DETOUR = 1.2;

/**
 * How a track that has been tried out passes the track that it does not join.
 * @param {Scene} scene
 * @param {TrackResult} track
 */
function crossingsOf({ state, client }, track) {
  const joins = track.joins ?? [];
  const joined = joins.flatMap(({ junction, other }) => [other, ...(state.junctions[junction]?.sides.flat().map((leg) => leg.track) ?? [])]);
  const isFlat = track.conflicts?.some((conflict) => !joined.includes(conflict.track));
  const near = Object.values(state.tracks).filter((other) => overlaps(outlineOf(other).box, outlineOf(track).box));
  const isBridged = near.some((other) => findBridges([track, other], client.settings?.headroom ?? Infinity).length > 0);
  return [...(isFlat ? ["flat crossing"] : []), ...(isBridged ? ["bridge"] : [])];
}

/**
 * @param {Scene} scene
 * @returns {Tool}
 */
export function trackTool(scene) {
  const preview = new Preview(scene);
  const oneWay = el("input", { type: "checkbox" });
  const slope = el(
    "select",
    {},
    ...["Level", "Up", "Down"].map((name, i) => el("option", { value: String([0, 1, -1][i]) }, name)),
  );
  /** @type {Anchor | undefined} */
  let start;

  /** @type {(from: Anchor, to: Anchor) => boolean} */
  const isTooShort = (from, to) => between(from, to) * scene.camera.scale < SHORTEST_PIXELS;

  /**
   * @param {Anchor} from
   * @param {Anchor} to
   */
  async function choose(from, to) {
    const isDraggedIn = !from.on && Boolean(to.on);
    const rise = Number(slope.value) * ((scene.client.settings?.headroom ?? 5) + 1) * (isDraggedIn ? -1 : 1);
    const plans = plansFor(from, to, rise).map((plan) => ({ ...plan, one_way: oneWay.checked }));
    const working = await tryOut(scene.client, "lay_track", plans);
    const shortest = Math.min(...working.map(({ result }) => result.length));
    const { params, result } = working.filter((way) => way.result.length <= shortest * DETOUR)[0];
    return { plan: isDraggedIn && oneWay.checked ? turnedRound(params, result) : params, track: result };
  }

  /**
   * @param {Anchor} from
   * @param {Anchor} to
   * @returns {Promise<Ghost>}
   */
  async function ghostOf(from, to) {
    const snaps = [from, to].filter(({ on }) => on);
    try {
      const { track } = await choose(from, to);
      const radius = Math.min(...track.pieces.map((piece) => piece.radius ?? Infinity));
      const facts = [distance(track.length)];
      if (radius < Infinity) facts.push(`radius ${distance(radius)}`);
      if (track.end.z !== track.start.z) facts.push(`${Math.abs(track.pieces[0].grade).toFixed(1)}%`);
      return { track, snaps, at: to, label: [...facts, ...crossingsOf(scene, track)].join(" · ") };
    } catch (error) {
      return { line: [from, to], snaps, at: to, label: messageOf(error), refused: true };
    }
  }

  /** @param {Point} point */
  async function finish(point) {
    const begun = start;
    start = undefined;
    // The ends snap only now, since the track that they are meant to join may have been on its way.
    await scene.edits.make(async () => {
      const [from, to] = [begun && snap(scene, { x: begun.x, y: begun.y }), snap(scene, point)];
      return from && !isTooShort(from, to) ? [{ method: "lay_track", params: (await choose(from, to)).plan }] : [];
    });
    preview.show();
  }

  /** @param {Point} point */
  function begin(point) {
    start = snap(scene, point);
    preview.show({ snaps: [start] });
  }

  return {
    hint: "Drag to lay track. Start on other track to join it and curve away. Slope takes it up to bridge height.",
    options: [el("label", {}, oneWay, "One way"), el("label", {}, "Slope", slope)],
    beginDrag: begin,
    endDrag: finish,
    tap: (point) => (start ? finish(point) : begin(point)),
    hover(point) {
      const [from, to] = [start, point && snap(scene, point)];
      if (from && to && !isTooShort(from, to)) preview.request(() => ghostOf(from, to));
      else preview.show({ snaps: from ? [from] : to?.on ? [to] : [] });
    },
    cancel() {
      const hadBegun = Boolean(start);
      start = undefined;
      preview.show();
      return hadBegun;
    },
  };
}

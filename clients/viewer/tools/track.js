import { choice, el } from "../dom.js";
import { distance, messageOf, percent } from "../format.js";
import { between, overlaps } from "../map/box.js";
import { findBridges } from "../map/bridges.js";
import { outlineOf } from "../map/outline.js";
import { plansFor, snap, turnedRound } from "./plan.js";
import { Preview, tryOut } from "./preview.js";
import { bridge, oval, passingLoop } from "./shapes.js";

/** @import { TrackResult } from "../../js/types/protocol.js" */
/** @import { Point } from "../map/camera.js" */
/** @import { Ghost, Scene } from "../scene.js" */
/** @import { Anchor, Plan } from "./plan.js" */
/** @import { Tool } from "./toolbox.js" */

const SHORTEST_PIXELS = 12;
// A wider curve is worth a track that is this much longer.
const DETOUR = 1.2;
const SHAPES = { line: "Line", oval: "Oval", loop: "Passing loop", bridge: "Bridge" };
/** @type {Record<string, string>} */
const HINTS = {
  line: "Drag to lay track. For a curve, start on other track and drag away from it.",
  oval: "Drag from one corner of the oval to the opposite one.",
  loop: "Drag along a track, and let go on the side where the loop should lie.",
  bridge: "Drag across other track. Leave room for a ramp on each side.",
};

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
  const shape = choice(SHAPES);
  const slope = choice({ level: "Level", up: "Up", down: "Down" });
  const slopeOption = el("label", { title: "Takes a loose end high or low enough to pass another track" }, "Slope", slope);
  shape.addEventListener("change", () => {
    slopeOption.hidden = shape.value !== "line";
    scene.useTool("track");
  });
  const headroom = () => scene.client.settings?.headroom ?? 5;
  /** @type {Anchor | undefined} */
  let start;

  /** @type {(from: Anchor, to: Anchor) => boolean} */
  const isTooShort = (from, to) => between(from, to) * scene.camera.scale < SHORTEST_PIXELS;

  /**
   * An oval joins nothing, and a loop needs to know on which side of its track the pointer is.
   * @type {(point: Point, isStart: boolean) => Anchor}
   */
  const anchorAt = ({ x, y }, isStart) => (shape.value === "oval" || (shape.value === "loop" && !isStart) ? { x, y } : snap(scene, { x, y }));

  /** @param {Plan[]} plans The first is taken that works and is no detour. */
  async function best(plans) {
    const working = await tryOut(scene.client, "lay_track", plans.map((plan) => ({ ...plan, one_way: oneWay.checked })));
    const shortest = Math.min(...working.map(({ result }) => result.length));
    const { params, result } = working.filter((way) => way.result.length <= shortest * DETOUR)[0];
    return { plan: params, track: result };
  }

  /**
   * @param {Anchor} from
   * @param {Anchor} to
   */
  async function choose(from, to) {
    if (shape.value === "oval") return best([oval(from, to)]);
    if (shape.value === "loop") return best([passingLoop(scene.state, from, to)]);
    const isDraggedIn = !from.on && Boolean(to.on);
    const climb = shape.value === "line" ? Number(slope.value === "up") - Number(slope.value === "down") : 0;
    const line = await best(plansFor(from, to, climb * (headroom() + 1) * (isDraggedIn ? -1 : 1)));
    const { plan, track } = shape.value === "bridge" ? await best([bridge(line.track, Object.values(scene.state.tracks), headroom())]) : line;
    return { plan: isDraggedIn && oneWay.checked ? turnedRound(plan, track) : plan, track };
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
      const steepest = Math.max(...track.pieces.map((piece) => Math.abs(piece.grade)));
      if (steepest >= 0.05) facts.push(percent(steepest));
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
      const [from, to] = [begun && anchorAt(begun, true), anchorAt(point, false)];
      return from && !isTooShort(from, to) ? [{ method: "lay_track", params: (await choose(from, to)).plan }] : [];
    });
    preview.show();
  }

  /** @param {Point} point */
  function begin(point) {
    start = anchorAt(point, true);
    preview.show({ snaps: [start] });
  }

  return {
    get hint() {
      return HINTS[shape.value];
    },
    options: [el("label", {}, "Shape", shape), slopeOption, el("label", {}, oneWay, "One way")],
    beginDrag: begin,
    endDrag: finish,
    tap: (point) => (start ? finish(point) : begin(point)),
    hover(point) {
      const [from, to] = [start, point && anchorAt(point, !start)];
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

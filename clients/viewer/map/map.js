import { byId } from "../dom.js";
import { distance } from "../format.js";
import { drawOverTrains, drawUnderTrains } from "./overlay.js";
import { followTheme } from "./palette.js";
import { Pen } from "./pen.js";
import { drawPlates, PLATE_ON_TOP_SCALE } from "./plates.js";
import { roundLength, Scenery } from "./scenery.js";
import { drawSignals } from "./signals.js";
import { drawTrains, figuresInView } from "./trains.js";
import { BLADE_SCALE, drawBlades, drawLocks } from "./turnouts.js";

/** @import { Patch } from "../../js/types/protocol.js" */
/** @import { Scene } from "../scene.js" */

const FOLLOW_MS = 150;
const FAST_TRAIN_SPEED = 60;
const VISIBLE_PIXELS = 0.15;
const LONGEST_LAG_MS = 120;

/** @param {Patch} [patch] Blades that move change no scenery. */
const reshapesJunctions = (patch) => Object.values(patch?.junctions ?? {}).some((change) => change === null || "sides" in change);

/** Draws the scene in every frame in which something has changed. */
export class MapView {
  #scene;
  #scenery = new Scenery(/** @type {HTMLCanvasElement} */ (byId("scenery")));
  #traffic = /** @type {HTMLCanvasElement} */ (byId("traffic"));
  #last = { frameAt: 0, movedAt: 0, view: "", revision: -1 };
  #drawn = { at: 0, tick: -1 };
  #hasNews = false;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    const repaint = () => void (this.#scenery.isStale = true);
    const resize = () => {
      Object.assign(scene.camera, { width: byId("map").clientWidth, height: byId("map").clientHeight });
      repaint();
    };
    resize();
    addEventListener("resize", resize);
    byId("theme").addEventListener("click", followTheme(repaint));
    scene.eachClient((client) => {
      repaint();
      client.on("change", (parts) => {
        this.#hasNews = true;
        if (parts.some(({ patch, settings }) => settings || patch?.tracks || patch?.stops || reshapesJunctions(patch))) repaint();
      });
    });
    requestAnimationFrame((now) => this.#frame(now));
  }

  /** @param {number} now */
  #frame(now) {
    requestAnimationFrame((next) => this.#frame(next));
    const [scene, last] = [this.#scene, this.#last];
    const { camera, revision } = scene;
    this.#moveCamera(now - last.frameAt);
    const view = [camera.x, camera.y, camera.scale].join();
    const movedAt = view === last.view ? last.movedAt : now;
    const isRepainted = this.#scenery.update(scene, now, movedAt);
    if (isRepainted || movedAt === now) this.#showScale();
    if (isRepainted || movedAt === now || revision !== last.revision || this.#haveTrainsMoved(now))
      this.#drawTraffic(now);
    this.#last = { frameAt: now, movedAt, view, revision };
  }

  /**
   * From far off, even a fast train takes many frames to move by enough to be seen.
   * @param {number} now
   */
  #haveTrainsMoved(now) {
    const { client, camera } = this.#scene;
    const seconds = Math.abs(client.tick - this.#drawn.tick) / client.clock.tick_rate;
    if (seconds * FAST_TRAIN_SPEED * camera.scale > VISIBLE_PIXELS) return true;
    return (seconds > 0 || this.#hasNews) && now - this.#drawn.at > LONGEST_LAG_MS;
  }

  /** @param {number} elapsed */
  #moveCamera(elapsed) {
    const { camera, client, following, selectedTrain } = this.#scene;
    camera.advance(elapsed);
    const bogie = following && selectedTrain !== undefined && client.leadingBogie(selectedTrain);
    if (!bogie) return;
    const share = 1 - Math.exp(-elapsed / FOLLOW_MS);
    const { x, y } = camera.viewOf({ x: bogie[0], y: bogie[1] });
    camera.shift((x - camera.x) * share, (y - camera.y) * share);
  }

  /** @param {number} now */
  #drawTraffic(now) {
    const scene = this.#scene;
    this.#drawn = { at: now, tick: scene.client.tick };
    this.#hasNews = false;
    const pen = new Pen(this.#traffic, scene.camera);
    if (this.#scenery.pen) pen.drawOver(this.#scenery.pen);
    const figures = figuresInView(scene);
    const { tracks, junctions, signals } = scene.state;
    const turnouts = this.#scenery.turnouts.flatMap((id) => junctions[id] ?? []);
    drawUnderTrains(pen, scene, figures);
    // In a yard they would be a thicket, until it is seen from closer.
    if (scene.camera.scale * pen.weight ** 2 >= BLADE_SCALE) drawBlades(pen, tracks, turnouts);
    drawLocks(pen, tracks, turnouts);
    const isFar = scene.camera.scale < PLATE_ON_TOP_SCALE;
    if (isFar) drawPlates(pen, this.#scenery.plates);
    drawTrains(pen, figures, this.#scenery.bridges);
    drawSignals(pen, tracks, Object.values(signals));
    if (!isFar) drawPlates(pen, this.#scenery.plates);
    drawOverTrains(pen, scene, figures);
    scene.names = [...pen.names, ...this.#scenery.plates, ...(this.#scenery.pen?.names ?? [])];
  }

  #showScale() {
    const { scale } = this.#scene.camera;
    const metres = roundLength(120 / scale);
    const bar = byId("scale");
    bar.style.width = `${Math.round(metres * scale)}px`;
    if (bar.textContent !== distance(metres)) bar.textContent = distance(metres);
  }
}

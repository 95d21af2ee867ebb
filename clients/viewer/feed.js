// Keeps the subscription on the part of the world that is in view.
import { SwitchbackError } from "../js/src/index.js";
import { around, contains, grown, union } from "./map/box.js";
import { BLADE_SCALE } from "./map/turnouts.js";

/** @import { Client } from "../js/src/index.js" */
/** @import { Region } from "../js/types/protocol.js" */
/** @import { Scene } from "./scene.js" */

const CHECK_MS = 120;
const EMPTY_CHECK_MS = 1500;
const FAR = 1e7;
const PAST_EVENTS = 30;
const TRAIN_SURROUNDINGS = 400;

/**
 * The box around all track, from the nearest places to four distant points, without fetching it all.
 * @param {Client} client
 * @returns {Promise<Region | undefined>} Nothing if there is no track.
 */
async function worldBounds(client) {
  const nearest = (/** @type {number} */ x, /** @type {number} */ y) =>
    client.call("nearest", { x, y, within: 4 * FAR });
  try {
    const { x, y } = await nearest(0, 0);
    const extremes = await Promise.all([nearest(-FAR, y), nearest(FAR, y), nearest(x, -FAR), nearest(x, FAR)]);
    return extremes.map((point) => around(point, 0)).reduce(union);
  } catch (error) {
    if (error instanceof SwitchbackError && error.reason === "not_found") return undefined;
    throw error;
  }
}

export class Feed {
  #scene;
  /** @type {Region | undefined} */
  #region;
  #hasPositions = false;
  #isBusy = false;
  #emptinessCheckedAt = 0;
  /** @type {string | undefined} The world that the camera was last fitted to. */
  #fitted;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    scene.eachClient((client) => {
      this.#region = undefined;
      scene.isEmpty = false;
      client.on("status", () => {
        this.#region = undefined;
        this.#check();
      });
    });
    scene.addEventListener("restart", () => (this.#region = this.#fitted = undefined));
    setInterval(() => this.#check(), CHECK_MS);
  }

  async showEverything(glide = true) {
    const bounds = await worldBounds(this.#scene.client);
    this.#scene.isEmpty = !bounds;
    this.#scene.following = false;
    this.#scene.camera.fit(bounds, glide);
  }

  async #check() {
    const { client } = this.#scene;
    if (this.#isBusy || client.status !== "online") return;
    this.#isBusy = true;
    try {
      if (this.#fitted !== client.session?.world) await this.showEverything(false);
      this.#fitted = client.session?.world;
      await this.#moveRegion(client);
      await this.#checkEmptiness(client);
    } catch (error) {
      // A lost connection or a limit on requests passes, and the next check tries again.
      if (!(error instanceof SwitchbackError)) throw error;
    } finally {
      this.#isBusy = false;
    }
  }

  /** The view, and the selected train even when it has run out of that. */
  #wanted() {
    const { camera, client, selectedTrain } = this.#scene;
    const bogie = selectedTrain === undefined ? undefined : client.leadingBogie(selectedTrain);
    const view = camera.box();
    const reach = TRAIN_SURROUNDINGS * Math.max(1, client.clock.speed / 5);
    return bogie ? union(view, around({ x: bogie[0], y: bogie[1] }, reach)) : view;
  }

  /** @param {Client} client */
  async #moveRegion(client) {
    const wanted = this.#wanted();
    const size = Math.max(wanted.max_x - wanted.min_x, wanted.max_y - wanted.min_y);
    const old = this.#region;
    const positions = this.#scene.camera.scale >= BLADE_SCALE || this.#scene.selection?.kind === "junction";
    const isFitting = old && contains(old, grown(wanted, size * 0.1)) && contains(grown(wanted, size), old);
    if (isFitting && positions === this.#hasPositions) return;
    const region = grown(wanted, size * 0.35);
    const { seq } = await client.call("subscribe", { detail: "motion", region, positions });
    this.#hasPositions = positions;
    if (client === this.#scene.client) this.#region = region;
    if (!old && seq > 0)
      await client.call("subscribe", { detail: "motion", region, positions, since: Math.max(0, seq - PAST_EVENTS) });
  }

  /** @param {Client} client */
  async #checkEmptiness(client) {
    if (Object.keys(client.state.tracks).length > 0) {
      this.#scene.isEmpty = false;
    } else if (performance.now() - this.#emptinessCheckedAt > EMPTY_CHECK_MS) {
      this.#emptinessCheckedAt = performance.now();
      const isEmpty = !(await worldBounds(client));
      // Someone has begun to build out of sight.
      if (this.#scene.isEmpty && !isEmpty && this.#scene.tool === "select") await this.showEverything();
      this.#scene.isEmpty = isEmpty;
    }
  }
}

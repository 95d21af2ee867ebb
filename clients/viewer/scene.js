import { toast } from "./dom.js";
import { messageOf } from "./format.js";
import { Camera } from "./map/camera.js";

/** @import { Client } from "../js/src/index.js" */
/** @import { Bogie, Leg, Methods, Track, Train } from "../js/types/protocol.js" */
/** @import { Point } from "./map/camera.js" */

/** @typedef {{kind: "train" | "stop" | "track", id: string}} Thing */

/**
 * What a tool would build.
 * @typedef {object} Ghost
 * @property {Track} [track]
 * @property {Leg} [platform]
 * @property {Bogie[]} [bogies]
 * @property {Point[]} [line] A straight stand-in for a track that is refused.
 * @property {Point[]} [snaps] Where it joins.
 * @property {Point} [at] Where the label goes.
 * @property {string} [label]
 * @property {boolean} [refused]
 */

/** What the map, the tools and the panels share. It fires "change", "client" and "tool". */
export class Scene extends EventTarget {
  camera = new Camera();
  /** @type {Thing | undefined} */
  selection;
  /** @type {Thing | undefined} */
  hovered;
  /** @type {Ghost | undefined} */
  ghost;
  /** @type {{route?: Methods["get_route"]["result"], train?: Train}} More about the selected train. */
  closeUp = {};
  /** @type {Map<string, string>} The trains that need a player's help, and why. */
  trouble = new Map();
  tool = "select";
  /** The camera keeps to the selected train. */
  following = false;
  /** The world has no track at all. */
  isEmpty = false;
  /** Counts changes, so that a still map is not drawn again. */
  revision = 0;

  /** @param {Client} client */
  constructor(client) {
    super();
    this.client = client;
  }

  get state() {
    return this.client.state;
  }

  get selectedTrain() {
    return this.selection?.kind === "train" ? this.selection.id : undefined;
  }

  get mayBuild() {
    return this.client.status === "online" && this.client.session?.role !== "viewer";
  }

  /** @param {"change" | "client" | "tool"} what */
  announce(what = "change") {
    this.revision++;
    this.dispatchEvent(new Event(what));
  }

  /**
   * Calls back with this client and each later one.
   * @param {(client: Client) => void} listener
   */
  eachClient(listener) {
    listener(this.client);
    this.addEventListener("client", () => listener(this.client));
  }

  /** @param {Thing} [thing] */
  select(thing) {
    this.selection = thing;
    this.closeUp = {};
    this.following = false;
    if (this.tool === "schedule") this.useTool("select");
    this.announce();
  }

  /**
   * Selects a train and brings it into view.
   * @param {string} id
   */
  showTrain(id) {
    const bogie = this.client.leadingBogie(id);
    if (!bogie) return toast(`${id} is not on this part of the map.`);
    this.select({ kind: "train", id });
    this.camera.glideTo(this.camera.viewOf({ x: bogie[0], y: bogie[1] }, Math.max(this.camera.scale, 0.5)));
  }

  /** @param {string} name */
  useTool(name) {
    this.tool = name;
    this.ghost = this.hovered = undefined;
    this.announce("tool");
    this.announce();
  }

  /** @param {Ghost} [ghost] */
  showGhost(ghost) {
    this.ghost = ghost;
    this.revision++;
  }

  /**
   * Sends a command, and shows the server's message if it refuses.
   * @template {keyof Methods} Method
   * @param {Method} method
   * @param {Methods[Method]["params"]} params
   * @returns {Promise<Methods[Method]["result"] | undefined>}
   */
  async command(method, params) {
    try {
      const result = await this.client.call(method, .../** @type {any} */ ([params]));
      toast();
      return result;
    } catch (error) {
      toast(messageOf(error));
      return undefined;
    } finally {
      this.announce();
    }
  }

  /** @param {Thing} thing */
  async remove({ kind, id }) {
    const removed = await this.command(`remove_${kind}`, /** @type {any} */ ({ [kind]: id }));
    if (!removed) return;
    this.hovered = undefined;
    if (this.selection?.kind === kind && this.selection.id === id) this.select();
  }
}

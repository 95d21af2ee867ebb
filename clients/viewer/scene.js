import { toast } from "./dom.js";
import { Edits } from "./edits.js";
import { isolated, messageOf } from "./format.js";
import { Camera } from "./map/camera.js";
import { vertexAt } from "./map/outline.js";

/** @import { Client } from "../js/src/index.js" */
/** @import { Bogie, Leg, Methods, Place, Track, Train } from "../js/types/protocol.js" */
/** @import { Point } from "./map/camera.js" */

/**
 * A stop that was picked by its station's name has that `station`.
 * @typedef {{kind: "train" | "stop" | "track" | "junction" | "signal", id: string, station?: string}} Thing
 */

/**
 * What a tool would build.
 * @typedef {object} Ghost
 * @property {Track} [track]
 * @property {Leg} [platform]
 * @property {Place} [signal]
 * @property {Bogie[]} [bogies]
 * @property {Point[]} [line] A straight stand-in for a track that is refused.
 * @property {Point[]} [snaps] Where it joins.
 * @property {Point} [at] Where the label goes.
 * @property {string} [label]
 * @property {boolean} [refused]
 */

// These work on the selected train.
const TRAIN_TOOLS = ["schedule", "couple", "uncouple"];
// Time goes back by no more than this when a server comes back with the same world.
const CRASH_LOSS_SECONDS = 2;

/**
 * What the map, the tools and the panels share. It fires "change", "client", "tool" and "selection",
 * and "restart" when another world turns up under the same name.
 */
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
  /** @type {number | undefined} The order of the selected train whose editor is open. */
  openOrder;
  /** @type {import("./map/pen.js").Name[]} As the map shows them, the topmost first. */
  names = [];
  edits = new Edits(this);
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
    this.eachClient((each) => this.#watchForRestart(each));
  }

  /** @param {Client} client */
  #watchForRestart(client) {
    let latest = 0;
    client.on("change", ([{ tick }]) => {
      if (tick < latest - CRASH_LOSS_SECONDS * client.clock.tick_rate * client.clock.speed) this.announce("restart");
      latest = tick;
    });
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

  /**
   * Whether the role and the token allow a method, and the thing's owner does.
   * @param {keyof Methods} method
   * @param {{owner?: string}} [thing]
   */
  may(method, thing) {
    const { role, team, player, methods } = this.client.session ?? {};
    const isOwn = !thing || role === "admin" || thing.owner === (team ?? player);
    return this.mayBuild && isOwn && (methods?.includes(method) ?? true);
  }

  toggleFollowing() {
    this.following = !this.following && this.selectedTrain !== undefined;
    this.announce();
  }

  /** @param {"change" | "client" | "tool" | "selection" | "restart"} what */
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
    this.openOrder = undefined;
    this.following = false;
    if (TRAIN_TOOLS.includes(this.tool)) this.useTool("select");
    this.announce("selection");
    this.announce();
  }

  /**
   * Selects a train, a stop or a signal, wherever it is, and brings it into view.
   * @param {Thing} thing
   */
  async show(thing) {
    const point = await this.#locate(thing).catch((error) => void toast(messageOf(error)));
    if (!point) return;
    this.useTool("select");
    this.select(thing);
    this.camera.glideTo(this.camera.viewOf(point, Math.max(this.camera.scale, 0.5)));
  }

  /**
   * @param {Thing} thing
   * @returns {Promise<Point>}
   */
  async #locate({ kind, id }) {
    const inView = kind === "train" ? this.client.leadingBogie(id) : undefined;
    if (inView) return { x: inView[0], y: inView[1] };
    const { tracks, stops, trains, signals = {} } = (await this.client.call("get_state")).state;
    const train = kind === "train" && Object.hasOwn(trains, id) ? trains[id] : undefined;
    const stop = kind === "stop" ? id : train?.depot;
    const signal = kind === "signal" && Object.hasOwn(signals, id) ? signals[id] : undefined;
    const place = stop !== undefined && Object.hasOwn(stops, stop) ? stops[stop] : (signal ?? train?.head);
    if (!place) throw new Error(`${isolated(id)} has been removed.`);
    return vertexAt(tracks[place.track], place.at);
  }

  /**
   * Brings a place into view, and keeps the selection.
   * @param {{track: string, at: number}} place
   */
  async showPlace({ track, at }) {
    const found = this.state.tracks[track] ?? (await this.command("get_state", {}))?.state.tracks[track];
    this.following = false;
    if (found) this.camera.glideTo(this.camera.viewOf(vertexAt(found, at)));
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
   * Sends a command that is no edit, and shows the server's message if it refuses.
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
    if (kind === "junction") return;
    const removed = await this.edits.make(() => [/** @type {any} */ ({ method: `remove_${kind}`, params: { [kind]: id } })]);
    if (!removed) return;
    this.hovered = undefined;
    if (this.selection?.kind === kind && this.selection.id === id) this.select();
  }
}

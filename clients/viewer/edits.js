// The page's edits. They go one at a time, each built on what the one before left, however slow the
// line. Each is one transaction, and can be undone.
import { toast } from "./dom.js";
import { isolated, messageOf } from "./format.js";
import { withStandIns } from "./gone-stops.js";
import { inverseOfAll, stopsOn } from "./inverse.js";

/** @import { State } from "../js/types/protocol.js" */
/** @import { Command } from "./inverse.js" */
/** @import { Scene } from "./scene.js" */

const MOST_UNDOS = 200;
const KINDS = /** @type {const} */ (["track", "stop", "train"]);

export class Edits {
  #scene;
  /** @type {Promise<unknown>} */
  #latest = Promise.resolve();
  /** @type {Command[][]} */
  #undos = [];
  /** @type {Command[][]} */
  #redos = [];
  /** @type {Set<string>} Stops that this page has removed, which schedules may still name. */
  goneStops = new Set();
  /** How many edits, undos and redos have been made. */
  count = 0;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    for (const change of ["client", "restart"]) scene.addEventListener(change, () => this.forget());
  }

  get canUndo() {
    return this.#undos.length > 0;
  }

  get canRedo() {
    return this.#redos.length > 0;
  }

  forget() {
    this.#undos = [];
    this.#redos = [];
  }

  /**
   * Runs once all that came before has been answered. A refusal is shown, and gives nothing.
   * @template Result
   * @param {() => Promise<Result>} work
   * @returns {Promise<Result | undefined>}
   */
  inTurn(work) {
    const done = this.#latest.then(work).catch((error) => void toast(messageOf(error)));
    this.#latest = done.then(() => this.#scene.announce());
    return done;
  }

  /**
   * @param {() => Command[] | Promise<Command[]>} plan Is called when its turn comes.
   * @returns {Promise<Array<Record<string, unknown>> | undefined>} The results.
   */
  make(plan) {
    return this.inTurn(async () => {
      const commands = await plan();
      if (commands.length === 0) return undefined;
      const { results, inverse } = await this.#apply(commands);
      if (this.#undos.push(inverse) > MOST_UNDOS) this.#undos.shift();
      this.#redos = [];
      return results;
    });
  }

  undo() {
    return this.inTurn(() => this.#replay(this.#undos, this.#redos));
  }

  redo() {
    return this.inTurn(() => this.#replay(this.#redos, this.#undos));
  }

  /**
   * A step that is refused stays, to be tried again once the train in its way has gone.
   * @param {Command[][]} from
   * @param {Command[][]} to
   */
  async #replay(from, to) {
    const commands = from.at(-1);
    if (!commands) return;
    try {
      to.push((await this.#apply(commands)).inverse);
      from.pop();
    } catch (error) {
      const { reason } = /** @type {{reason?: string}} */ (error);
      // Someone else has changed that thing for good.
      if (reason === "not_found" || reason === "already_exists") from.pop();
      throw error;
    }
  }

  /** @param {Command[]} commands */
  async #apply(commands) {
    const before = await this.#stateBefore(commands);
    const { sent, results } = await this.#send(commands).catch(async (error) => {
      const mended = error.reason === "not_found" && withStandIns(commands, (await this.#scene.client.call("get_state")).state);
      if (!mended) throw error;
      return this.#send(mended);
    });
    this.count++;
    this.#reportRemoval(commands, before);
    return { results, inverse: inverseOfAll(sent, results, before) };
  }

  /** @param {Command[]} sent */
  async #send(sent) {
    const { client } = this.#scene;
    const mayNameOwners = client.session?.role === "admin";
    const commands = sent.map(({ method, params }) => ({ method, params: mayNameOwners ? params : { ...params, owner: undefined } }));
    const { results } = await client.call("transaction", { commands: /** @type {any} */ (commands) });
    return { sent, results };
  }

  /**
   * The mirror has only what is in view, and not where a train's head is.
   * @param {Command[]} commands
   * @returns {Promise<State>}
   */
  async #stateBefore(commands) {
    const { client, state } = this.#scene;
    const isInMirror = (/** @type {Record<string, any>} */ params) =>
      KINDS.every((kind) => params[kind] === undefined || params[kind] in state[`${kind}s`]);
    if (commands.some(({ method, params }) => method.startsWith("remove_") || !isInMirror(params))) {
      return (await client.call("get_state")).state;
    }
    return /** @type {State} */ ({ ...state, tracks: { ...state.tracks }, stops: { ...state.stops }, trains: { ...state.trains } });
  }

  /**
   * @param {Command[]} commands
   * @param {State} before
   */
  #reportRemoval([{ method, params }, ...others], before) {
    if (!method.startsWith("remove_") || others.length > 0) return toast();
    const taken = method === "remove_track" ? stopsOn(before, params.track).map(([id]) => id) : [];
    for (const stop of method === "remove_stop" ? [params.stop] : taken) this.goneStops.add(stop);
    const along = taken.length > 0 ? `, and with it the ${taken.length > 1 ? "stops" : "stop"} ${taken.map(isolated).join(", ")}` : "";
    toast(`Removed the ${method.slice("remove_".length)} ${isolated(Object.values(params)[0])}${along}.`, "plain");
  }
}

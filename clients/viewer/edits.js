// The page's edits. They go one at a time, each built on what the one before left, however slow the
// line. Each is one transaction, and can be undone.
import { toast } from "./dom.js";
import { spelledOut } from "./duty.js";
import { isolated, messageOf, plural } from "./format.js";
import { inverseOfAll, signalsOn, stopsOn } from "./inverse.js";
import { layAside, reviseLaidAside } from "./laid-aside.js";
import { aimed } from "./locks.js";
import { nudged, withStandIns } from "./second-try.js";

/** @import { State } from "../js/types/protocol.js" */
/** @import { Command } from "./inverse.js" */
/** @import { Scene } from "./scene.js" */

const MOST_UNDOS = 200;
const NUDGE_METRES = 1;
// The thing is gone, its name is taken, or trains that were uncoupled have parted.
const HOPELESS = ["not_found", "already_exists", "does_not_fit"];
const KINDS = /** @type {const} */ (["track", "stop", "train", "signal", "junction"]);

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
      if (!HOPELESS.includes(reason ?? "")) throw error;
      from.pop();
      throw new Error(`Too much has changed since that step, so it is passed over: ${messageOf(error)}`, { cause: error });
    }
  }

  /** @param {Command[]} all */
  async #apply(all) {
    const before = await this.#stateBefore(all);
    // A junction on track that is being laid has no id yet, so its lock must follow.
    const locks = all.some(({ method }) => method === "lay_track") ? all.filter(({ leg }) => leg) : [];
    const commands = all.filter((each) => !locks.includes(each)).map((each) => aimed(each, before));
    layAside(this.#scene, commands, before);
    const { sent, results } = await this.#sendOrNudge(commands);
    reviseLaidAside(this.#scene, commands, before);
    this.count++;
    this.#reportRemoval(commands, before);
    if (locks.length > 0) await this.#lockAgain(locks).catch((error) => toast(`A turnout is left free: ${messageOf(error)}`));
    return { results, inverse: inverseOfAll(sent, results, before) };
  }

  /** @param {Command[]} locks */
  async #lockAgain(locks) {
    const { state } = await this.#scene.client.call("get_state");
    await this.#send(locks.map((each) => aimed(each, state)));
  }

  /** @param {Command[]} commands */
  #sendOrNudge(commands) {
    return this.#sendOrStandIn(commands).catch(async (error) => {
      const metres = (this.#scene.client.settings?.clearance ?? 0) + NUDGE_METRES;
      for (const other of error.reason === "occupied" ? nudged(commands, metres) : []) {
        const done = await this.#sendOrStandIn(other).catch(() => undefined);
        if (done) return done;
      }
      throw error;
    });
  }

  /** @param {Command[]} commands */
  #sendOrStandIn(commands) {
    return this.#send(commands).catch(async (error) => {
      const mended = error.reason === "not_found" && withStandIns(commands, (await this.#scene.client.call("get_state")).state);
      if (!mended) throw error;
      return this.#send(mended);
    });
  }

  /** @param {Command[]} planned */
  async #send(planned) {
    const { client } = this.#scene;
    const sent = planned.flatMap(spelledOut);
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
    if (commands.some(({ method, params }) => method.startsWith("remove_") || method === "couple" || !isInMirror(params))) {
      return (await client.call("get_state")).state;
    }
    const { tracks, junctions, stops, signals, trains } = state;
    const copies = { tracks: { ...tracks }, junctions: { ...junctions }, stops: { ...stops }, signals: { ...signals }, trains: { ...trains } };
    return /** @type {State} */ (copies);
  }

  /**
   * @param {Command[]} commands
   * @param {State} before
   */
  #reportRemoval([{ method, params }, ...others], before) {
    if (!method.startsWith("remove_") || others.length > 0) return toast();
    const [stops, signals] = [stopsOn, signalsOn].map((on) => (method === "remove_track" ? on(before, params.track).map(([id]) => id) : []));
    for (const stop of method === "remove_stop" ? [params.stop] : stops) this.goneStops.add(stop);
    const taken = [
      ...(stops.length > 0 ? [`the ${stops.length > 1 ? "stops" : "stop"} ${stops.map(isolated).join(", ")}`] : []),
      ...(signals.length > 0 ? [plural(signals.length, "signal")] : []),
    ];
    const along = taken.length > 0 ? `, and with it ${taken.join(" and ")}` : "";
    toast(`Removed the ${method.slice("remove_".length)} ${isolated(Object.values(params)[0])}${along}.`, "plain");
  }
}

/** @import { Client } from "../../js/src/index.js" */
/** @import { Methods } from "../../js/types/protocol.js" */
/** @import { Ghost, Scene } from "../scene.js" */

const PAUSE_MS = 50;

/**
 * Dry-runs each way of making an edit.
 * @template {"lay_track" | "add_stop" | "add_train"} Method
 * @param {Client} client
 * @param {Method} method
 * @param {Array<Methods[Method]["params"]>} ways
 * @returns {Promise<Array<{params: Methods[Method]["params"], result: Methods[Method]["result"]}>>}
 *   Those that would work. If none would, it throws the first refusal.
 */
export async function tryOut(client, method, ways) {
  const outcomes = await Promise.allSettled(
    ways.map(async (params) => {
      const { results } = await client.call("transaction", { commands: [{ method, params }], dry_run: true });
      return { params, result: /** @type {Methods[Method]["result"]} */ (results[0]) };
    }),
  );
  const working = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
  if (working.length === 0 && outcomes[0].status === "rejected") throw outcomes[0].reason;
  return working;
}

/** Shows ghosts that take a trip to the server: one trip at a time, and then only the newest wish. */
export class Preview {
  #scene;
  /** @type {(() => Promise<Ghost>) | undefined} */
  #next;
  #isBusy = false;
  #era = 0;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    scene.addEventListener("tool", () => this.show());
  }

  /**
   * Shows a ghost at once, and drops any that is on its way.
   * @param {Ghost} [ghost]
   */
  show(ghost) {
    this.#next = undefined;
    this.#era++;
    this.#scene.showGhost(ghost);
  }

  /** @param {() => Promise<Ghost>} make Must not reject. */
  async request(make) {
    this.#next = make;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#next) {
      const [era, making] = [this.#era, this.#next()];
      this.#next = undefined;
      const ghost = await making;
      if (era === this.#era) this.#scene.showGhost(ghost);
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    this.#isBusy = false;
  }
}

// What the server has acknowledged, and so must never forget.
import assert from "node:assert/strict";

/**
 * Each thing is made once, under an id of its own. Its `status` is "present" or "absent" when the
 * replies so far prove it, and "unsure" while a command on it has had no reply.
 */
class Thing {
  status = "unsure";
  version = 0;
  wasAnswered = false;

  constructor(kind, id) {
    this.kind = kind;
    this.id = id;
  }

  /** Records what a reply has proved. */
  settle(status) {
    this.status = status;
    this.wasAnswered = true;
  }
}

export class Ledger {
  acknowledged = 0;
  unanswered = 0;
  audits = 0;
  #things = [];

  open(kind) {
    const thing = new Thing(kind, `${kind}${this.#things.length}`);
    this.#things.push(thing);
    return thing;
  }

  /** Holds the world to the ledger. Players carry on meanwhile, so a thing may go during the call. */
  async audit(client) {
    const promised = this.#things.map((thing) => [thing, { ...thing }]);
    const { state } = await client.call("get_state");
    for (const [thing, { kind, id, status, version }] of promised) {
      const found = state[`${kind}s`]?.[id];
      if (status === "absent") assert.equal(found, undefined, `${id} was removed, and is back`);
      if (status !== "present" || thing.status !== "present") continue;
      assert.ok(found, `${id} was acknowledged, and is gone`);
      assert.ok((found.meta?.version ?? 0) >= version, `${id} has lost its version ${version}`);
    }
    this.audits++;
  }
}

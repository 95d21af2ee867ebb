// One player, who joins, edits, stalls and vanishes, over and over.
import assert from "node:assert/strict";
import { sleep, token } from "../e2e/harness.js";
import { between, pick } from "./chance.js";
import { tradeOf } from "./trades.js";

const isLostConnection = (error) => /^(ECONN|EPIPE)/.test(error.code ?? "") || /closed the conn|hang up/.test(error.message);

/** Mostly a small region at a low rate, which keeps the soak light enough for two cores. */
function interest() {
  const [x, y] = [between(-1500, 1000), between(-2500, 1500)];
  const region = { min_x: x, min_y: y, max_x: x + 500, max_y: y + 500 };
  return pick([{ detail: "events", since: 1e9 }, { detail: "motion", region }, { every: 40, region }]);
}

export class Player {
  #soak;
  #number;
  #trade;
  #client;
  #thing;
  #debt;

  /** `soak` has the present `server`, the `ledger`, the `ground` that it began with, `counts` and a `signal`. */
  constructor(soak, number) {
    this.#soak = soak;
    this.#number = number;
    this.#trade = tradeOf(number);
    this.ledger = soak.ledger;
  }

  async play() {
    while (await this.wait(1, 6)) {
      try {
        await this.#visit();
      } catch (error) {
        if (!isLostConnection(error)) throw error;
      }
    }
  }

  /** Waits for between `low` and `high` seconds. False once the soak is over. */
  wait(low, high) {
    return sleep(between(low, high) * 1000, true, { signal: this.#soak.signal }).catch(() => false);
  }

  async #visit() {
    const { server, counts } = this.#soak;
    const client = (this.#client = await (Math.random() < 0.5 ? server.connect() : server.connectWebSocket()));
    const receive = client.receive.bind(client);
    client.receive = (text) => text.includes('"method":"delta"') || receive(text);
    try {
      await client.call("hello", { token: token({ sub: `player${this.#number}` }) });
      counts.joins++;
      await this.#payDebt();
      await (Math.random() < 0.02 ? this.#stall() : this.#build());
    } finally {
      (client.socket.terminate ?? client.socket.resetAndDestroy).call(client.socket);
    }
  }

  async #stall() {
    await this.#client.call("subscribe");
    this.#soak.counts.stalls++;
    this.#client.socket.pause();
    await this.wait(10, 90);
  }

  async #build() {
    const { socket } = this.#client;
    await this.#client.call("subscribe", interest());
    for (let edits = between(1, 12); edits > 0 && !this.#client.isClosed && (await this.wait(0, 14)); edits--) {
      await this.#edit();
    }
    // Sometimes it goes with a command under way, or half sent.
    const manner = pick(["quietly", "unanswered", "half"]);
    if (manner === "half") (socket.send ?? socket.write).call(socket, '{"method":"lay_tr');
    if (manner !== "unanswered") return;
    const edit = this.#edit();
    (socket.terminate ?? socket.destroy).call(socket);
    await edit;
  }

  async #edit() {
    if (!this.#thing) await this.#make();
    else if (this.#thing.status === "present" && Math.random() < 0.6) await this.#change();
    else if (await this.remove(this.#thing)) this.#thing = undefined;
  }

  async #make() {
    const thing = (this.#thing = this.ledger.open(this.#trade.kind));
    const commands = this.#trade.plan(thing.id, this.#soak.ground).map(([method, params]) => ({ method, params }));
    const [method, params] = commands.length > 1 ? ["transaction", { commands }] : [commands[0].method, commands[0].params];
    const refusal = await this.send(method, params, ["occupied", "does_not_fit", "already_exists"]);
    thing.settle(refusal ? "absent" : "present");
    if (refusal) this.#thing = undefined;
    else await this.#use();
  }

  async #change() {
    const thing = this.#thing;
    const version = thing.version + 1;
    await this.send("set_meta", { [thing.kind]: thing.id, meta: { version } });
    thing.version = version;
    await this.#use();
  }

  async #use() {
    await this.#trade.use?.(this, this.#thing.id);
    await this.#payDebt();
  }

  /** `debt` clears the line again. It runs after the trade's `use`, or first thing on coming back. */
  owe(debt) {
    this.#debt = debt;
  }

  async #payDebt() {
    await this.#debt?.();
    this.#debt = undefined;
  }

  /** The reason for which it was refused, which must be one of `refusals`, if it was. */
  async send(method, params, refusals = []) {
    try {
      await this.#client.call(method, params);
      this.ledger.acknowledged++;
    } catch (error) {
      if (refusals.includes(error.reason)) return error.reason;
      if (error.reason) assert.fail(`${JSON.stringify(params)}: ${error.message}`);
      this.ledger.unanswered++;
      throw error;
    }
  }

  /** False if a train is in the way. */
  async remove(thing) {
    const before = thing.status;
    thing.status = "unsure";
    const refusals = before === "present" ? ["occupied"] : ["occupied", "not_found"];
    if ((await this.send(`remove_${thing.kind}`, { [thing.kind]: thing.id }, refusals)) === "occupied") {
      thing.status = before;
      return false;
    }
    // A command to make it that had no reply might still be on its way.
    if (thing.wasAnswered) thing.status = "absent";
    return true;
  }
}

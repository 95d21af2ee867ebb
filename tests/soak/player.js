// One player, who joins, edits, stalls and vanishes, over and over.
import assert from "node:assert/strict";
import { sleep, token } from "../e2e/harness.js";

export const between = (low, high) => low + Math.random() * (high - low);
const pick = (items) => items[Math.floor(Math.random() * items.length)];

const FAIR_REFUSALS = ["occupied", "does_not_fit", "already_exists"];
const isLostConnection = (error) => /^(ECONN|EPIPE)/.test(error.code ?? "") || /closed the conn|hang up/.test(error.message);

/** Mostly a small region at a low rate, which keeps the soak light enough for two cores. */
function interest() {
  const [x, y] = [between(-1500, 1000), between(-300, 1500)];
  const region = { min_x: x, min_y: y, max_x: x + 500, max_y: y + 500 };
  return pick([{ detail: "events", since: 1e9 }, { detail: "motion", region }, { every: 40, region }]);
}

export class Player {
  #soak;
  #number;
  #thing;

  /** `soak` has the present `server`, the `ledger`, the demo's `ground`, `counts` and a `signal`. */
  constructor(soak, number) {
    this.#soak = soak;
    this.#number = number;
  }

  async play() {
    while (await this.#wait(1, 6)) {
      try {
        await this.#visit();
      } catch (error) {
        if (!isLostConnection(error)) throw error;
      }
    }
  }

  /** False once the soak is over. */
  #wait(low, high) {
    return sleep(between(low, high) * 1000, true, { signal: this.#soak.signal }).catch(() => false);
  }

  async #visit() {
    const { server, counts } = this.#soak;
    const client = await (Math.random() < 0.5 ? server.connect() : server.connectWebSocket());
    const receive = client.receive.bind(client);
    client.receive = (text) => text.includes('"method":"delta"') || receive(text);
    try {
      await client.call("hello", { token: token({ sub: `player${this.#number}` }) });
      counts.joins++;
      await (Math.random() < 0.02 ? this.#stall(client) : this.#build(client));
    } finally {
      (client.socket.terminate ?? client.socket.resetAndDestroy).call(client.socket);
    }
  }

  async #stall(client) {
    await client.call("subscribe");
    this.#soak.counts.stalls++;
    client.socket.pause();
    await this.#wait(10, 90);
  }

  async #build(client) {
    await client.call("subscribe", interest());
    for (let edits = between(1, 12); edits > 0 && !client.isClosed && (await this.#wait(0, 14)); edits--) {
      await this.#edit(client);
    }
    // Sometimes it goes with a command under way, or half sent.
    const manner = pick(["quietly", "unanswered", "half"]);
    if (manner === "half") (client.socket.send ?? client.socket.write).call(client.socket, '{"method":"lay_tr');
    if (manner !== "unanswered") return;
    const edit = this.#edit(client);
    (client.socket.terminate ?? client.socket.destroy).call(client.socket);
    await edit;
  }

  #edit(client) {
    if (!this.#thing) return this.#make(client);
    return this.#thing.status === "present" && Math.random() < 0.6 ? this.#change(client) : this.#remove(client);
  }

  /** The reason for which it was refused, if it was. */
  async #send(client, method, params, refusals = FAIR_REFUSALS) {
    const { ledger } = this.#soak;
    try {
      await client.call(method, params);
      ledger.acknowledged++;
    } catch (error) {
      if (refusals.includes(error.reason)) return error.reason;
      if (error.reason) assert.fail(`${JSON.stringify(params)}: ${error.message}`);
      ledger.unanswered++;
      throw error;
    }
  }

  /** One in twenty players runs trains on the demo's line, and as many lay branches off it. */
  #plan() {
    const [track, { length }] = pick(Object.entries(this.#soak.ground.tracks));
    const place = { track, at: between(0, length), direction: pick(["forward", "backward"]) };
    const pieces = [{ radius: between(100, 300), angle: pick([-1, 1]) * between(10, 90) }, { length: between(20, 200) }];
    const role = this.#number % 20;
    if (role === 0) return ["train", "add_train", { ...place, cars: [{ length: 15, count: pick([1, 2, 4]) }] }];
    if (role === 1) return ["track", "lay_track", { from: place, pieces }];
    if (role === 2) return ["stop", "add_stop", { track, at: place.at }];
    return ["track", "lay_track", { from: { x: between(3000, 9000), y: between(0, 6000), heading: between(0, 360) }, pieces }];
  }

  async #make(client) {
    const [kind, method, params] = this.#plan();
    const thing = (this.#thing = this.#soak.ledger.open(kind));
    const refusal = await this.#send(client, method, { id: thing.id, meta: { version: 0 }, ...params });
    thing.status = refusal ? "absent" : "present";
    thing.wasAnswered = true;
    if (refusal) this.#thing = undefined;
    else if (kind === "train") await this.#command(client, thing.id);
  }

  #command(client, train) {
    const orders = [0, 1].map(() => ({ stop: pick(Object.keys(this.#soak.ground.stops)), dwell: 2 }));
    if (Math.random() < 0.7) return this.#send(client, "set_schedule", { train, orders });
    return this.#send(client, "drive", { train, speed: 25, direction: pick(["ahead", "back"]), turn: "random" });
  }

  async #change(client) {
    const thing = this.#thing;
    const version = thing.version + 1;
    await this.#send(client, "set_meta", { [thing.kind]: thing.id, meta: { version } }, []);
    thing.version = version;
    if (thing.kind === "train") await this.#command(client, thing.id);
  }

  async #remove(client) {
    const thing = this.#thing;
    const before = thing.status;
    thing.status = "unsure";
    const refusals = before === "present" ? ["occupied"] : ["occupied", "not_found"];
    if ((await this.#send(client, `remove_${thing.kind}`, { [thing.kind]: thing.id }, refusals)) === "occupied") {
      thing.status = before;
      return;
    }
    // A command to make it that had no reply might still be on its way.
    if (thing.wasAnswered) thing.status = "absent";
    this.#thing = undefined;
  }
}

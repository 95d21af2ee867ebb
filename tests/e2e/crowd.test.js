// Many clients at once, on every transport, who come and go without manners.
import assert from "node:assert/strict";
import test from "node:test";
import { makeCertificate, scratchFile, scratchFolder, SECRET, shuttles, startServer, straight, token, until } from "./harness.js";

const VISITS = 4;
const ADMIN = { role: "admin" };

/** A seeded generator that picks one of its arguments. */
function picker(seed) {
  return (...choices) => {
    seed = (seed * 48271) % 2147483647;
    return choices[seed % choices.length];
  };
}

/** Pipelines random commands, and leaves either before or after their replies. */
async function visit(server, tls, pick, laid, nextNumber) {
  const overWebSocket = pick(true, false);
  const client = await (overWebSocket ? server.connectWebSocket(tls) : server.connect(tls));
  await client.call("hello", { token: token(ADMIN) });
  const [method, track] = straight(nextNumber());
  const calls = [client.call(method, track).then(() => laid.push(track.id))];
  for (let n = 0; n < 20; n++) {
    const world = pick("a", "b");
    calls.push(client.call(...pick(
      ["subscribe", { detail: pick("bogies", "motion", "events") }], ["unsubscribe"], ["get_state"],
      ["hello", { world: pick(world, "default") }], ["create_world", { id: world }], ["remove_world", { world }],
      ["set_clock", { paused: pick(true, true, false), speed: 50 }], ["step", { ticks: pick(1, 100) }],
    )));
  }
  const settled = Promise.allSettled(calls);
  const stays = pick(true, false);
  await (stays ? settled : calls[pick(0, 5, 10)].catch(() => {}));
  client.socket[overWebSocket ? pick("close", "terminate") : pick("end", "destroy")]();
  for (const { reason: failure } of await settled) {
    if (!failure || (!stays && /closed the connection/.test(failure.message))) continue;
    assert.ok(["not_found", "already_exists", "unavailable"].includes(failure.reason), failure.message);
  }
}

for (const secure of [false, true]) {
  test(`a crowd ${secure ? "over TLS" : "in plain text"} gets replies in order and leaves nothing behind`, async (t) => {
    const { flags, ca } = secure ? await makeCertificate(t) : { flags: [] };
    const server = await startServer(t, ["--data", scratchFolder(t), "--secret-file", scratchFile(t, "secret", SECRET), ...flags]);
    const host = await server.connect({ ca });
    await host.play([["hello", { token: token(ADMIN) }], ...shuttles(5), ["subscribe", { every: 50 }]]);

    const laid = [];
    let number = 5;
    await Promise.all(Array.from({ length: 10 }, async (_, n) => {
      const pick = picker(7919 * (n + 1));
      for (let visits = 0; visits < VISITS; visits++) await visit(server, { ca }, pick, laid, () => number++);
    }));
    await until(() => laid.every((id) => id in host.mirror.tracks));
    assert.equal(laid.length, 10 * VISITS);
    if (!secure) await until(async () => (await server.metric("switchback_subscribers")) === 1);
  });
}

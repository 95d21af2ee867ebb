// Runs a train with no server, saves the game on the way, and finishes the trip in another world.
import { openLocal } from "switchback-client/local";

const first = await openLocal();
await first.call("lay_track", { id: "main", from: { x: 0, y: 0, heading: 0 }, pieces: [{ length: 400 }] });
await first.call("add_stop", { id: "end", track: "main", at: 350 });
await first.call("add_train", { id: "local", cars: [{ length: 20, count: 2 }], track: "main", at: 50 });
await first.call("set_schedule", { train: "local", orders: [{ stop: "end" }], repeat: false });
const saved = await first.save();
first.close();

const second = await openLocal({ worker: true });
await second.call("subscribe", { detail: "motion" });
second.on("event", ({ type, train, stop }) => {
  if (type !== "arrived") return;
  console.log(`${train} arrived at ${stop}`);
  second.close();
});
await second.load(saved);
await second.call("set_clock", { speed: 20 });

// Builds a line, runs a train along it, and prints where its cars come to rest.
import { connect } from "switchback-client";

const client = await connect(process.argv[2] ?? "ws://127.0.0.1:7878");
await client.call("subscribe", { detail: "motion" });

const pieces = [{ length: 100 }, { radius: 150, angle: 45 }, { length: 100 }];
const { id: track } = await client.call("lay_track", { from: { x: 0, y: -2000, heading: 0 }, pieces });
const { id: stop } = await client.call("add_stop", { track, at: 270, length: 60 });
const { id: train } = await client.call("add_train", { cars: [{ length: 20, count: 3 }], track, at: 70 });

client.on("event", (event) => {
  if (event.train !== train || event.type !== "arrived") return;
  console.log(`${train} arrived at ${event.stop}`);
  for (const { x, y, heading } of client.trainPose(train, event.tick)?.cars ?? []) {
    console.log(`  car at ${x.toFixed(1)}, ${y.toFixed(1)}, heading ${heading.toFixed(0)}`);
  }
  client.close();
});
await client.call("set_schedule", { train, orders: [{ stop }], repeat: false });

// How well get_route foretells each train's next arrival. Run: node tests/bench/arrivals.js SCRIPT [TICK_RATE]
// The script lays a railway and gives its trains orders. Every train is asked twice a minute for an hour.
import { run, SBCTL, startServer } from "../e2e/harness.js";
import { tidily } from "./kit.js";

const [script, tickRate = "20"] = process.argv.slice(2);
const [ASKING_SECONDS, RUN_OUT_SECONDS, EVERY_SECONDS] = [3600, 1800, 30];

await tidily(async (t) => {
  const server = await startServer(t, ["--memory", "--paused", "--tick-rate", tickRate]);
  const { status, stderr } = await run(SBCTL, ["run", "--connect", server.address, script]);
  if (status !== 0) throw new Error(stderr);
  const client = await server.connect();
  await client.call("subscribe", { detail: "events" });
  const trains = Object.keys((await client.call("get_state")).state.trains);

  const forecasts = [];
  for (let seconds = 0; seconds < ASKING_SECONDS + RUN_OUT_SECONDS; seconds += EVERY_SECONDS) {
    const { tick } = await client.call("step", { ticks: EVERY_SECONDS * tickRate });
    for (const train of seconds < ASKING_SECONDS ? trains : []) {
      const [next] = (await client.call("get_route", { train, halts: 1 })).halts;
      if (next) forecasts.push({ train, tick, arrival: next.arrival });
    }
  }

  const arrivals = client.events.filter(({ type }) => type === "arrived");
  const errors = forecasts.map(({ train, tick, arrival }) => {
    const actual = arrivals.find((event) => event.train === train && event.tick > tick);
    return actual ? Math.abs(actual.tick / tickRate - arrival) : Infinity;
  });
  errors.sort((a, b) => a - b);
  console.log(`${errors.length} forecasts for ${trains.length} trains`);
  for (const share of [50, 90, 99]) {
    console.log(`  ${share}% were within ${errors[Math.floor((errors.length * share) / 100)].toFixed(1)} s`);
  }
});

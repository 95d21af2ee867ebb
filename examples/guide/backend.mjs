// The cargo game's rules. Run: node backend.mjs [PORT]
import net from "node:net";
import readline from "node:readline";

const EMPTY_KILOGRAMS = 160_000;
const socket = net.connect(Number(process.argv[2] ?? 7878), "127.0.0.1");
const waiting = []; // replies come in the order of their requests
let money = 0;
let work = Promise.resolve(); // one arrival at a time

function call(method, params = {}) {
  socket.write(`${JSON.stringify({ id: 0, method, params })}\n`);
  return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
}

readline.createInterface({ input: socket }).on("line", (line) => {
  const { method, params, result, error } = JSON.parse(line);
  if (error) waiting.shift().reject(new Error(error.message));
  else if (result) waiting.shift().resolve(result);
  else if (method === "delta") {
    for (const { type, train } of params.events ?? []) {
      if (type === "arrived") work = work.then(() => serve(train));
    }
  }
});

async function serve(id) {
  const { trains, stops } = (await call("get_state")).state;
  const train = trains[id];
  if (train?.status !== "dwelling") return;
  const { stop } = train.schedule.orders[train.order];
  const { loads = 0, pays = 0 } = stops[stop].meta;
  const earned = pays * (train.meta?.tonnes ?? 0);

  await call("set_meta", { train: id, meta: { tonnes: loads } });
  await call("set_train", { train: id, traction: { ...train.traction, mass: EMPTY_KILOGRAMS + 1000 * loads } });
  await call("release", { train: id });
  money += earned;
  console.log(earned ? `${id} earned ${earned}; the bank has ${money}` : `${id} has ${loads} t at the ${stop}`);
}

await call("subscribe", { detail: "events" });
// Trains that were held before we came.
for (const id of Object.keys((await call("get_state")).state.trains)) work = work.then(() => serve(id));

// The cargo game's rules. Run: node backend.mjs [PORT]
import net from "node:net";
import readline from "node:readline";

const EMPTY_KILOGRAMS = 160_000;
const socket = net.connect(Number(process.argv[2] ?? 7878), "127.0.0.1");
const waiting = []; // replies come in the order of their requests
let mirror = {}; // the world's state, kept up to date by deltas
let money = 0;
let work = Promise.resolve(); // one arrival at a time

function call(method, params = {}) {
  socket.write(`${JSON.stringify({ id: 0, method, params })}\n`);
  return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
}

// JSON Merge Patch (RFC 7386).
function merge(target, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const merged = target ?? {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = merge(Object.hasOwn(merged, key) ? merged[key] : undefined, value);
  }
  return merged;
}

function onDelta({ reset, patch, events }) {
  if (reset) mirror = {};
  // A train that is new to the mirror may have been held before we came.
  const held = Object.keys(patch.trains ?? {}).filter((id) => !mirror.trains?.[id]);
  mirror = merge(mirror, patch);
  const arrived = events.filter(({ type }) => type === "arrived").map(({ train }) => train);
  for (const id of new Set([...arrived, ...held])) work = work.then(() => serve(id));
}

readline.createInterface({ input: socket }).on("line", (line) => {
  const { method, params, result, error } = JSON.parse(line);
  if (error) waiting.shift().reject(new Error(error.message));
  else if (result) waiting.shift().resolve(result);
  else if (method === "delta") onDelta(params);
});

async function serve(id) {
  const { trains, stops } = mirror;
  const train = trains[id];
  if (train?.why?.cause !== "hold") return;
  const { stop } = train.schedule.orders[train.order];
  const { loads = 0, pays = 0 } = stops[stop].meta;
  const earned = pays * (train.meta?.tonnes ?? 0);

  await call("set_meta", { train: id, meta: { tonnes: loads } });
  await call("set_train", { train: id, traction: { ...train.traction, mass: EMPTY_KILOGRAMS + 1000 * loads } });
  await call("release", { train: id });
  money += earned;
  console.log(earned ? `${id} earned ${earned}; the bank has ${money}` : `${id} has ${loads} t at the ${stop}`);
}

await call("subscribe", { detail: "motion" });

// Train-ticks a CPU-second, beside SUMO on the same railway. Loading is left out of both.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { scratchFolder, startServer } from "../e2e/harness.js";
import { cpuSeconds, median, metrics, play, tidily, verdict, whole } from "./kit.js";
import { grid, lines } from "./layouts.js";

const TICK_RATE = 20;
const ROUNDS = 3;
const CASES = [
  { name: "grid", layout: grid, trains: 1000, sumoSeconds: 20, target: 50 },
  { name: "grid", layout: grid, trains: 5000, sumoSeconds: 4, target: 50 },
  { name: "lines", layout: lines, trains: 1000, sumoSeconds: 40, target: 3 },
  { name: "watched grid", layout: grid, trains: 1000, sumoSeconds: 20, target: 40, watched: true },
];

function element(name, attributes, inside = "") {
  return `<${name} ${Object.entries(attributes).map(([key, value]) => `${key}="${value}"`).join(" ")}>${inside}</${name}>`;
}

const runIn = (cwd, command) => execFileSync(command[0], command.slice(1), { cwd, stdio: ["ignore", "ignore", "inherit"] });

function writeNetwork(folder, { nodes, edges, connections, vehicles }) {
  const files = {
    nodes: nodes.map((node) => element("node", node)),
    edges: edges.map((edge) => element("edge", { ...edge, speed: 30, allow: "rail", spreadType: "center" })),
    connections: connections.map((connection) => element("connection", connection)),
    routes: [
      element("vType", { id: "train", vClass: "rail", carFollowModel: "Rail", trainType: "RB425", length: 160, speedDev: 0 }),
      ...vehicles.map(({ head, edges: way }, id) =>
        element("vehicle", { id, type: "train", depart: 0, departSpeed: 0, departPos: head }, element("route", { edges: way.join(" ") })),
      ),
    ],
  };
  for (const [root, rows] of Object.entries(files)) {
    fs.writeFileSync(path.join(folder, `${root}.xml`), element(root, {}, rows.join("\n")));
  }
  const inputs = ["--node-files", "nodes.xml", "--edge-files", "edges.xml", "--connection-files", "connections.xml"];
  const options = ["--xml-validation", "never", "--no-warnings", "--no-turnarounds", "--junctions.limit-turn-speed", "-1"];
  runIn(folder, ["netconvert", ...inputs, ...options, "--output-file", "net.xml"]);
}

function sumoRate(folder, { trains, sumoSeconds, watched }) {
  const inputs = ["--net-file", "net.xml", "--route-files", "routes.xml", "--xml-validation", "never", "--xml-validation.routes", "never"];
  const options = ["--no-warnings", "--no-step-log", "--time-to-teleport", "-1", "--step-length", `${1 / TICK_RATE}`];
  const cpuUntil = (end) => {
    const before = cpuSeconds("self", { children: true });
    runIn(folder, ["sumo", ...inputs, ...options, "--end", `${end}`, ...(watched ? ["--fcd-output", "/dev/null"] : [])]);
    return cpuSeconds("self", { children: true }) - before;
  };
  return (trains * sumoSeconds * TICK_RATE) / (cpuUntil(1 + sumoSeconds) - cpuUntil(1));
}

/** A connection that sends one request at a time, and passes over deltas without parsing them. */
async function connectUnread(server) {
  const socket = (await server.socket()).removeAllListeners("data");
  let replied;
  let tail = Buffer.alloc(0);
  socket.on("data", (bytes) => {
    tail = Buffer.concat([tail, bytes.subarray(-200)]).subarray(-200);
    if (/"result":.*\n$/.test(tail.toString("latin1"))) replied();
  });
  return (method, params) =>
    new Promise((resolve) => {
      replied = resolve;
      socket.write(`${JSON.stringify({ id: 1, method, params })}\n`);
    });
}

async function ownRate(t, script, { trains, watched }) {
  const server = await startServer(t);
  await play(server, [...script, ["step", { ticks: 200 }]]);
  const call = await connectUnread(server);
  if (watched) await call("subscribe", {});
  const [stride, most] = watched ? [1, 1000] : [100, 8000];
  const [before, started] = [await metrics(server), cpuSeconds(server.pid)];
  for (let ticks = 0; ticks < most; ticks += stride) await call("step", { ticks: stride });
  const [seconds, after] = [cpuSeconds(server.pid) - started, await metrics(server)];
  assert.ok(after['trains{status="running"}'] >= 0.7 * trains, "most trains must be running");
  assert.ok(!watched || after.sent_bytes_total - before.sent_bytes_total > 150 * trains * most, "every bogie must be sent");
  return (trains * most) / seconds;
}

async function compare(t, each) {
  const { script, forSumo } = each.layout(each.trains);
  const folder = scratchFolder(t);
  writeNetwork(folder, forSumo());
  const rates = { own: [], sumo: [] };
  for (let round = 0; round < ROUNDS; round++) {
    rates.own.push(await tidily((inner) => ownRate(inner, script, each)));
    rates.sumo.push(sumoRate(folder, each));
  }
  const [own, sumo] = [median(rates.own), median(rates.sumo)];
  console.log(`${each.name}, ${each.trains} trains: ${whole(own)} train-ticks a CPU-second; SUMO ${whole(sumo)}; ${(own / sumo).toFixed(1)} x`);
  return verdict(own >= each.target * sumo, `${each.target} x SUMO`);
}

export async function besideSumo() {
  console.log(execFileSync("sumo", ["--version"], { encoding: "utf8" }).split("\n")[0]);
  let met = true;
  for (const each of CASES) met = (await tidily((t) => compare(t, each))) && met;
  return met;
}

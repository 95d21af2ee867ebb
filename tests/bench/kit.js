// What the benchmarks of the whole server share.
import fs from "node:fs";

const CLOCK_TICKS_A_SECOND = 100;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const whole = (number) => Math.round(number).toLocaleString("en");

/** Calls `work` with a stand-in for a test's context, so that the harness cleans up after it. */
export async function tidily(work) {
  const cleanups = [];
  try {
    return await work({ after: (cleanup) => cleanups.push(cleanup) });
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}

/** Prints whether a target is met, and returns that. */
export function verdict(met, target) {
  console.log(`  target, ${target}: ${met ? "met" : "MISSED"}`);
  return met;
}

/** Of all threads of a process; or with `children`, of those of its children that have ended. */
export function cpuSeconds(pid, { children = false } = {}) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  const [user, system] = fields.slice(children ? 13 : 11).map(Number);
  return (user + system) / CLOCK_TICKS_A_SECOND;
}

/** `name` is VmRSS for the memory in use, or VmHWM for its peak. */
export function mebibytes(server, name) {
  const status = fs.readFileSync(`/proc/${server.pid}/status`, "utf8");
  return parseInt(status.split(`${name}:`)[1], 10) / 1024;
}

const message = (line) => (Array.isArray(line[0]) ? line.map(message) : { id: 1, method: line[0], params: line[1] });

/** Sends [method, params] pairs, or lists of them as batches, in one write, and waits for the last reply. */
export async function play(server, script) {
  const socket = (await server.socket()).removeAllListeners("data");
  socket.write(script.map((line) => `${JSON.stringify(message(line))}\n`).join(""));
  let left = script.length;
  for await (const bytes of socket) {
    const refusal = bytes.indexOf('"error":');
    if (refusal >= 0) throw new Error(`refused: ${bytes.subarray(refusal, refusal + 200)}`);
    for (let at = -1; (at = bytes.indexOf(10, at + 1)) >= 0; ) left--;
    if (left === 0) return;
  }
  throw new Error("the server closed the connection");
}

/** Every series of /metrics, without the prefix of its name. */
export async function metrics(server) {
  const { text } = await server.request("/metrics");
  return Object.fromEntries([...text.matchAll(/^switchback_(\S+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]));
}

/** How far each series, `cpu` and `seconds` rise during `work`. `now` has the series at its end. */
export async function during(server, work) {
  const read = async () => ({ ...(await metrics(server)), cpu: cpuSeconds(server.pid), seconds: performance.now() / 1000 });
  const before = await read();
  await work();
  const now = await read();
  return { ...Object.fromEntries(Object.keys(now).map((name) => [name, now[name] - before[name]])), now };
}

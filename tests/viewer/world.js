// What the viewer's tests start from.
import { after, before } from "node:test";
import { startServer } from "../e2e/harness.js";
import { launchBrowser, Viewer } from "./browser.js";

export const PHONE = { hasTouch: true, viewport: { width: 390, height: 720 } };

let browser;

/** One browser serves all the tests of the calling suite. */
export function shareBrowser() {
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());
}

export async function open(t, server, options) {
  const viewer = await Viewer.open(browser, server, options);
  t.after(() => viewer.close());
  return viewer;
}

/** A paused server that has played the script, a connection to it, and a viewer. */
export async function openWorld(t, script, options) {
  const server = await startServer(t);
  const client = await server.connect();
  await client.play(script);
  const viewer = await open(t, server, options);
  await viewer.ready();
  const state = async () => (await client.call("get_state")).state;
  return { server, client, viewer, state };
}

export const line = (id, y, length = 400) => ["lay_track", { id, from: { x: 0, y, heading: 0 }, pieces: [{ length }] }];
export const count = (viewer, table, n) =>
  viewer.until(({ state }, [name, size]) => Object.keys(state[name]).length === size, [table, n]);

export const stop = (id, at) => ["add_stop", { id, track: "main", at, length: 40 }];
export const RAILWAY = [
  line("main", 0),
  stop("A", 120), stop("B", 220), stop("C", 320),
  ["add_train", { id: "local", cars: [{ length: 20 }, { length: 12 }], track: "main", at: 50, priority: 3 }],
  ["set_schedule", { train: "local", orders: ["A", "B", "C"].map((id) => ({ stop: id, dwell: 5 })), order: 1 }],
];
export const calls = ({ trains }) => trains.local.schedule.orders.map((order) => order.stop).join("");

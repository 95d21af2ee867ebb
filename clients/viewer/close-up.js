// The motion detail has no turnouts and no route. For the selected train they are fetched here: the
// route by asking, and the turnouts through a second connection that watches its surroundings.
import { isLocalGame } from "./local-game.js";
import { openClient } from "./login.js";
import { around } from "./map/box.js";

/** @import { Client } from "../js/src/index.js" */
/** @import { Scene } from "./scene.js" */

const POLL_MS = 400;
const HALTS_SHOWN = 2;
const WATCHED_METRES = 100;
const UPDATES_A_SECOND = 5;

/** @param {Scene} scene */
export function watchSelectedTrain(scene) {
  /** @type {Client | undefined} */
  let watcher;
  let isBusy = false;

  function stop() {
    watcher?.close();
    watcher = undefined;
  }

  /** @param {string} id */
  async function fetchDetails(id) {
    const { client, closeUp } = scene;
    const [x, y] = client.leadingBogie(id) ?? [0, 0];
    const pace = Math.max(1, client.clock.speed);
    const route = await client.call("get_route", { train: id, halts: HALTS_SHOWN });
    if (JSON.stringify(route) !== JSON.stringify(closeUp.route)) scene.revision++;
    closeUp.route = route;
    if (isLocalGame) closeUp.train = (await client.call("get_state")).state.trains[id];
    if (watcher?.status !== "online") return;
    const every = Math.ceil((client.clock.tick_rate * pace) / UPDATES_A_SECOND);
    await watcher.call("subscribe", { every, region: around({ x, y }, WATCHED_METRES * pace) });
    const train = watcher?.state.trains[id];
    if (train && "turnouts" in train) closeUp.train = train;
  }

  async function poll() {
    const id = scene.selectedTrain;
    if (id === undefined || scene.client.status !== "online") return stop();
    if (isBusy) return;
    if (!isLocalGame) watcher ??= openClient();
    isBusy = true;
    // The train may be gone by now, or the connection. Both show elsewhere.
    await fetchDetails(id).catch(() => {});
    isBusy = false;
  }

  scene.addEventListener("client", stop);
  setInterval(poll, POLL_MS);
}

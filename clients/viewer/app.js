import { watchSelectedTrain } from "./close-up.js";
import { byId, el, refill, toast } from "./dom.js";
import { Feed } from "./feed.js";
import { isolated, messageOf } from "./format.js";
import { isLocalGame, offerFiles, openLocalGame } from "./local-game.js";
import { askForToken, enter, openClient, readLink, signOut } from "./login.js";
import { Gestures } from "./map/gestures.js";
import { MapView } from "./map/map.js";
import { eventsPanel } from "./panels/events.js";
import { clockPanel, troublePanel, worldPanel } from "./panels/header.js";
import { inspectorPanel } from "./panels/inspector.js";
import { noticePanel } from "./panels/notice.js";
import { Scene } from "./scene.js";
import { search } from "./search.js";
import { Toolbox } from "./tools/toolbox.js";

const PANEL_REFRESH_MS = 200;
const ZOOM_STEP = 1.8;

await readLink();
export const scene = new Scene(isLocalGame ? await openLocalGame() : openClient());
new MapView(scene);
const feed = new Feed(scene);
const toolbox = new Toolbox(scene);
const gestures = new Gestures(byId("map"), scene, () => toolbox.tool);
watchSelectedTrain(scene);
if (isLocalGame) offerFiles(scene, feed);

const panels = [worldPanel, clockPanel, troublePanel, noticePanel, eventsPanel, inspectorPanel].map((panel) =>
  panel(scene),
);

function refresh() {
  toolbox.update();
  byId("undo").toggleAttribute("disabled", !scene.mayBuild || !scene.edits.canUndo);
  byId("redo").toggleAttribute("disabled", !scene.mayBuild || !scene.edits.canRedo);
  const { player, role } = (scene.client.status === "online" && scene.client.session) || {};
  byId("sign-out").hidden = player === undefined;
  refill(byId("sign-out"), [player, role], () => [el("span", { class: "clip" }, `${isolated(player ?? "")} (${role})`), el("b", {}, "Sign out")]);
  for (const update of panels) update();
}

refresh();
scene.addEventListener("change", refresh);
setInterval(refresh, PANEL_REFRESH_MS);

byId("zoom-in").addEventListener("click", () => scene.camera.zoom(ZOOM_STEP));
byId("zoom-out").addEventListener("click", () => scene.camera.zoom(1 / ZOOM_STEP));
byId("fit").addEventListener("click", () => feed.showEverything().catch((error) => toast(messageOf(error))));
byId("sign-in").addEventListener("click", () => askForToken(scene));
byId("sign-out").addEventListener("click", () => signOut(scene));
byId("undo").addEventListener("click", () => scene.edits.undo());
byId("redo").addEventListener("click", () => scene.edits.redo());
byId("find").addEventListener("click", () => search(scene));
addEventListener("hashchange", async () => {
  if (!isLocalGame && (await readLink())) enter(scene);
});

const BUTTON_KEYS = new Map(
  Object.entries({ "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit", " ": "pause", ".": "step", "/": "find" }),
);

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether it was a shortcut.
 */
function shortcut(event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  const target = /** @type {Element} */ (event.target);
  if (altKey || target.closest("dialog")) return false;
  if (ctrlKey || metaKey) {
    const letter = key.toLowerCase();
    if (target.closest("input:not([type=checkbox], [type=range])") || (letter !== "z" && letter !== "y")) return false;
    byId(letter === "y" || event.shiftKey ? "redo" : "undo").click();
    return true;
  }
  if (key !== "Escape" && target.closest(key === " " ? "input, select, button, summary" : "input, select"))
    return false;
  const pressed = BUTTON_KEYS.get(key);
  if (pressed) byId(pressed).click();
  else if (key === "Escape") toolbox.escape();
  else if (key.toLowerCase() === "f") scene.toggleFollowing();
  else if (key === "Delete" && scene.selection && byId("inspector").getClientRects().length > 0) scene.remove(scene.selection);
  else if (/^[1-6]$/.test(key)) toolbox.press(Number(key) - 1);
  else return gestures.key(event);
  return true;
}

addEventListener("keydown", (event) => shortcut(event) && event.preventDefault());

// The page with no server, as scripts/build-site makes it: its world runs in a worker, and is kept in a file.
import { byId, el, toast } from "./dom.js";
import { messageOf } from "./format.js";

/** @import { Feed } from "./feed.js" */
/** @import { Scene } from "./scene.js" */

export const isLocalGame = "local" in document.documentElement.dataset;

export const openLocalGame = async () => (await import("../js/src/local.js")).openLocal({ worker: true });

/**
 * @param {Scene} scene
 * @param {Feed} feed
 */
export function offerFiles(scene, feed) {
  const picker = /** @type {HTMLInputElement} */ (byId("file"));
  let savedAt = scene.edits.count;
  const mayDiscard = () => scene.edits.count === savedAt;

  async function save() {
    const bytes = /** @type {Uint8Array<ArrayBuffer>} */ (await scene.client.save());
    const href = URL.createObjectURL(new Blob([bytes]));
    el("a", { href, download: "railway.world" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    savedAt = scene.edits.count;
  }

  /** @param {File} file */
  async function load(file) {
    if (!mayDiscard() && !confirm("The railway has changes that are not saved. Open the file in its place?")) return;
    await scene.client.load(await file.arrayBuffer());
    scene.edits.forget();
    savedAt = scene.edits.count;
    scene.select();
    await feed.showEverything(false);
  }

  byId("save").addEventListener("click", () => scene.edits.inTurn(save));
  byId("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    if (file) load(file).catch((error) => toast(`${file.name}: ${messageOf(error)}`));
    picker.value = "";
  });
  addEventListener("beforeunload", (event) => mayDiscard() || event.preventDefault());
}

// The card in the middle of the map, for when there is nothing to see or no server to see it on.
import { button, byId, el, icon, refill } from "../dom.js";
import { askForToken, enter, login, REFUSED_TOKEN } from "../login.js";

/** @import { SwitchbackError } from "../../js/src/index.js" */
/** @import { Scene } from "../scene.js" */
/** @typedef {{symbol: string, title: string, text: string, action?: [string, () => unknown]}} Notice */

/**
 * @param {Scene} scene
 * @returns {() => void} Brings it up to date.
 */
export function noticePanel(scene) {
  const node = byId("notice");
  /** @type {SwitchbackError | undefined} */
  let failure;
  scene.eachClient((client) => {
    failure = undefined;
    client.on("status", (status, error) => {
      if (client !== scene.client) return;
      failure = status === "online" ? undefined : (error ?? failure);
      if (error?.reason === "unauthorized") askForToken(scene, login.token ? REFUSED_TOKEN : undefined);
      scene.announce();
    });
  });

  return () => {
    const isOnline = scene.client.status === "online";
    const notice = isOnline ? emptyNotice(scene) : connectionNotice(scene, failure);
    document.body.toggleAttribute("data-stale", !isOnline);
    node.hidden = !notice;
    if (!notice) return;
    const { symbol, title, text, action } = notice;
    refill(node, notice, () => [
      icon(symbol),
      el("h2", {}, title),
      el("p", {}, text),
      action && button(...action, { class: "primary" }),
    ]);
  };
}

/** @param {string} message */
const sentence = (message) => `${message[0].toUpperCase()}${message.slice(1)}.`;

/**
 * @param {Scene} scene
 * @returns {Notice | undefined}
 */
function emptyNotice(scene) {
  if (!scene.isEmpty || scene.tool !== "select") return undefined;
  const notice = { symbol: "track", title: "No railway here yet" };
  if (!scene.may("lay_track")) return { ...notice, text: "Track appears here as soon as someone lays it." };
  const text = "Drag out a line, add two stops and a train, then click the stops to send it on its way.";
  return { ...notice, text, action: ["Lay track", () => scene.useTool("track")] };
}

/**
 * @param {Scene} scene
 * @param {SwitchbackError} [failure]
 * @returns {Notice}
 */
function connectionNotice(scene, failure) {
  if (!failure) return { symbol: "train", title: "Connecting…", text: location.host };
  const text = failure.reason === "unauthorized" && login.token ? REFUSED_TOKEN : sentence(failure.message);
  if (scene.client.status !== "closed") return { symbol: "offline", title: "Offline", text: `${text} Trying again…` };
  if (failure.reason === "unauthorized" || failure.reason === "forbidden") {
    return { symbol: "key", title: "A token is needed", text, action: ["Enter a token", () => askForToken(scene)] };
  }
  const { url = "", world = "default" } = failure.data;
  const [, scheme, host] = /^(\w+):\/\/([^/]+)/.exec(url) ?? [];
  if (host) {
    const page = `${["wss", "tls", "https"].includes(scheme) ? "https" : "http"}://${host}/#${new URLSearchParams({ world })}`;
    return { symbol: "stop", title: "This world has moved", text, action: ["Go there", () => location.assign(page)] };
  }
  return {
    symbol: "stop",
    title: "No such world",
    text,
    action: ["Open the default world", () => enter(scene, "default")],
  };
}

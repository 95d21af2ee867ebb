// Which world the page shows, and with which token.
import { Client, connect } from "../js/src/index.js";
import { ask, byId, remembered, toast } from "./dom.js";

/** @import { Scene } from "./scene.js" */

export const REFUSED_TOKEN = "This server does not accept that token. It may have expired, or be cut short, or be for another server.";

/** @type {{world?: string, token?: string}} */
export const login = { token: remembered("sessionStorage", "token") || undefined };

/**
 * Takes the token out of the link, so that it is not bookmarked or passed on with it.
 * @returns {Promise<boolean>} False if its token is refused, and the one that was in use is kept.
 */
export async function readLink() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [token, world] = [fragment.get("token"), fragment.get("world")];
  chooseWorld(login.world ?? claimedWorld(login.token));
  if (token && login.token && (await isRefused(token, world || claimedWorld(token)))) return false;
  if (token) login.token = remembered("sessionStorage", "token", token);
  chooseWorld(world || claimedWorld(login.token));
  return true;
}

/**
 * Tries a token on a connection of its own, and tells the user if it is refused.
 * @param {string} token
 * @param {string} [world]
 */
async function isRefused(token, world) {
  const failure = await connect(new URL(".", location.href), { token, world }).then((client) => client.close(), (error) => error);
  if (failure?.reason !== "unauthorized") return false;
  toast(REFUSED_TOKEN);
  return true;
}

/** @param {string} [token] */
function claimedWorld(token = "") {
  try {
    const bytes = atob(token.split(".")[1].replace(/-/g, "+").replace(/_/g, "/"));
    const { world } = JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
    return typeof world === "string" ? world : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} [world] */
function chooseWorld(world) {
  login.world = world;
  const fragment = world && world !== "default" ? `#${new URLSearchParams({ world })}` : "";
  history.replaceState(null, "", location.pathname + location.search + fragment);
}

// The page's policy lets it connect to its own server alone, so it cannot follow a world that moves.
export const openClient = () =>
  new Client(new URL(".", location.href), { ...login, followMoves: false, maxBackoff: 4000, timeout: 6000 });

/**
 * @param {Scene} scene
 * @param {string} [world]
 */
export function enter(scene, world = login.world) {
  const previous = scene.client;
  /** @type {HTMLDialogElement} */ (byId("prompt")).close();
  chooseWorld(world);
  scene.client = openClient();
  previous.close();
  scene.select();
  scene.useTool("select");
  scene.announce("client");
}

/**
 * @param {Scene} scene
 * @param {string} [why]
 */
export async function askForToken(scene, why = "Paste a token from this server's operator, or from “sbctl token”.") {
  const token = await ask("Token", why);
  if (!token || (await isRefused(token, claimedWorld(token) ?? login.world))) return;
  login.token = remembered("sessionStorage", "token", token);
  enter(scene, claimedWorld(token));
}

/** @param {Scene} scene */
export function signOut(scene) {
  remembered("sessionStorage", "token", "");
  login.token = undefined;
  enter(scene);
}

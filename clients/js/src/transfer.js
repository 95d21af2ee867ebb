// A whole world as bytes, carried in pieces by `export_world` and `restore_world`.
import { SwitchbackError } from "./error.js";

/** @import { Client } from "./client.js" */

const PIECE_BYTES = 3 << 18;
const MOST_ARGUMENTS = 8192;

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += MOST_ARGUMENTS) {
    text += String.fromCharCode(...bytes.subarray(at, at + MOST_ARGUMENTS));
  }
  return btoa(text);
}

/**
 * @param {Client} client
 * @returns {Promise<Uint8Array>}
 */
export async function saveWorld(client) {
  const first = await client.call("export_world");
  const bytes = new Uint8Array(first.size);
  for (let piece = first, offset = 0; ; piece = await client.call("export_world", { offset })) {
    if (piece.hash !== first.hash) throw new SwitchbackError("unavailable", "another export began before this one ended");
    const text = atob(piece.data);
    for (let i = 0; i < text.length; i++) bytes[offset++] = text.charCodeAt(i);
    if (offset >= bytes.length) return bytes;
  }
}

/**
 * @param {Client} client
 * @param {Uint8Array} bytes
 */
export async function loadWorld(client, bytes) {
  if (bytes.length === 0) throw new SwitchbackError("invalid_params", "the saved world is empty");
  for (let offset = 0; offset < bytes.length; offset += PIECE_BYTES) {
    const data = toBase64(bytes.subarray(offset, offset + PIECE_BYTES));
    await client.call("restore_world", { data, offset, size: bytes.length, replace: true });
  }
}

/**
 * @param {Client} client
 * @returns {Promise<Uint8Array>}
 */
export function saveWorld(client: Client): Promise<Uint8Array>;
/**
 * @param {Client} client
 * @param {Uint8Array} bytes
 */
export function loadWorld(client: Client, bytes: Uint8Array): Promise<void>;
import type { Client } from "./client.js";

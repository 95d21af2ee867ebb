/**
 * Makes an empty world that keeps time, and a client for it. `close` ends both.
 * @param {LocalOptions} [options]
 * @returns {Promise<Client>}
 */
export function openLocal(options?: LocalOptions): Promise<Client>;
export type LocalOptions = {
    /**
     * Ticks to a simulated second. By default 20.
     */
    tickRate?: number | undefined;
    /**
     * For random turns. By default 0.
     */
    seed?: number | bigint | undefined;
    /**
     * Only `step` moves time. By default false.
     */
    paused?: boolean | undefined;
    /**
     * Runs the world in a worker, off the page's thread. By default false.
     */
    worker?: boolean | undefined;
    /**
     * Milliseconds by which poses run behind the world. By default 30.
     */
    delay?: number | undefined;
    /**
     * By default, the package's own file.
     */
    wasm?: string | URL | WebAssembly.Module | BufferSource | undefined;
};
export type Starter = (settings: WorldSettings, post: (messages: string[]) => void) => ReturnType<typeof startWorld>;
import type { Client } from "./client.js";
import type { WorldSettings } from "./local-world.js";
import { startWorld } from "./local-world.js";

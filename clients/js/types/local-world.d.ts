/**
 * @param {WorldSettings} settings
 * @param {(messages: string[]) => void} post Takes all that the world says.
 * @returns {Promise<{send: (text: string) => void, close: () => void}>}
 */
export function startWorld({ module, tickRate, seed }: WorldSettings, post: (messages: string[]) => void): Promise<{
    send: (text: string) => void;
    close: () => void;
}>;
export function lossNotice(error: unknown): string;
export type WorldSettings = {
    module: WebAssembly.Module;
    tickRate: number;
    seed: bigint;
};
/**
 * The functions of switchback.h that are used here. Pointers are offsets in `memory`.
 */
export type Library = {
    memory: WebAssembly.Memory;
    _initialize: () => void;
    malloc: (bytes: number) => number;
    free: (pointer: number) => void;
    sb_open: (tickRate: number, seed: bigint) => number;
    sb_send: (world: number, json: number, length: number) => void;
    sb_receive: (world: number, length: number) => number;
    sb_advance: (world: number, seconds: number) => number;
};

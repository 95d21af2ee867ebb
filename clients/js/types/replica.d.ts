/** All that a client knows of its world: the mirror, the time, and how trains move. */
export class Replica {
    /** @param {number} delay */
    constructor(delay: number);
    state: import("./mirror.js").MirrorState;
    /** @type {Clock} */
    clock: Clock;
    /** @type {Settings | undefined} */
    settings: Settings | undefined;
    history: History;
    playhead: Playhead;
    /** Ticks between samples of a moving train. */
    every: number;
    /**
     * Holds parts back until the last, so that nobody sees half a delta.
     * @param {Delta} part
     * @returns {Delta[]} The parts that have now been applied.
     */
    receive(part: Delta): Delta[];
    /** @param {number} tick */
    observe(tick: number): void;
    /** With no server to correct them, trains stand where they are. */
    freeze(): void;
    clear(): void;
    #private;
}
import type { Clock } from "../types/protocol.js";
import type { Settings } from "../types/protocol.js";
import { History } from "./poses.js";
import { Playhead } from "./playhead.js";
import type { Delta } from "../types/protocol.js";

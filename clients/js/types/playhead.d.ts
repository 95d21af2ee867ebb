/** The tick to draw: the server's, a little late, advancing evenly. Times are in milliseconds. */
export class Playhead {
    /** @param {number} time */
    at(time: number): number;
    /**
     * @param {number} tick
     * @param {number} time
     */
    hold(tick: number, time: number): void;
    /**
     * Takes word that the server is at `tick`.
     * @param {number} tick
     * @param {Clock} clock
     * @param {number} time
     * @param {number} delay How far behind to run.
     */
    observe(tick: number, clock: Clock, time: number, delay: number): void;
    #private;
}
import type { Clock } from "../types/protocol.js";

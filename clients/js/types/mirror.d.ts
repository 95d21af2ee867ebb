/** @returns {MirrorState} */
export function emptyState(): MirrorState;
/** @param {MirrorState} state */
export function clearState(state: MirrorState): void;
/**
 * @param {MirrorState} state
 * @param {Delta} delta
 */
export function applyDelta(state: MirrorState, { reset, patch }: Delta): void;
/**
 * The tables have no prototype, so any id is a safe key. A thing that changes is replaced, never
 * altered, so `===` tells whether it has.
 */
export type MirrorState = {
    tracks: Record<string, Track>;
    junctions: Record<string, Junction>;
    stops: Record<string, Stop>;
    /**
     * Always there, but as in `get_state`, listed only once the world has had one.
     */
    signals: Record<string, Signal>;
    trains: Record<string, Train | MotionTrain>;
};
import type { Delta } from "../types/protocol.js";
import type { Track } from "../types/protocol.js";
import type { Junction } from "../types/protocol.js";
import type { Stop } from "../types/protocol.js";
import type { Signal } from "../types/protocol.js";
import type { Train } from "../types/protocol.js";
import type { MotionTrain } from "../types/protocol.js";

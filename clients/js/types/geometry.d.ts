/**
 * @param {Path | Track} shape
 * @returns {Chain}
 */
export function chainOf(shape: Path | Track): Chain;
/**
 * Where a distance along a track lies, and which way is forward there.
 * @param {Track} track
 * @param {number} at
 * @returns {Pose}
 */
export function trackPose(track: Track, at: number): Pose;
/** @import { Path, Pose, Track } from "../types/protocol.js" */
/**
 * A straight or an arc that begins at the distance `from`. Angles are in radians.
 * @typedef {{from: number, length: number, curvature: number, slope: number} & Pose} Link
 */
export const RADIANS: number;
export function toHeading(radians: number): number;
/** Pieces laid end to end. Beyond either end, the piece there runs on. */
export class Chain {
    /** @param {Path} path */
    constructor({ start, pieces }: Path);
    end: number;
    /**
     * @param {number} distance
     * @returns {Pose} Its heading is in radians.
     */
    at(distance: number): Pose;
    #private;
}
/**
 * A straight or an arc that begins at the distance `from`. Angles are in radians.
 */
export type Link = {
    from: number;
    length: number;
    curvature: number;
    slope: number;
} & Pose;
import type { Path } from "../types/protocol.js";
import type { Track } from "../types/protocol.js";
import type { Pose } from "../types/protocol.js";

/**
 * @param {Instant} instant
 * @returns {TrainPose}
 */
export function poseOf({ speed, odometer, reversed, cars, bogies }: Instant): TrainPose;
/** Each train's recent past, so that it can be drawn a little behind the newest delta. */
export class History {
    clear(): void;
    /** @param {string} id */
    forget(id: string): void;
    /**
     * @param {string} id
     * @param {Sample} sample
     * @param {{every: number, keepFrom: number}} window
     */
    record(id: string, sample: Sample, { every, keepFrom }: {
        every: number;
        keepFrom: number;
    }): void;
    /**
     * @param {string} id
     * @param {number} tick
     * @param {number} tickRate
     * @param {number} [carLimit] Spares the work for cars further than this from the head.
     * @returns {Instant | undefined}
     */
    at(id: string, tick: number, tickRate: number, carLimit?: number): Instant | undefined;
    #private;
}
/**
 * A car's centre, and the way that its nose points, whichever way the train runs.
 */
export type CarPose = {
    x: number;
    y: number;
    z: number;
    /**
     * Degrees anticlockwise from east.
     */
    heading: number;
    /**
     * Degrees; positive is nose up.
     */
    pitch: number;
    /**
     * The one nearer the nose first.
     */
    bogies: [Bogie, Bogie];
    car: Car;
};
export type TrainPose = {
    speed: number;
    odometer: number;
    /**
     * The last car leads.
     */
    reversed: boolean;
    /**
     * In the order in which the train was built.
     */
    cars: CarPose[];
};
export type Sample = {
    tick: number;
    train: Train | MotionTrain;
};
export type Instant = Required<Pick<Train, "speed" | "odometer" | "reversed" | "cars" | "bogies">>;
import type { Bogie } from "../types/protocol.js";
import type { Car } from "../types/protocol.js";
import type { Train } from "../types/protocol.js";
import type { MotionTrain } from "../types/protocol.js";

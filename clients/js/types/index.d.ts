export { SwitchbackError } from "./error.js";
export { trackPose } from "./geometry.js";
export type Options = import("./client.js").Options;
export type Status = import("./client.js").Status;
export type MirrorState = import("./mirror.js").MirrorState;
export type CarPose = import("./poses.js").CarPose;
export type TrainPose = import("./poses.js").TrainPose;
export { Client, connect } from "./client.js";

export { Client, connect } from "./client.js";
export { SwitchbackError } from "./error.js";
export { trackPose } from "./geometry.js";

/** @typedef {import("./client.js").Options} Options */
/** @typedef {import("./client.js").Status} Status */
/** @typedef {import("./mirror.js").MirrorState} MirrorState */
/** @typedef {import("./poses.js").CarPose} CarPose */
/** @typedef {import("./poses.js").TrainPose} TrainPose */

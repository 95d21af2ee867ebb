// The controls of a train that the user drives. Each row is a part of its own, so that a slider is
// not rebuilt under a finger because something else has changed.
import { button, choice, el } from "../dom.js";
import { assigning } from "../duty.js";
import { speed } from "../format.js";
import { laidAside } from "../laid-aside.js";
import { describeOutlook } from "../outlook.js";

/** @import { Methods } from "../../js/types/protocol.js" */
/** @import { Child } from "../dom.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Part } from "./parts.js" */
/** @typedef {Partial<Methods["drive"]["params"]>} Change */

const NOTCHES = 20;
const TURNS = /** @type {const} */ (["left", "straight", "right"]);
const NO_DUTY = { schedule: { orders: [], repeat: true }, order: 0 };

/**
 * Moves some controls, and leaves the others as they are when its turn comes.
 * @param {Scene} scene
 * @param {string} train
 * @param {Change} change
 */
const control = (scene, train, change) =>
  scene.edits.inTurn(async () => {
    const present = scene.state.trains[train]?.drive;
    if (!present) return;
    const { speed, throttle, brake, turn, couple } = present;
    const isBySpeed = change.speed !== undefined || (change.throttle ?? change.brake ?? throttle) === undefined;
    const power = isBySpeed ? { speed } : { throttle: throttle ?? 0, brake };
    await scene.client.call("drive", { train, ...power, turn, couple, ...change });
  });

/**
 * @param {Scene} scene
 * @param {string} train
 * @returns {Part}
 */
function takeOverPart(scene, train) {
  const found = scene.state.trains[train];
  const [isDriven, isParked, mayDrive] = [Boolean(found.drive), found.powered === false, scene.may("drive", found)];
  const isStored = found.status === "stored";
  const takeOver = () =>
    scene.edits.make(() => {
      const present = scene.state.trains[train];
      return present.drive ? [] : [{ method: "drive", params: { train, speed: present.max_speed / 2 } }];
    });
  const handBack = () => scene.edits.make(() => (scene.state.trains[train].drive ? [assigning(train, laidAside(scene, train) ?? NO_DUTY)] : []));
  const build = () => {
    if (isParked) return [el("p", { class: "faint" }, "It has no engine. Couple a train to it to move it.")];
    return [mayDrive && (isDriven ? button("Hand it back", handBack) : button("Drive it yourself", takeOver, { disabled: isStored }))];
  };
  return { shows: [isDriven, isParked, isStored, mayDrive], build };
}

/**
 * @param {string} label
 * @param {number} value
 * @param {number} most
 * @param {(value: number) => string} words
 * @param {(value: number) => unknown} change
 */
function slider(label, value, most, words, change) {
  const reading = el("output", {}, words(value));
  const range = { type: "range", class: "grow", min: "0", max: String(most), step: String(most / NOTCHES), value: String(value) };
  const input = el("input", {
    ...range,
    "aria-label": label,
    input: () => (reading.textContent = words(input.valueAsNumber)),
    change: () => change(input.valueAsNumber),
  });
  return el("div", { class: "row lever" }, el("span", {}, label), input, reading);
}

/** @type {(scene: Scene, train: string) => Part[]} */
export function driverParts(scene, train) {
  const found = scene.state.trains[train];
  const { max_speed: most, can_reverse: canReverse } = found;
  const drive = scene.may("drive", found) ? found.drive : undefined;
  const { speed: wanted = 0, throttle, brake = 0, turn, couple = false, reversing = false } = drive ?? {};
  const isBySpeed = throttle === undefined;
  const send = (/** @type {Change} */ change) => control(scene, train, change);
  const share = (/** @type {number} */ value) => `${Math.round(100 * value)}%`;
  /** @type {(shows: unknown, build: () => Child[]) => Part} */
  const part = (shows, build) => ({ shows: drive && shows, build: () => (drive ? build() : []), isJoined: true });
  /** @type {(text: string, isOn: boolean, change: Change) => Node} */
  const toggle = (text, isOn, change) => button(text, () => send(change), { class: "grow", "aria-pressed": String(isOn) });

  function mode() {
    const select = choice({ speed: "Speed", throttle: "Throttle and brake" }, isBySpeed ? "speed" : "throttle");
    const present = () => Math.min(scene.client.trainPose(train)?.speed ?? 0, most);
    select.addEventListener("change", () => send(select.value === "speed" ? { speed: present() } : { throttle: 0, brake: 0 }));
    return [el("label", { class: "field" }, "Drive by", select)];
  }
  const power = () =>
    isBySpeed
      ? slider("Speed", wanted, most, speed, (value) => send({ speed: value }))
      : slider("Throttle", throttle, 1, share, (value) => send({ throttle: value }));
  const buttons = () => [
    el(
      "div",
      { class: "row" },
      button("Halt", () => send(isBySpeed ? { speed: 0 } : { throttle: 0, brake: 1 }), { class: "grow" }),
      canReverse && toggle("Reverse", reversing, { direction: reversing ? "ahead" : "back" }),
      toggle("Couple", couple, { couple: !couple }),
    ),
    el("div", { class: "row", role: "group", "aria-label": "At turnouts" }, ...TURNS.map((each) => toggle(each[0].toUpperCase() + each.slice(1), each === turn, { turn: each }))),
  ];
  const outlook = drive ? describeOutlook(scene, train) : [];
  return [
    takeOverPart(scene, train),
    part([wanted, throttle, most], () => [power()]),
    part([isBySpeed, brake], () => [!isBySpeed && slider("Brake", brake, 1, share, (value) => send({ brake: value }))]),
    part([isBySpeed, canReverse, reversing, couple, turn], buttons),
    part(outlook, () => [el("div", { class: "outlook" }, ...outlook.map((line) => el("p", { class: "clip", title: line }, line)))]),
    part([isBySpeed], mode),
  ];
}

// A train's schedule.
import { button, byId, el, iconButton } from "../dom.js";
import { assigning, dutyOf } from "../duty.js";
import { isolated } from "../format.js";
import { laidAside } from "../laid-aside.js";
import { editorOf, nameOf, openOrderOf } from "./order.js";

/** @import { Order } from "../../js/types/protocol.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Part } from "./parts.js" */

/** @param {Order} order */
function noteOn({ via, couple, uncouple, hold, dwell }) {
  if (via !== undefined) return "via";
  if (couple !== undefined) return "couple";
  return [uncouple !== undefined && "uncouple", hold ? "hold" : dwell && `${dwell} s`].filter(Boolean).join(", ");
}

/**
 * The orders that a driven train will go back to.
 * @param {Scene} scene
 * @param {string} train
 */
const ordersAside = (scene, train) => (scene.state.trains[train].drive && laidAside(scene, train)?.schedule.orders) ?? [];

/** @type {(scene: Scene, train: string) => Part} */
export function schedulePart(scene, train) {
  const { schedule, order: current, status, powered } = scene.state.trains[train];
  const { orders, repeat } = schedule;
  const mayChange = scene.may("set_schedule", scene.state.trains[train]);
  const open = openOrderOf(scene, train);

  /** @type {(order: Order, index: number) => Node} */
  const row = (order, index) => {
    const [name, edit] = [nameOf(order), editorOf(scene, train, index)];
    const toggle = () => {
      scene.openOrder = index === open ? undefined : index;
      scene.announce();
      byId("inspector").querySelector("section:has(.order-title)")?.scrollIntoView({ block: "nearest" });
    };
    const drop = () => {
      scene.openOrder = undefined;
      edit((all, at) => all.splice(at, 1));
    };
    return el(
      "li",
      { class: "row", "aria-current": String(index === current && status !== "idle") },
      mayChange
        ? button(name, toggle, { class: "grow clip order", title: name, "aria-expanded": String(index === open) })
        : el("span", { class: "grow clip" }, name),
      el("small", {}, noteOn(order)),
      mayChange && iconButton("close", `Drop ${name}`, drop),
    );
  };
  const aside = ordersAside(scene, train).map((order) => isolated(nameOf(order))).join(", ");
  const note = aside ? `Laid aside: ${aside}` : "No stops yet.";
  const toggleRepeat = () =>
    scene.edits.make(() => {
      const duty = dutyOf(scene.state.trains[train]);
      return [assigning(train, { ...duty, schedule: { ...duty.schedule, repeat: !repeat } }, true)];
    });
  const repeater = () => el("label", { class: "faint" }, el("input", { type: "checkbox", checked: repeat, change: toggleRepeat }), "Repeat");
  const list = () => [
    el("div", { class: "row" }, el("h3", { class: "grow" }, orders.length > 0 && !repeat ? "Schedule, once" : "Schedule"), mayChange && orders.length > 0 && repeater()),
    orders.length > 0 ? el("ol", { class: "orders" }, ...orders.map(row)) : el("p", { class: "faint" }, note),
  ];
  return { shows: [schedule, current, status === "idle", open, powered, note], build: () => (powered === false ? [] : list()) };
}

/** @type {(scene: Scene, train: string) => Part} */
export function scheduleButtonsPart(scene, train) {
  const found = scene.state.trains[train];
  const { orders } = found.schedule;
  const [isAdding, isHeld, isOpen] = [scene.tool === "schedule", found.why?.cause === "hold", openOrderOf(scene, train) !== undefined];
  const mayAdd = scene.may("set_schedule", found) && found.powered !== false && ordersAside(scene, train).length === 0;
  const mayRelease = scene.may("release", found) && orders.some(({ hold }) => hold);
  const maySkip = scene.may("skip_order", found) && orders.length > 1;
  const add = () => scene.useTool(isAdding ? "select" : "schedule");
  const buttons = () => [
    mayAdd && button(isOpen ? "Insert after" : "Add stops", add, { class: "grow", "aria-pressed": String(isAdding) }),
    mayRelease && button("Release", () => scene.command("release", { train }), { disabled: !isHeld }),
    maySkip && button("Skip", () => scene.command("skip_order", { train })),
  ];
  const build = () => [(mayAdd || mayRelease || maySkip) && el("div", { class: "row" }, ...buttons())];
  return { shows: [mayAdd, mayRelease, maySkip, isHeld, isAdding, isOpen], build, isJoined: true };
}

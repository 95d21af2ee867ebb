// A train's schedule.
import { button, el, iconButton } from "../dom.js";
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
  const list = () => [
    el("h3", {}, orders.length > 0 && !repeat ? "Schedule, once" : "Schedule"),
    orders.length > 0 ? el("ol", { class: "orders" }, ...orders.map(row)) : el("p", { class: "faint" }, "No stops yet."),
  ];
  return { shows: [schedule, current, status === "idle", open, powered], build: () => (powered === false ? [] : list()) };
}

/** @type {(scene: Scene, train: string) => Part} */
export function scheduleButtonsPart(scene, train) {
  const found = scene.state.trains[train];
  const { orders } = found.schedule;
  const [isAdding, isHeld, isOpen] = [scene.tool === "schedule", found.why?.cause === "hold", openOrderOf(scene, train) !== undefined];
  const mayAdd = scene.may("set_schedule", found) && found.powered !== false;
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

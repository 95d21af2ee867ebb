// A train's schedule, and its editor.
import { button, el, iconButton } from "../dom.js";
import { numberField } from "./parts.js";

/** @import { Order } from "../../js/types/protocol.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Part } from "./parts.js" */

/** @param {Order} order */
const nameOf = (order) => order.stop ?? order.station ?? order.via;

/** @param {Order} order */
const noteOn = ({ via, hold, dwell }) => (via !== undefined ? "via" : hold ? "hold" : dwell ? `${dwell} s` : "");

/**
 * Changes the orders as they are when its turn comes. The train keeps to the order that it is on, or
 * if that is dropped, goes on to the next.
 * @param {Scene} scene
 * @param {string} train
 * @param {(orders: Order[]) => unknown} change Alters the list, or its orders, in place.
 */
export function editOrders(scene, train, change) {
  return scene.edits.make(() => {
    const { schedule, order: current } = scene.state.trains[train];
    const orders = structuredClone(schedule.orders);
    const present = orders[current];
    change(orders);
    if (JSON.stringify(orders) === JSON.stringify(schedule.orders)) return [];
    const repeat = schedule.repeat || schedule.orders.length === 0;
    const order = orders.includes(present) ? orders.indexOf(present) : current < orders.length ? current : 0;
    return [{ method: "set_schedule", params: { train, orders, repeat, resume: true, order: order || undefined } }];
  });
}

/**
 * An earlier edit may have moved the order by the time that this one is made.
 * @param {Scene} scene
 * @param {string} train
 * @param {number} index Where the order is shown.
 * @returns {(change: (orders: Order[], at: number) => unknown) => unknown}
 */
function editorOf(scene, train, index) {
  const name = nameOf(scene.state.trains[train].schedule.orders[index]);
  return (change) =>
    editOrders(scene, train, (orders) => {
      const places = [...orders.keys()].filter((at) => nameOf(orders[at]) === name);
      const [nearest] = places.sort((a, b) => Math.abs(a - index) - Math.abs(b - index));
      if (nearest !== undefined) change(orders, nearest);
    });
}

/**
 * @param {Scene} scene
 * @param {string} train
 * @param {number} index
 */
function orderForm(scene, train, index) {
  const { orders } = scene.state.trains[train].schedule;
  const [order, edit] = [orders[index], editorOf(scene, train, index)];
  const set = (/** @type {Order} */ change) => edit((all, at) => Object.assign(all[at], change));
  const move = (/** @type {number} */ by) =>
    edit((all, at) => {
      scene.openOrder = Math.min(Math.max(at + by, 0), all.length - 1);
      all.splice(scene.openOrder, 0, ...all.splice(at, 1));
    });
  const halts = order.via === undefined;
  return el(
    "div",
    { class: "order-form" },
    halts && numberField("Dwell, seconds", order.dwell, (dwell) => set({ dwell })),
    halts && numberField("Leave at, seconds", order.depart_at, (depart_at) => set({ depart_at })),
    halts && numberField("Leave every, seconds", order.depart_every, (every) => set({ depart_every: every || undefined })),
    el(
      "div",
      { class: "row" },
      halts && button("Hold", () => set({ hold: !order.hold }), { class: "grow", "aria-pressed": String(Boolean(order.hold)) }),
      button("Earlier", () => move(-1), { class: "grow", disabled: index === 0 }),
      button("Later", () => move(1), { class: "grow", disabled: index === orders.length - 1 }),
    ),
  );
}

/** @type {(scene: Scene, train: string) => Part} */
export function schedulePart(scene, train) {
  const { schedule, order: current, status, why } = scene.state.trains[train];
  const { orders, repeat } = schedule;
  const mayChange = scene.mayChange(scene.state.trains[train]);
  const [isAdding, isHeld] = [scene.tool === "schedule", why?.cause === "hold"];
  const open = mayChange && scene.openOrder !== undefined && scene.openOrder < orders.length ? scene.openOrder : undefined;

  /** @type {(order: Order, index: number) => Node} */
  const row = (order, index) => {
    const [name = "", edit] = [nameOf(order), editorOf(scene, train, index)];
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
  const actions = () => [
    button(open === undefined ? "Add stops" : "Insert after", () => scene.useTool(isAdding ? "select" : "schedule"), {
      class: "grow",
      "aria-pressed": String(isAdding),
    }),
    orders.some(({ hold }) => hold) && button("Release", () => scene.command("release", { train }), { disabled: !isHeld }),
    orders.length > 1 && button("Skip", () => scene.command("skip_order", { train })),
  ];
  const build = () => [
    el("h3", {}, orders.length > 0 && !repeat ? "Schedule, once" : "Schedule"),
    orders.length > 0 ? el("ol", { class: "orders" }, ...orders.map(row)) : el("p", { class: "faint" }, "No stops yet."),
    open !== undefined && orderForm(scene, train, open),
    mayChange && el("div", { class: "row" }, ...actions()),
  ];
  return { shows: [schedule, current, status === "idle", isHeld, isAdding, open], build };
}

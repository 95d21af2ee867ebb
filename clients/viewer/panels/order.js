// Changes a train's orders, and the form for one of them.
import { button, el } from "../dom.js";
import { assigning, dutyOf } from "../duty.js";
import { checkedName, isolated, secondsIn, time } from "../format.js";
import { field, numberField } from "./parts.js";

/** @import { Order } from "../../js/types/protocol.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Part } from "./parts.js" */

const SECONDS = { min: "0", step: "any" };

/** @param {Order} order */
export const nameOf = (order) => order.stop ?? order.station ?? order.via ?? order.couple ?? "";

/**
 * Changes the orders as they are when its turn comes. The train keeps to the order that it is on, or
 * if that is dropped, goes on to the next.
 * @param {Scene} scene
 * @param {string} train
 * @param {(orders: Order[]) => unknown} change Alters the list, or its orders, in place.
 */
export function editOrders(scene, train, change) {
  return scene.edits.make(() => {
    const { schedule, order: current } = dutyOf(scene.state.trains[train]);
    const before = structuredClone(schedule.orders);
    const orders = [...before];
    change(orders);
    if (JSON.stringify(orders) === JSON.stringify(schedule.orders)) return [];
    const places = before.map((each) => orders.indexOf(each));
    const order = places.slice(current).find((place) => place >= 0) ?? Math.max(-1, ...places) + 1;
    const repeat = schedule.repeat || before.length === 0;
    return [assigning(train, { schedule: { orders, repeat }, order }, order === places[current])];
  });
}

/**
 * An earlier edit may have moved the order by the time that this one is made.
 * @param {Scene} scene
 * @param {string} train
 * @param {number} index Where the order is shown.
 * @returns {(change: (orders: Order[], at: number) => unknown) => unknown}
 */
export function editorOf(scene, train, index) {
  const name = nameOf(scene.state.trains[train].schedule.orders[index]);
  return (change) =>
    editOrders(scene, train, (orders) => {
      const places = [...orders.keys()].filter((at) => nameOf(orders[at]) === name);
      const [nearest] = places.sort((a, b) => Math.abs(a - index) - Math.abs(b - index));
      if (nearest !== undefined) change(orders, nearest);
    });
}

/**
 * The index of the order whose form is open.
 * @param {Scene} scene
 * @param {string} id
 */
export function openOrderOf(scene, id) {
  const [train, { openOrder = Infinity }] = [scene.state.trains[id], scene];
  return scene.may("set_schedule", train) && openOrder < train.schedule.orders.length ? openOrder : undefined;
}

/** @type {(car?: number) => Order} The page counts cars from 1. */
const uncouplingBehind = (car) => (car === undefined ? { uncouple: undefined, as: undefined } : { uncouple: car - 1 });

/**
 * @param {Order} order
 * @param {(change: () => Order) => unknown} set
 */
const haltFields = ({ dwell, depart_at: at, depart_every: every, uncouple, as }, set) => [
  numberField("Dwell, seconds", dwell, (seconds) => set(() => ({ dwell: seconds })), SECONDS),
  field("Leave at", at === undefined ? "" : time(at), (text) => set(() => ({ depart_at: secondsIn(text) })), { placeholder: "h:mm:ss", class: "short" }),
  numberField("Leave every, seconds", every, (seconds) => set(() => ({ depart_every: seconds || undefined })), SECONDS),
  numberField("Uncouple behind car", uncouple === undefined ? undefined : uncouple + 1, (car) => set(() => uncouplingBehind(car)), { min: "1" }),
  uncouple !== undefined && field("Call the rest", as ?? "", (name) => set(() => ({ as: checkedName(name) || undefined })), { placeholder: "Automatic" }),
];

/**
 * A part of its own, so that the train's going on to its next order does not wipe what is being typed.
 * @type {(scene: Scene, train: string) => Part}
 */
export function orderPart(scene, train) {
  const { orders } = scene.state.trains[train].schedule;
  const index = openOrderOf(scene, train);
  const build = () => {
    if (index === undefined) return [];
    const [order, edit] = [orders[index], editorOf(scene, train, index)];
    const set = (/** @type {() => Order} */ change) => edit((all, at) => Object.assign(all[at], change()));
    const move = (/** @type {number} */ by) =>
      edit((all, at) => {
        scene.openOrder = Math.min(Math.max(at + by, 0), all.length - 1);
        all.splice(scene.openOrder, 0, ...all.splice(at, 1));
      });
    const halts = (order.stop ?? order.station) !== undefined;
    return [
      el("p", { class: "order-title clip" }, `${index + 1}. ${isolated(nameOf(order))}`),
      ...(halts ? haltFields(order, set) : []),
      el(
        "div",
        { class: "row" },
        halts && button("Hold", () => set(() => ({ hold: !order.hold })), { class: "grow", "aria-pressed": String(Boolean(order.hold)) }),
        button("Earlier", () => move(-1), { class: "grow", disabled: index === 0 }),
        button("Later", () => move(1), { class: "grow", disabled: index === orders.length - 1 }),
      ),
    ];
  };
  return { shows: [orders, index], build, isJoined: true };
}

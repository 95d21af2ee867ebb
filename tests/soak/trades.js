// What players make, and what they do with it. They get in the trains' way, but never for long.
//
// A trade has the `kind` of thing that it makes; `plan(id, ground)`, which gives the commands that
// make one; and perhaps `use(player, id)`, which plays with one that has been made.
import { between, pick } from "./chance.js";
import { BRISK, LINES, SIDINGS, roundTrip } from "./railway.js";

const curve = () => [{ radius: between(100, 300), angle: pick([-1, 1]) * between(20, 90) }, { length: between(100, 200) }];

function placeOn(ground, tracks = Object.keys(ground.tracks)) {
  const track = pick(tracks);
  return { track, at: between(0, ground.tracks[track].length) };
}

const eitherWay = (place) => ({ ...place, direction: pick(["forward", "backward"]) });

const pioneer = {
  kind: "track",
  plan: (id) => [["lay_track", { id, from: { x: between(4000, 9000), y: between(0, 6000), heading: between(0, 360) }, pieces: curve() }]],
};

const brancher = {
  kind: "track",
  plan: (id, ground) => [["lay_track", { id, from: eitherWay(placeOn(ground)), pieces: curve() }]],
};

const stationmaster = {
  kind: "stop",
  plan: (id, ground) => [["add_stop", { id, ...placeOn(ground) }]],
};

const signaller = {
  kind: "signal",
  plan: (id, ground) => [["add_signal", { id, ...eitherWay(placeOn(ground, pick(LINES).halves)) }]],
  async use(player, signal) {
    player.owe(() => player.send("set_signal", { signal, hold: false }));
    await player.send("set_signal", { signal, hold: true });
    await player.wait(0, 3);
  },
};

/** Runs a train among a line's own. Two driven trains could meet head on for good, so it drives only one way. */
const operator = (line) => ({
  kind: "train",
  plan: (id, ground) => [
    ["add_train", { id, ...placeOn(ground, line.halves), cars: [{ length: 15, count: pick([1, 2, 4]) }], ...BRISK }],
    ["set_schedule", { train: id, orders: roundTrip(line) }],
  ],
  async use(player, train) {
    player.owe(() => player.send("set_schedule", { train, orders: roundTrip(line) }));
    if (line.isOneWay) await player.send("drive", { train, speed: between(10, 25), turn: pick(["straight", "right"]) });
    await player.wait(0, 5);
  },
});

/** Parts a train in a siding. It couples up again at once, or after the engine has drawn away. */
const shunter = (siding) => ({
  kind: "train",
  plan: (id) => [["add_train", { id, ...siding, cars: [{ length: 15, count: 3 }], ...BRISK }]],
  async use(player, train) {
    const wagons = player.ledger.open("train");
    player.owe(() => player.remove(wagons));
    if (await player.send("uncouple", { train, after_car: 0, id: wagons.id }, ["occupied", "invalid_params"])) return;
    wagons.settle("present");
    await player.wait(0, 2);
    wagons.status = "unsure";
    if (Math.random() < 0.5) {
      const refusal = await player.send("couple", { train, other: wagons.id }, ["occupied"]);
      wagons.settle(refusal ? "present" : "absent");
      return;
    }
    await player.send("drive", { train, speed: 2 });
    await player.wait(0.5, 1);
    await player.send("set_schedule", { train, orders: [{ couple: wagons.id }], repeat: false });
    await player.wait(2, 6);
  },
});

/** Of every twenty players, five work on the running lines, and the rest build far from them. */
export function tradeOf(number) {
  const nth = Math.floor(number / 20);
  const trades = [operator(LINES[nth % LINES.length]), shunter(SIDINGS[nth]), signaller, brancher, stationmaster];
  return trades[number % 20] ?? pioneer;
}

// A player who buys a line from the mine to the port, and a train to work it.
// Run: node player.mjs SERVER BACKEND ann|bob
import { connect } from "../../clients/js/src/index.js";

const [address = "", backend = "", player = "ann"] = process.argv.slice(2);

/** @type {(path: string, body: object) => Promise<{token: string, price: number, money: number}>} */
async function post(path, body) {
  const reply = await (await fetch(backend + path, { method: "POST", body: JSON.stringify(body) })).json();
  if (reply.error) throw new Error(reply.error);
  return reply;
}

const { token } = await post("/login", { player });
const world = await connect(address, { token });

// Ann takes the straight way. Bob may not come near her line, so he swings round it.
const line = `${player}:line`;
const track =
  player === "ann"
    ? { from: { track: "mine", at: "end" }, pieces: [{ length: 1000 }] }
    : {
        from: { track: "mine", at: 230 },
        through: [{ x: 330, y: 30 }, { x: 800, y: 120 }, { x: 1270, y: 30 }],
        to: { track: "port", at: 70 },
      };
const train = `${player}:train`;
const commands = [
  { method: "lay_track", params: { id: line, ...track } },
  { method: "add_train", params: { id: train, track: line, at: 400, cars: [{ length: 15, count: 4 }] } },
];
const { price, money } = await post("/build", { token, commands });
console.log(`${player} paid ${price} and has ${money}`);

// Orders are free, so they go straight to the server.
await world.call("set_schedule", { train, orders: ["mine", "port"].map((stop) => ({ stop, hold: true })) });
world.close();

// The rules of a cargo game for rival players. Run: node backend.mjs SERVER SECRET_FILE [PORT]
//
// It keeps nothing itself. Money and cargo are `meta` in the world, and each changes in one
// transaction with whatever earned or spent it. So a crash of either side can neither lose a
// payment nor repeat one.
import fs from "node:fs";
import http from "node:http";
import { json } from "node:stream/consumers";
import { SwitchbackError, connect } from "../../clients/js/src/index.js";
import { playerOf, sign } from "./tokens.mjs";

/** @typedef {import("../../clients/js/types/protocol.js").TransactionCommand} Command */

const PLAYERS = ["ann", "bob"];
const FIRST_MONEY = 2000;
const PRICE_OF_A_METRE = 1;
const PRICE_OF_A_CAR = 100;
const PAY_FOR_A_CAR = 50;
/** What players may call for themselves. The rest goes through /build. */
const ORDERS = ["set_schedule", "drive"];
const FOR_SALE = ["lay_track", "add_train"];

const [address = "", secretFile = "", port = "8080"] = process.argv.slice(2);
const secret = fs.readFileSync(secretFile, "utf8").replace(/\n$/, "");
const world = await connect(address, { token: () => sign({ sub: "backend", role: "admin" }, secret), maxBackoff: 1000 });
await world.call("subscribe", { detail: "motion", every: 20 });

/** A player's money is kept on a scrap of track that is theirs. @param {string} player */
const account = (player) => `account:${player}`;
/** @param {string} player */
const balance = (player) => Number(world.state.tracks[account(player)]?.meta?.money);

/** @type {(player: string, change: number) => Command} */
const pay = (player, change) => ({
  method: "set_meta",
  params: { track: account(player), meta: { money: balance(player) + change } },
});

/** A siding and a stop that belong to nobody, and so are open to all. @type {(id: string, x: number) => Command[]} */
const terminal = (id, x) => [
  { method: "lay_track", params: { id, from: { x, y: 0, heading: 0 }, pieces: [{ length: 300 }] } },
  { method: "add_stop", params: { id, track: id, at: 150, length: 100 } },
  { method: "set_owner", params: { track: id, owner: null } },
  { method: "set_owner", params: { stop: id, owner: null } },
];

/** @type {(player: string, index: number) => Command} */
const openAccount = (player, index) => ({
  method: "lay_track",
  params: {
    id: account(player),
    owner: player,
    meta: { money: FIRST_MONEY },
    from: { x: 10 * index, y: 0, z: -100, heading: 0 },
    pieces: [{ length: 0.1 }],
  },
});

if (!world.state.stops.mine) {
  /** @type {Command} */
  const close = { method: "set_world", params: { access: "owner" } };
  await world.call("transaction", {
    commands: [close, ...terminal("mine", 0), ...terminal("port", 1300), ...PLAYERS.map(openAccount)],
  });
}

/** @type {Promise<unknown>} */
let latest = Promise.resolve();

/**
 * Runs one task at a time, so that each finds in the mirror what the one before it did.
 * @template T
 * @param {() => Promise<T>} task
 */
function inTurn(task) {
  const result = latest.then(task);
  latest = result.catch(() => {});
  return result;
}

/**
 * Prices a plan by a dry run, and builds it unless the server or the game's rules refuse.
 * @param {string} player
 * @param {Command[]} commands
 */
async function build(player, commands) {
  if (commands.some(({ method, params }) => !FOR_SALE.includes(method) || params?.meta))
    throw new Error(`a plan may only ${FOR_SALE.join(" and ")}, with no meta`);
  const { results } = await world.call("transaction", { as: { player }, dry_run: true, commands });
  let price = 0;
  for (const made of /** @type {{length: number, cars?: unknown[], conflicts?: {stops: string[]}[]}[]} */ (results)) {
    const [stop] = made.conflicts?.flatMap(({ stops }) => stops) ?? [];
    if (stop) throw new Error(`that track is too near the ${stop}`);
    price += made.cars ? PRICE_OF_A_CAR * made.cars.length : Math.ceil(PRICE_OF_A_METRE * made.length);
  }
  if (price > balance(player)) throw new Error(`that costs ${price}, and you have ${balance(player)}`);
  await world.call("transaction", { as: { player }, commands: [...commands, pay(player, -price)] });
  return { price, money: balance(player) };
}

/** Loads or unloads each train that is held, pays for it and lets it go, all as one. */
async function serveHeldTrains() {
  for (const id of Object.keys(world.state.trains)) {
    const train = world.state.trains[id];
    if (world.status !== "online" || !train?.owner || train.why?.cause !== "hold") continue;
    const stop = train.schedule.orders[train.order]?.stop;
    const earned = stop === "port" && train.meta?.loaded ? PAY_FOR_A_CAR * train.cars.length : 0;
    const loaded = stop === "mine" || (stop !== "port" && Boolean(train.meta?.loaded));
    await world.call("transaction", {
      commands: [
        { method: "set_meta", params: { train: id, meta: { loaded } } },
        pay(train.owner, earned),
        { method: "release", params: { train: id } },
      ],
    });
    if (earned) console.log(`${train.owner} earned ${earned} and has ${balance(train.owner)}`);
  }
}

/** A call that is cut off either happened or did not, and the mirror says which once it is back. */
function serve() {
  inTurn(serveHeldTrains).catch((error) => console.error(error.message));
}

world.on("event", ({ type }) => type === "arrived" && serve());
world.on("status", (status) => status === "online" && serve());
serve();

/** @param {http.IncomingMessage} request */
async function answer(request) {
  const body = /** @type {{player: string, token: string, commands: Command[]}} */ (await json(request));
  if (request.url === "/login") {
    // A real game checks a password here.
    if (!PLAYERS.includes(body.player)) throw new Error("no such player");
    return { token: sign({ sub: body.player, role: "player", methods: [...ORDERS, "set_access"] }, secret) };
  }
  if (request.url !== "/build") throw new Error("post to /login or /build");
  const player = playerOf(body.token, secret);
  return inTurn(() => build(player, body.commands));
}

const server = http.createServer(async (request, response) => {
  const reply = await answer(request).catch((error) => {
    response.statusCode = 400;
    return { error: error.message, reason: error instanceof SwitchbackError ? error.reason : "veto" };
  });
  response.end(JSON.stringify(reply));
});
server.listen(Number(port), "127.0.0.1", () => {
  console.log(`backend on http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`);
});

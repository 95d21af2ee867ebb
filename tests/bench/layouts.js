// Railways as scripts, each with the same railway for SUMO. Trains are 160 m long.
const BLOCK = 2000;
const CURVE_RADIUS = 100;
const CARS = [{ length: 20, count: 8 }];
// SUMO has a signal this often, so that its trains can follow each other.
const SIGNALS_A_BLOCK = 4;

function generator(seed) {
  return (bound) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * bound);
}

/** The links of a square of one-way streets. Even rows run east and even columns south. */
function gridLinks(size) {
  const links = [];
  for (let line = 0; line < size; line++) {
    const sign = line % 2 ? -1 : 1;
    const edge = (step) => (step > 0 ? 0 : size - 1);
    for (const [street, x, y, dx, dy] of [[`row${line}`, edge(sign), line, sign, 0], [`column${line}`, line, edge(-sign), 0, -sign]]) {
      for (let k = 0; k + 1 < size; k++) {
        links.push({ id: `${street}_${k}`, street, at: k * BLOCK, x: x + k * dx, y: y + k * dy, dx, dy });
      }
    }
  }
  const leaving = new Map();
  for (const link of links) leaving.set(`${link.x},${link.y}`, [...(leaving.get(`${link.x},${link.y}`) ?? []), link]);
  for (const link of links) link.onward = leaving.get(`${link.x + link.dx},${link.y + link.dy}`);
  return links;
}

function gridTrack(links, size) {
  const streets = links.filter(({ at }) => at === 0).map(({ street, x, y, dx, dy }) => {
    const from = { x: x * BLOCK, y: y * BLOCK, heading: ((Math.atan2(dy, dx) * 180) / Math.PI + 360) % 360 };
    return ["lay_track", { id: street, from, pieces: [{ length: (size - 1) * BLOCK }], one_way: true }];
  });
  const curves = links.flatMap(({ street, at, dx, dy, onward }) =>
    onward.filter((next) => next.street !== street).map((next) => {
      const pieces = [{ radius: CURVE_RADIUS, angle: 90 * (dx * next.dy - dy * next.dx) }];
      return ["lay_track", { from: { track: street, at: at + BLOCK - CURVE_RADIUS }, pieces, one_way: true }];
    }),
  );
  const stops = links.map(({ id, street, at }) => ["add_stop", { id, track: street, at: at + BLOCK / 2, length: 200 }]);
  return [...streets, ...curves, ...stops];
}

const sections = (link) => Array.from({ length: SIGNALS_A_BLOCK }, (_, n) => `${link.id}.${n}`);

function gridForSumo(links, trains) {
  const nodes = new Map();
  const node = ({ x, y, dx, dy }, n) => {
    const [east, north] = [x + (dx * n) / SIGNALS_A_BLOCK, y + (dy * n) / SIGNALS_A_BLOCK].map((blocks) => blocks * BLOCK);
    const id = `n${east}_${north}`;
    nodes.set(id, { id, x: east, y: north, type: "rail_signal" });
    return id;
  };
  const edges = links.flatMap((link) => sections(link).map((id, n) => ({ id, from: node(link, n), to: node(link, n + 1) })));
  const connections = links.flatMap((link) => link.onward.map((next) => ({ from: sections(link).at(-1), to: sections(next)[0] })));
  const vehicles = trains.map(({ head, walk }) => ({ head, edges: walk.flatMap(sections) }));
  return { nodes: [...nodes.values()], edges, connections, vehicles };
}

/**
 * A grid with about one train a link. Each follows a random walk of ten links, by waypoints, and
 * halts at its end. With `halting` it has instead a round of three halts, and finds its own way.
 */
export function grid(count, { halting = false } = {}) {
  let size = 2;
  while (2 * size * (size - 1) < count) size += 2;
  const links = gridLinks(size);
  const below = generator(1);
  const trains = Array.from({ length: count }, (_, n) => {
    const walk = [links[Math.floor((n * links.length) / count)]];
    while (walk.length < 10) walk.push(walk.at(-1).onward[below(walk.at(-1).onward.length)]);
    return { id: `train${n}`, head: 300 + below(180), walk };
  });
  const script = trains.flatMap(({ id, head, walk }) => {
    const orders = halting
      ? [walk[1 + below(5)], walk[9], walk[0]].map((link) => ({ stop: link.id, dwell: 20 }))
      : [...walk.slice(1, -1).map((link) => ({ via: link.id })), { stop: walk.at(-1).id }];
    return [
      ["add_train", { id, cars: CARS, track: walk[0].street, at: walk[0].at + head, can_reverse: false }],
      ["set_schedule", { train: id, orders }],
    ];
  });
  return { script: [...gridTrack(links, size), ...script], forSumo: () => gridForSumo(links, trains) };
}

/** Straight lines with no junctions, each with a hundred trains a kilometre apart. */
export function lines(count) {
  const length = 130_000;
  const script = [];
  const sumo = { nodes: [], edges: [], connections: [], vehicles: [] };
  for (let n = 0; n < count; n++) {
    const [line, head] = [Math.floor(n / 100), 1000 * (100 - (n % 100))];
    const [track, y] = [`line${line}`, 100 * line];
    if (n % 100 === 0) {
      script.push(["lay_track", { id: track, from: { x: 0, y, heading: 0 }, pieces: [{ length }], one_way: true }]);
      script.push(["add_stop", { id: track, track, at: length - 1000 }]);
      sumo.nodes.push({ id: `${track}w`, x: 0, y }, { id: `${track}e`, x: length, y });
      sumo.edges.push({ id: track, from: `${track}w`, to: `${track}e` });
    }
    script.push(["add_train", { id: `train${n}`, cars: CARS, track, at: head, can_reverse: false }]);
    script.push(["set_schedule", { train: `train${n}`, orders: [{ stop: track }], repeat: false }]);
    sumo.vehicles.push({ head, edges: [track] });
  }
  return { script, forSumo: () => sumo };
}

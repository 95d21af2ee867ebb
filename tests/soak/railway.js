// The lines that the soak lays beside the demo, and the scheduled trains that run on them.

const STRAIGHT_M = 500;
const HALF_CIRCLE = { radius: 100, angle: 180 };
const bend = (angle) => ({ radius: 200, angle });
const PASSING_LOOP = [bend(-15), bend(15), { length: 170 }, bend(15), bend(-15)];

/** Each is an oval with two stations, which have passing loops, and two sidings. */
export const LINES = Array.from({ length: 8 }, (_, n) => ({
  id: `line${n}`,
  start: { x: -1500 + 1000 * (n % 4), y: -1500 - 700 * Math.floor(n / 4), heading: 0 },
  isOneWay: n % 2 === 0,
  halves: [`line${n}-south`, `line${n}-north`],
}));

/** A place in each siding where a short train stands clear of the line. */
export const SIDINGS = LINES.flatMap(({ halves }) => halves.map((half) => ({ track: `${half}-siding`, at: 200 })));

export const BRISK = { max_speed: 25, acceleration: 2, braking: 2 };

export const roundTrip = ({ halves }) => halves.map((station) => ({ station, dwell: 2 }));

/** One straight and one curve. Its station has its name. */
function layHalf(id, from, one_way) {
  const siding = [bend(20), bend(-20), { length: 150 }];
  return [
    ["lay_track", { id, from, pieces: [{ length: STRAIGHT_M }, HALF_CIRCLE], one_way }],
    ["lay_track", { id: `${id}-loop`, from: { track: id, at: 60 }, pieces: PASSING_LOOP, one_way }],
    ["lay_track", { id: `${id}-siding`, from: { track: id, at: 20 }, pieces: siding }],
    ["add_stop", { id: `${id}-1`, track: id, at: 250, length: 120, station: id }],
    ["add_stop", { id: `${id}-2`, track: `${id}-loop`, at: 190, length: 120, station: id }],
  ];
}

function addService(line, stop, direction) {
  const id = `service-${stop}`;
  return [
    ["add_train", { id, cars: [{ length: 20, count: 3 }], stop, direction, ...BRISK }],
    ["set_schedule", { train: id, orders: roundTrip(line) }],
  ];
}

/** The script for one line and its three trains. On a two-way line, one starts against the others. */
export function layLine(line) {
  const [south, north] = line.halves;
  return [
    ...layHalf(south, line.start, line.isOneWay),
    ...layHalf(north, { track: south, at: "end" }, line.isOneWay),
    ...addService(line, `${south}-1`, "forward"),
    ...addService(line, `${north}-1`, "forward"),
    ...addService(line, `${south}-2`, line.isOneWay ? "forward" : "backward"),
  ];
}

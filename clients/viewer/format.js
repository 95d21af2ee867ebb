export const KMH = 3.6;

/** @param {number} metres */
export const distance = (metres) => (metres < 1000 ? `${Math.round(metres)} m` : `${+(metres / 1000).toFixed(1)} km`);

/** @param {number} metresPerSecond */
export const speed = (metresPerSecond) => `${Math.round(metresPerSecond * KMH)} km/h`;

/** @param {number} metres */
export const height = (metres) => `${+metres.toFixed(1)} m`;

/** @param {number} grade Uphill or down. */
export const percent = (grade) => `${Math.abs(grade).toFixed(1)}%`;

const COMPASS = ["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"];

/** @param {number} heading Degrees anticlockwise from east, and above -360. */
export const compassWord = (heading) => COMPASS[Math.round((heading + 360) / 45) % 8];

/** @param {number} seconds */
export function time(seconds) {
  const pad = (/** @type {number} */ value) => String(Math.floor(value % 60)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${pad(seconds / 60)}:${pad(seconds)}`;
}

/**
 * @param {string} text A time as the clock shows it, or the end of one.
 * @returns {number | undefined} Nothing if it is empty.
 */
export function secondsIn(text) {
  if (text === "") return undefined;
  if (!/^\d+(:\d\d?){0,2}$/.test(text)) throw new Error("Give the time as the clock shows it, such as 0:12:30.");
  return text.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const MAX_NAME_BYTES = 64;
const MOST_LETTERS = 28;
const letters = new Intl.Segmenter();

/** @param {string} name Keeps its own direction of writing, without turning the words around it. */
export const isolated = (name) => (/^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`);

/** @param {string} name Is cut between whole letters, to fit on the map. */
export function shortened(name) {
  const all = name.length > MOST_LETTERS ? [...letters.segment(name)] : [];
  return isolated(all.length > MOST_LETTERS ? `${name.slice(0, all[MOST_LETTERS - 1].index)}…` : name);
}

/** @param {string} name Is returned if the server will take it. */
export function checkedName(name) {
  if (new TextEncoder().encode(name).length <= MAX_NAME_BYTES) return name;
  throw new Error("That name is too long. There is room for 64 plain letters, or about half as many in other scripts.");
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

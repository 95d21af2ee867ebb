export const KMH = 3.6;

/** @param {number} metres */
export const distance = (metres) => (metres < 1000 ? `${Math.round(metres)} m` : `${+(metres / 1000).toFixed(1)} km`);

/** @param {number} metresPerSecond */
export const speed = (metresPerSecond) => `${Math.round(metresPerSecond * KMH)} km/h`;

/** @param {number} seconds */
export function time(seconds) {
  const pad = (/** @type {number} */ value) => String(Math.floor(value % 60)).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}:${pad(seconds / 60)}:${pad(seconds)}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const MAX_NAME_BYTES = 64;

/** @param {string} name Is returned if the server will take it. */
export function checkedName(name) {
  if (new TextEncoder().encode(name).length <= MAX_NAME_BYTES) return name;
  throw new Error("That name is too long. There is room for 64 plain letters, or about half as many in other scripts.");
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

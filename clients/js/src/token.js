const SHORTEST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 24 * 3600 * 1000;

/**
 * Half of the life that a token has left, so that a renewal which fails is tried again in time.
 * @param {string} token
 * @returns {number | undefined} Milliseconds; nothing if the token does not say when it expires.
 */
export function renewalDelay(token) {
  try {
    const { exp } = JSON.parse(atob((token.split(".")[1] ?? "").replace(/-/g, "+").replace(/_/g, "/")));
    if (typeof exp !== "number") return undefined;
    return Math.min(Math.max((exp * 1000 - Date.now()) / 2, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
  } catch {
    return undefined;
  }
}

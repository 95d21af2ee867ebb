/**
 * Half of the life that a token has left, so that a renewal which fails is tried again in time.
 * @param {string} token
 * @returns {number | undefined} Milliseconds; nothing if the token does not say when it expires.
 */
export function renewalDelay(token: string): number | undefined;

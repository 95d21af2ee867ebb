/**
 * A server takes every transport on one port, so any of its addresses names its WebSocket.
 * @param {string | URL} address
 */
export function socketUrl(address: string | URL): string;
/**
 * Where to follow a world that has moved. A token that went over TLS is never sent without it.
 * @param {string} from
 * @param {string} to
 * @returns {string | undefined}
 */
export function safeDestination(from: string, to: string): string | undefined;

const DEFAULT_PORT = "7878";
const SCHEMES = new Map([
  ["ws:", "ws:"],
  ["http:", "ws:"],
  ["tcp:", "ws:"],
  ["wss:", "wss:"],
  ["https:", "wss:"],
  ["tls:", "wss:"],
]);

/**
 * A server takes every transport on one port, so any of its addresses names its WebSocket.
 * @param {string | URL} address
 */
export function socketUrl(address) {
  const [, scheme = "", rest = ""] = /^([a-z]+:)(\/\/.*)$/i.exec(String(address)) ?? [];
  const mapped = SCHEMES.get(scheme.toLowerCase());
  if (!mapped) throw new TypeError(`"${address}" is not a server's address, such as ws://127.0.0.1:7878`);
  const url = new URL(mapped + rest);
  // JSON lines have no port of the web's to fall back on.
  if (/^(tcp|tls):/i.test(scheme) && !new URL(scheme + rest).port) url.port = DEFAULT_PORT;
  if (url.pathname.endsWith("/")) url.pathname += "ws";
  url.hash = "";
  return url.href;
}

/**
 * Where to follow a world that has moved. A token that went over TLS is never sent without it.
 * @param {string} from
 * @param {string} to
 * @returns {string | undefined}
 */
export function safeDestination(from, to) {
  try {
    const url = socketUrl(to);
    return from.startsWith("wss:") && !url.startsWith("wss:") ? undefined : url;
  } catch {
    return undefined;
  }
}

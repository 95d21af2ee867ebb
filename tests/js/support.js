import { connect } from "../../clients/js/src/index.js";

/** A library client that reconnects quickly, and is closed when the test ends. It logs its signals. */
export async function join(t, server, options) {
  const client = await connect(`ws://${server.address}`, { minBackoff: 10, maxBackoff: 50, ...options });
  t.after(() => client.close());
  const log = { events: [], statuses: [], errors: [], missed: 0 };
  client.on("event", (event) => log.events.push(event));
  client.on("missed", () => log.missed++);
  client.on("status", (status, error) => {
    log.statuses.push(status);
    if (error) log.errors.push(error);
  });
  return Object.assign(client, { log });
}

export const play = (client, script) => Promise.all(script.map(([method, params]) => client.call(method, params)));

export const plain = (value) => JSON.parse(JSON.stringify(value));

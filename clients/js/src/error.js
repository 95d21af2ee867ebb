/** @import { ErrorData, Reason } from "../types/protocol.js" */

/**
 * Besides the server's reasons: `offline` (the request was not sent), `disconnected` (it was sent,
 * and may have been carried out), and `removed` and `moved` (what became of the world).
 * @typedef {Reason | "offline" | "disconnected" | "removed" | "moved" | (string & {})} ErrorReason
 */

/** A refusal by the server, or a failure to reach it. */
export class SwitchbackError extends Error {
  /**
   * @param {ErrorReason} reason
   * @param {string} message
   * @param {{code?: number, data?: Partial<ErrorData> & {url?: string, world?: string}, cause?: unknown}} [details]
   */
  constructor(reason, message, { code, data = {}, cause } = {}) {
    super(message, cause === undefined ? {} : { cause });
    this.name = "SwitchbackError";
    this.reason = reason;
    /** The parameter at fault, such as `pieces[2].radius`. */
    this.path = data.path;
    /** The JSON-RPC code, if the server refused. */
    this.code = code;
    this.data = data;
  }
}

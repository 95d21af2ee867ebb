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
    constructor(reason: ErrorReason, message: string, { code, data, cause }?: {
        code?: number;
        data?: Partial<ErrorData> & {
            url?: string;
            world?: string;
        };
        cause?: unknown;
    });
    reason: ErrorReason;
    /** The parameter at fault, such as `pieces[2].radius`. */
    path: string | undefined;
    /** The JSON-RPC code, if the server refused. */
    code: number | undefined;
    data: Partial<ErrorData> & {
        url?: string;
        world?: string;
    };
}
/**
 * Besides the server's reasons: `offline` (the request was not sent), `disconnected` (it was sent,
 * and may have been carried out), and `removed` and `moved` (what became of the world).
 */
export type ErrorReason = Reason | "offline" | "disconnected" | "removed" | "moved" | (string & {});
import type { ErrorData } from "../types/protocol.js";
import type { Reason } from "../types/protocol.js";

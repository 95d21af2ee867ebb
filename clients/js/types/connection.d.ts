/**
 * What the client needs of a WebSocket.
 * @typedef {object} Socket
 * @property {(text: string) => void} send
 * @property {() => void} close
 * @property {() => void} [terminate]
 * @property {(type: any, listener: (event: any) => void) => void} addEventListener
 */
/**
 * Each is called as its message arrives. A promise would run after later messages had been handled.
 * @typedef {object} Handlers
 * @property {(method: string, params: any) => void} notified
 * @property {(method: string, params: any, result: any) => void} answered
 */
/** @typedef {{method: string, params: object, resolve: (result: any) => void, reject: (error: Error) => void}} Request */
/** @returns {Promise<(url: string) => Socket>} */
export function defaultOpener(): Promise<(url: string) => Socket>;
/** JSON-RPC over one WebSocket, from its opening to its end. */
export class Connection {
    /**
     * @param {Socket} socket
     * @param {number} timeout Milliseconds of silence after which an awaited server counts as gone.
     * @param {Handlers} handlers
     */
    constructor(socket: Socket, timeout: number, handlers: Handlers);
    /** @type {Promise<SwitchbackError>} Why the connection ended. */
    ended: Promise<SwitchbackError>;
    /** @type {Promise<void>} */
    opened: Promise<void>;
    get isIdle(): boolean;
    /** @param {string} method */
    awaits(method: string): boolean;
    /**
     * @param {string} method
     * @param {object} params
     * @returns {Promise<any>}
     */
    request(method: string, params: object): Promise<any>;
    /** @param {SwitchbackError} why */
    end(why: SwitchbackError): void;
    /**
     * Ends once every request has its reply, so that callers learn what became of them.
     * @param {SwitchbackError} why
     */
    drain(why: SwitchbackError): void;
    #private;
}
/**
 * What the client needs of a WebSocket.
 */
export type Socket = {
    send: (text: string) => void;
    close: () => void;
    terminate?: (() => void) | undefined;
    addEventListener: (type: any, listener: (event: any) => void) => void;
};
/**
 * Each is called as its message arrives. A promise would run after later messages had been handled.
 */
export type Handlers = {
    notified: (method: string, params: any) => void;
    answered: (method: string, params: any, result: any) => void;
};
export type Request = {
    method: string;
    params: object;
    resolve: (result: any) => void;
    reject: (error: Error) => void;
};
import { SwitchbackError } from "./error.js";

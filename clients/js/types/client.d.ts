/**
 * Connects, or fails if the first attempt does. From then on the client reconnects by itself.
 * @param {string | URL} url Such as `ws://127.0.0.1:7878`.
 * @param {Options} [options]
 * @returns {Promise<Client>}
 */
export function connect(url: string | URL, options?: Options): Promise<Client>;
/**
 * A connection to one world, which mends itself until `close` is called.
 * @extends {Emitter<Signals>}
 */
export class Client extends Emitter<Signals> {
    /**
     * Starts to connect, and keeps trying. `connect` waits for the first attempt instead.
     * @param {string | URL} url
     * @param {Options} [options]
     */
    constructor(url: string | URL, options?: Options);
    get status(): Status;
    /** The server's WebSocket. It changes if the world moves. */
    get url(): string;
    /** The latest result of `hello`. */
    get session(): {
        protocol: number;
        server: string;
        simulation: number;
        world: string;
        tick: number;
        tick_rate: number;
        role: "viewer" | "player" | "admin";
        player?: string;
        team?: string;
        methods?: Array<string>;
    } | undefined;
    /** The mirror. It outlasts a lost connection, and is replaced in one go after it. */
    get state(): import("./mirror.js").MirrorState;
    get clock(): import("../types/protocol.js").Clock;
    get settings(): import("../types/protocol.js").Settings | undefined;
    /** The tick to draw now. It is fractional while the world runs. */
    get tick(): number;
    /**
     * Sends one request, once. It is never queued and never sent again.
     * @template {keyof Methods} Method
     * @param {Method} method
     * @param {{} extends Methods[Method]["params"] ? [params?: Methods[Method]["params"]] : [params: Methods[Method]["params"]]} params
     * @returns {Promise<Methods[Method]["result"]>}
     */
    call<Method extends keyof Methods>(method: Method, ...params: {} extends Methods[Method]["params"] ? [params?: Methods[Method]["params"]] : [params: Methods[Method]["params"]]): Promise<Methods[Method]["result"]>;
    /**
     * Every car of a train in the mirror. A train that is stored in a depot has no pose.
     * @param {string} id
     * @param {number} [tick]
     * @returns {TrainPose | undefined}
     */
    trainPose(id: string, tick?: number): TrainPose | undefined;
    /**
     * A train's leading bogie alone: enough for a dot on a map, and far less work.
     * @param {string} id
     * @param {number} [tick]
     * @returns {Bogie | undefined}
     */
    leadingBogie(id: string, tick?: number): Bogie | undefined;
    /**
     * The whole world, in the bytes that `sbctl export` writes. It takes an admin.
     * @returns {Promise<Uint8Array>}
     */
    save(): Promise<Uint8Array>;
    /**
     * Replaces the world with a saved one. It takes an admin.
     * @param {Uint8Array | ArrayBuffer} saved
     * @returns {Promise<void>}
     */
    load(saved: Uint8Array | ArrayBuffer): Promise<void>;
    close(): void;
    #private;
}
/**
 * Times are in milliseconds.
 */
export type Options = {
    /**
     * By default "default".
     */
    world?: string | undefined;
    /**
     * A function is asked at each
     * connection, and again before its token expires.
     */
    token?: string | (() => string | Promise<string>) | undefined;
    /**
     * How far poses run behind the server, to hide jitter. By default 100.
     */
    delay?: number | undefined;
    /**
     * The silence after which the server counts as gone. By default 20,000.
     */
    timeout?: number | undefined;
    /**
     * Try again when the connection is lost. By default true.
     */
    reconnect?: boolean | undefined;
    /**
     * The first wait before reconnecting. By default 250.
     */
    minBackoff?: number | undefined;
    /**
     * The longest. By default 10,000.
     */
    maxBackoff?: number | undefined;
    /**
     * Go with a world that moves to another server. By default true.
     */
    followMoves?: boolean | undefined;
    /**
     * Makes the WebSocket, say to trust a private CA.
     */
    openSocket?: ((url: string) => Socket) | undefined;
};
export type Status = "connecting" | "online" | "offline" | "closed";
export type Subscription = Methods["subscribe"]["params"];
export type Signals = {
    /**
     * The connection's state changed.
     */
    status: [status: Status, error?: SwitchbackError];
    /**
     * The mirror has taken a whole delta.
     */
    change: [parts: Delta[]];
    /**
     * Something happened in the world.
     */
    event: [event: Event];
    /**
     * Some events are lost, since the server no longer has them.
     */
    missed: [];
};
import { Emitter } from "./emitter.js";
import type { Methods } from "../types/protocol.js";
import type { TrainPose } from "./poses.js";
import type { Bogie } from "../types/protocol.js";
import type { Socket } from "./connection.js";
import { SwitchbackError } from "./error.js";
import type { Delta } from "../types/protocol.js";
import type { Event } from "../types/protocol.js";

/** @template {Record<string, unknown[]>} Signals The arguments of each signal's listeners. */
export class Emitter<Signals extends Record<string, unknown[]>> {
    /**
     * @template {keyof Signals} Name
     * @param {Name} name
     * @param {(...args: Signals[Name]) => void} listener
     * @returns {() => void} Stops listening.
     */
    on<Name extends keyof Signals>(name: Name, listener: (...args: Signals[Name]) => void): () => void;
    /**
     * @protected
     * @template {keyof Signals} Name
     * @param {Name} name
     * @param {Signals[Name]} args
     */
    protected emit<Name extends keyof Signals>(name: Name, ...args: Signals[Name]): void;
    #private;
}

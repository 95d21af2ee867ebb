/** @template {Record<string, unknown[]>} Signals The arguments of each signal's listeners. */
export class Emitter {
  /** @type {Map<keyof Signals, Set<(...args: any) => void>>} */
  #listeners = new Map();

  /**
   * @template {keyof Signals} Name
   * @param {Name} name
   * @param {(...args: Signals[Name]) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * @protected
   * @template {keyof Signals} Name
   * @param {Name} name
   * @param {Signals[Name]} args
   */
  emit(name, ...args) {
    for (const listener of [...(this.#listeners.get(name) ?? [])]) {
      try {
        listener(...args);
      } catch (error) {
        // Reported as uncaught, but later: a faulty listener must not cost the others an event.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}

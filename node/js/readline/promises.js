// https://nodejs.org/api/readline.html#promises-api

const { cursorFunctions } = require("node/readline/cursor");
const callbacks = require("node/readline/interface");

class Interface extends callbacks.Interface {
  /**
   * @param {string} query
   * @param {{ signal?: any }} [options]
   */
  question(query, options) {
    return callbacks.askForPromise.call(this, query, options);
  }
}

/** Gathers moves of the cursor, and writes them together. */
class Readline {
  #stream;
  #commitsAtOnce;
  #gathered = "";

  /** @param {any} stream @param {{autoCommit?: boolean}} [options] */
  constructor(stream, options) {
    if (typeof stream?.write !== "function")
      throw require("node/errors").invalidArgType("stream", "Writable", stream);
    this.#stream = stream;
    this.#commitsAtOnce = options?.autoCommit;
  }

  static {
    for (const [name, move] of Object.entries(cursorFunctions)) {
      /** @this {Readline} @param {unknown[]} args */
      const gather = function (...args) {
        Reflect.apply(move, undefined, [
          { write: (/** @type {string} */ text) => (this.#gathered += text) },
          ...args,
        ]);
        if (this.#commitsAtOnce) require("node/process/next-tick").nextTick(() => this.commit());
        return this;
      };
      Reflect.set(this.prototype, name, gather);
    }
  }

  commit() {
    const text = this.#gathered;
    this.rollback();
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#gathered = "";
    return this;
  }
}

/** @param {[any, any?, any?, any?]} args */
const createInterface = (...args) => new Interface(...args);

module.exports = { Interface, Readline, createInterface };

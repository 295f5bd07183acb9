// https://nodejs.org/api/readline.html#promises-api

const { markAbsent } = require("node/absent");
const { abortError } = require("node/errors");
const { addAbortListener } = require("node/events/waiting");
const callbacks = require("node/readline/interface");

class Interface extends callbacks.Interface {
  /**
   * @param {string} query
   * @param {{ signal?: any }} [options]
   */
  question(query, options = {}) {
    return new Promise((resolve, reject) => {
      const { signal } = options;
      if (signal) addAbortListener(signal, () => reject(abortError(signal)));
      super.question(query, options, resolve);
    });
  }
}

/** @type {(input: unknown, output?: unknown) => Interface} */
const createInterface = (input, output) => new Interface(input, output);

module.exports = { Interface, createInterface };
markAbsent(module.exports, "readline/promises", ["Readline"]);

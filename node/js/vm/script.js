// https://nodejs.org/api/vm.html#class-vmscript

const { codedError } = require("node/errors");
const { drainMicrotaskQueue, runWithLimits } = require("node/native");
const { contextOf, contextify, isContext, mainContext } = require("node/vm/context");
const { constants, readContextOptions, readRunOptions, readSourceOptions } = require("node/vm/options");
const { Source } = require("node/vm/source");

const NEW_CONTEXT_OPTIONS = ["contextName", "contextOrigin", "contextCodeGeneration"];

/** @type {(object: any, options: unknown, names?: string[]) => object} */
function createContext(object, options, names) {
  const sandbox = object === constants.DONT_CONTEXTIFY ? undefined : object;
  return sandbox !== undefined && isContext(sandbox)
    ? sandbox
    : contextify(sandbox, readContextOptions(options, names));
}

/** @type {(steps: () => unknown, timeout: number | undefined, breakOnSigint: boolean) => unknown} */
function runLimited(steps, timeout, breakOnSigint) {
  const { stoppedBy, value } = runWithLimits(steps, timeout, breakOnSigint);
  if (stoppedBy === "timeout")
    throw codedError(Error, "ERR_SCRIPT_EXECUTION_TIMEOUT", `Script execution timed out after ${timeout}ms`);
  if (stoppedBy === "signal")
    throw codedError(
      Error,
      "ERR_SCRIPT_EXECUTION_INTERRUPTED",
      "Script execution was interrupted by `SIGINT`",
    );
  return value;
}

class Script {
  #source;

  /**
   * @param {unknown} code
   * @param {string | object} [options]
   */
  constructor(code, options = {}) {
    const text = `${code}`;
    const given = typeof options === "string" ? { filename: options } : options;
    this.#source = new Source(text, readSourceOptions(given, "evalmachine.<anonymous>"));
    this.#source.evaluateIn(mainContext, { onlyChecks: true });
    this.sourceMapURL = [...text.matchAll(/\/\/[#@] sourceMappingURL=\s*(\S+)\s*$/gm)].at(-1)?.[1];
    Object.assign(this, this.#source.cacheReport());
  }

  /** @type {(context: import("node/vm/context").Context, options: unknown) => any} */
  #run(context, options) {
    const { timeout, displayErrors, breakOnSigint } = readRunOptions(options);
    const { global, microtaskQueue } = context;
    const steps = () => {
      const result = this.#source.evaluateIn(context, { displayErrors });
      if (microtaskQueue !== undefined) drainMicrotaskQueue(microtaskQueue);
      return result;
    };
    try {
      global?.beforeScript(this.#source.text);
      return timeout === undefined && !breakOnSigint ? steps() : runLimited(steps, timeout, breakOnSigint);
    } finally {
      global?.afterScript();
    }
  }

  /** @param {object} [options] */
  runInThisContext(options) {
    return this.#run(mainContext, options);
  }

  /** @type {(contextifiedObject: object, options?: object) => any} */
  runInContext(contextifiedObject, options) {
    return this.#run(contextOf(contextifiedObject), options);
  }

  /** @type {(contextObject?: object, options?: object) => any} */
  runInNewContext(contextObject = {}, options = {}) {
    return this.runInContext(createContext(contextObject, options, NEW_CONTEXT_OPTIONS), options);
  }

  createCachedData() {
    return this.#source.cachedData();
  }
}

module.exports = { Script, createContext };

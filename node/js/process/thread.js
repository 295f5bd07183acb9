// What differs between the main thread and a worker. A worker replaces these as it starts.

const native = require("node/native");

exports.thread = {
  id: 0,
  /** @type {string | null} */
  name: "",
  /** @type {any} */
  parentPort: null,
  /** @type {unknown} */
  workerData: null,
  /** @type {Map<unknown, unknown>} */
  environmentData: new Map(),
  /** @type {(code: number) => never} */
  exit: native.exit,
  writeOutput: native.writeOutput,
  /** @type {((thrown: unknown) => void) | undefined} Gets an uncaught error in place of standard error. */
  reportFatal: undefined,
};

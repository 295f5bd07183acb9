// What differs between the main thread and a worker. A worker replaces these as it starts.

const native = require("node/native");

exports.thread = {
  id: 0,
  /** @type {(code: number) => never} */
  exit: native.exit,
  /** @type {((thrown: unknown) => void) | undefined} Gets an uncaught error in place of standard error. */
  reportFatal: undefined,
};

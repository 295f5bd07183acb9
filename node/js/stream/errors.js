// The errors that streams raise, by Node's codes.

const { codedError } = require("node/errors");

/** @typedef {(error?: any) => void} Callback */

module.exports = {
  /** @param {string} method */
  alreadyFinished: (method) =>
    codedError(Error, "ERR_STREAM_ALREADY_FINISHED", `Cannot call ${method} after a stream was finished`),
  /** @param {string} method */
  destroyed: (method) =>
    codedError(Error, "ERR_STREAM_DESTROYED", `Cannot call ${method} after a stream was destroyed`),
  /** @param {string} method */
  notImplemented: (method) =>
    codedError(Error, "ERR_METHOD_NOT_IMPLEMENTED", `The ${method} method is not implemented`),
  /** @param {string} expected @param {string} name @param {any} value */
  invalidReturnValue(expected, name, value) {
    const got = value?.constructor?.name ? `instance of ${value.constructor.name}` : `type ${typeof value}`;
    const message = `Expected ${expected} to be returned from the "${name}" function but got ${got}.`;
    return codedError(TypeError, "ERR_INVALID_RETURN_VALUE", message);
  },
  cannotPipe: () => codedError(Error, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"),
  multipleCallback: () => codedError(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times"),
  nullValue: () => codedError(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream"),
  prematureClose: () => codedError(Error, "ERR_STREAM_PREMATURE_CLOSE", "Premature close"),
  pushAfterEnd: () => codedError(Error, "ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"),
  unableToPipe: () =>
    codedError(Error, "ERR_STREAM_UNABLE_TO_PIPE", "Cannot pipe to a closed or destroyed stream"),
  unshiftAfterEnd: () =>
    codedError(Error, "ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event"),
  writeAfterEnd: () => codedError(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end"),

  /**
   * One error that tells of both, for a failure during the clean-up after another.
   * @param {any} later
   * @param {any} earlier
   */
  combine(later, earlier) {
    if (!later || !earlier || later === earlier) return later || earlier;
    if (Array.isArray(earlier.errors)) {
      earlier.errors.push(later);
      return earlier;
    }
    return Object.assign(new AggregateError([earlier, later], earlier.message), { code: earlier.code });
  },
};

// Of Web Crypto's algorithms, only the digests. https://w3c.github.io/webcrypto/#subtlecrypto-interface

const { createWatchedObject, digest } = require("runtime/native");
const { Promise, TypeError, toUpperCase } = require("runtime/intrinsics");
const {
  bytesOf,
  defineInterface,
  domException,
  failedTo,
  illegalConstructor,
  isObject,
  requireArguments,
} = require("runtime/webidl");

class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }

  /**
   * As in Chromium, the work is done at once, and takes no task.
   * @type {(algorithm: unknown, data: unknown) => Promise<ArrayBuffer>}
   */
  digest(algorithm, data) {
    return new Promise((resolve) => {
      requireArguments(arguments.length, 2, "SubtleCrypto.digest");
      const context = failedTo("SubtleCrypto.digest");
      const bytes = bytesOf(data);
      if (!bytes)
        throw new TypeError(
          `${context}: The provided value is not of type '(ArrayBuffer or ArrayBufferView)'.`,
        );
      const name = isObject(algorithm) ? algorithm.name : `${algorithm}`;
      if (name === undefined) throw new TypeError(`${context}: Algorithm: name: Missing or not a string`);
      const hash = digest(toUpperCase(`${name}`), bytes);
      if (!hash) throw domException("NotSupportedError", `${context}: Algorithm: Unrecognized name`);
      resolve(hash.buffer);
    });
  }
}

module.exports = {
  SubtleCrypto: defineInterface(SubtleCrypto),
  subtle: createWatchedObject(SubtleCrypto.prototype),
};

// What both kinds of reader offer. https://streams.spec.whatwg.org/#generic-reader-mixin

const { defineMembers } = require("runtime/webidl");
const { Deferred } = require("runtime/streams/promises");

/**
 * @param {Function} constructor
 * @param {import("runtime/brand").Brand<import("runtime/streams/readable").Reader>} brand
 */
function includeGenericReader({ prototype }, brand) {
  defineMembers(prototype, {
    releaseLock() {
      brand.of(this).release();
    },
    get closed() {
      return brand.promise(this, (reader) => reader.closed.promise);
    },
    cancel(reason = undefined) {
      return brand.promise(this, (reader) => reader.lockedStream().cancel(reason));
    },
  });
}

/** The read request behind the promise of a `read()`. */
class PromisedRead extends Deferred {
  /** @param {unknown} value */
  chunk(value) {
    this.resolve({ done: false, value });
  }

  /** @param {unknown} [value] */
  close(value) {
    this.resolve({ done: true, value });
  }

  /** @param {unknown} error */
  error(error) {
    this.reject(error);
  }
}

module.exports = { PromisedRead, includeGenericReader };

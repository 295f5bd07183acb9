// What both kinds of reader offer. https://streams.spec.whatwg.org/#generic-reader-mixin

const { scope } = require("runtime/native");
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

/**
 * The order of the keys shows when a result is logged.
 * @type {(value: unknown, done: boolean) => object}
 */
const readResult = scope === "node" ? (value, done) => ({ value, done }) : (value, done) => ({ done, value });

/** The read request behind the promise of a `read()`. */
class PromisedRead extends Deferred {
  /** @param {unknown} value */
  chunk(value) {
    this.resolve(readResult(value, false));
  }

  /** @param {unknown} [value] */
  close(value) {
    this.resolve(readResult(value, true));
  }

  /** @param {unknown} error */
  error(error) {
    this.reject(error);
  }
}

module.exports = { PromisedRead, includeGenericReader };

// Ties the objects of an interface to the records that hold their internal slots, so that a page
// sees only the former and algorithms work only on the latter.

const { privateSymbol } = require("runtime/native");
const { Promise, create } = require("runtime/intrinsics");
const { illegalInvocation } = require("runtime/webidl");

/** @template Record */
class Brand {
  /** @type {any} */
  #key;

  /** @param {string} name */
  constructor(name) {
    this.#key = privateSymbol(name);
  }

  /** @type {(object: any, record: Record) => void} */
  attach(object, record) {
    object[this.#key] = record;
  }

  /**
   * Makes an object of the interface without running its constructor.
   * @type {<T extends object>(prototype: T, record: Record) => T}
   */
  wrap(prototype, record) {
    const object = create(prototype);
    object[this.#key] = record;
    return object;
  }

  /** @type {(value: any) => Record | undefined} */
  find(value) {
    return value?.[this.#key];
  }

  /**
   * The record of a method's receiver.
   * @type {(receiver: any) => Record}
   */
  of(receiver) {
    const record = receiver?.[this.#key];
    if (record === undefined) throw illegalInvocation();
    return record;
  }

  /**
   * Runs the steps of an operation that returns a promise, and so rejects where others throw.
   * @type {<T>(receiver: any, steps: (record: Record) => Promise<T>) => Promise<T>}
   */
  promise(receiver, steps) {
    try {
      return steps(this.of(receiver));
    } catch (error) {
      return new Promise((_, reject) => reject(error));
    }
  }
}

module.exports = { Brand };

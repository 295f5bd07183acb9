// `iterable<Key, Value>`, as URLSearchParams, Headers and FormData declare it.
// https://webidl.spec.whatwg.org/#idl-iterable

const { Symbol, apply, defineProperty, getPrototypeOf, setPrototypeOf } = require("runtime/intrinsics");
const { defineMembers, toCallback } = require("runtime/webidl");
const { PAIRS } = require("runtime/inspect/slots");

const iteratorPrototype = getPrototypeOf(getPrototypeOf([][Symbol.iterator]()));

/**
 * Adds `entries`, `keys`, `values`, `forEach` and the default iterator.
 * @param {Function} constructor
 * @param {(object: any) => ArrayLike<readonly [unknown, unknown]>} pairsOf Asked at every step, because
 *   iteration sees changes. It throws for an object of another interface.
 */
function definePairIterable({ name, prototype }, pairsOf) {
  class PairIterator {
    #object;
    #pick;
    #index = 0;

    /**
     * @param {object} object
     * @param {(pair: readonly [unknown, unknown]) => unknown} pick
     */
    constructor(object, pick) {
      pairsOf(object);
      this.#object = object;
      this.#pick = pick;
    }

    next() {
      const pairs = pairsOf(this.#object);
      if (this.#index >= pairs.length) return { value: undefined, done: true };
      return { value: this.#pick(pairs[this.#index++]), done: false };
    }
  }
  delete (/** @type {any} */ (PairIterator.prototype).constructor);
  setPrototypeOf(PairIterator.prototype, iteratorPrototype);
  defineProperty(PairIterator.prototype, "next", { enumerable: true });
  defineProperty(PairIterator.prototype, Symbol.toStringTag, {
    value: `${name} Iterator`,
    configurable: true,
  });

  defineMembers(prototype, {
    entries() {
      return new PairIterator(this, (pair) => [pair[0], pair[1]]);
    },
    keys() {
      return new PairIterator(this, (pair) => pair[0]);
    },
    values() {
      return new PairIterator(this, (pair) => pair[1]);
    },
    /** @param {unknown} callback */
    forEach(callback, thisValue = undefined) {
      const visit = toCallback(callback, `${name}.forEach`);
      for (let i = 0, pairs = pairsOf(this); i < pairs.length; i++, pairs = pairsOf(this)) {
        apply(visit, thisValue, [pairs[i][1], pairs[i][0], this]);
      }
    },
  });
  defineProperty(prototype, Symbol.iterator, {
    value: prototype.entries,
    writable: true,
    configurable: true,
  });
  prototype[PAIRS] = pairsOf;
}

module.exports = { definePairIterable };

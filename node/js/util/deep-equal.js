// https://nodejs.org/api/assert.html#comparison-details

const types = require("node/util/types");
const { classOf } = require("runtime/native");
const { isURL } = require("runtime/url/url");

/** @type {(value: unknown) => value is object} */
const isObject = (value) => typeof value === "object" && value !== null;
/** @param {unknown} value */
const tagOf = (value) => Object.prototype.toString.call(value);

/** @param {any} source */
function bytesOf(source) {
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

/**
 * Loose equality, under which NaN still equals itself.
 * @type {(left: unknown, right: unknown) => boolean}
 */
const looselyEqual = (left, right) => left == right || Object.is(left, right);

class Comparison {
  /** The pairs that are being compared. One that comes up again is a cycle, and equal so far. */
  #open = new Map();
  #strict;

  /** @param {boolean} strict */
  constructor(strict) {
    this.#strict = strict;
  }

  /** @type {(left: unknown, right: unknown) => boolean} */
  equal(left, right) {
    if (Object.is(left, right)) return true;
    if (!isObject(left) || !isObject(right)) {
      return !this.#strict && !isObject(left) && !isObject(right) && looselyEqual(left, right);
    }
    if (this.#strict && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
    if (tagOf(left) !== tagOf(right) || Array.isArray(left) !== Array.isArray(right)) return false;
    const partners = this.#open.get(left) ?? new Set();
    if (partners.has(right)) return true;
    this.#open.set(left, partners.add(right));
    const isEqual = this.#sameContents(left, right) && this.#sameProperties(left, right);
    partners.delete(right);
    return isEqual;
  }

  /**
   * What an object holds beside its enumerable properties.
   * @type {(left: any, right: any) => boolean}
   */
  #sameContents(left, right) {
    if (Array.isArray(left)) return left.length === right.length;
    if (left instanceof Error)
      return ["name", "message", "cause", "errors"].every((key) =>
        this.equal(Reflect.get(left, key), right[key]),
      );
    if (classOf(left) !== classOf(right)) return false;
    if (types.isDate(left) || types.isBoxedPrimitive(left)) return Object.is(left.valueOf(), right.valueOf());
    if (types.isRegExp(left)) return String(left) === String(right) && left.lastIndex === right.lastIndex;
    if (types.isMap(left) || types.isSet(left)) return this.#sameEntries(left, right);
    if (types.isAnyArrayBuffer(left) || types.isDataView(left))
      return this.#sameElements(bytesOf(left), bytesOf(right));
    if (types.isTypedArray(left)) return this.#sameElements(left, right);
    if (isURL(left)) return String(left) === String(right);
    return !types.isWeakMap(left) && !types.isWeakSet(left) && !types.isPromise(left);
  }

  /** @type {(left: Uint8Array, right: Uint8Array) => boolean} */
  #sameElements(left, right) {
    return left.length === right.length && left.every((element, index) => this.equal(element, right[index]));
  }

  /** @type {(left: any, right: any) => boolean} */
  #sameEntries(left, right) {
    if (left.size !== right.size) return false;
    /** @param {unknown} key */
    const isShared = (key) =>
      left.has(key) && right.has(key) && this.equal(left.get?.(key), right.get?.(key));
    // The rest have to be paired off by trying, since their keys are equal without being the same.
    const [unpaired, candidates] = [left, right].map((side) =>
      [...side.entries()].filter(([key]) => !isShared(key)),
    );
    return unpaired.every((entry) => {
      const index = candidates.findIndex((candidate) => this.equal(entry, candidate));
      return index >= 0 && candidates.splice(index, 1);
    });
  }

  /** @type {(left: any, right: any) => boolean} */
  #sameProperties(left, right) {
    /** @type {(object: object, key: PropertyKey) => boolean} */
    const isListed = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
    /** @param {object} object */
    const keysOf = (object) =>
      this.#strict ? Reflect.ownKeys(object).filter((key) => isListed(object, key)) : Object.keys(object);
    const keys = keysOf(left);
    return (
      keys.length === keysOf(right).length &&
      keys.every((key) => isListed(right, key) && this.equal(left[key], right[key]))
    );
  }
}

/** @type {(left: unknown, right: unknown) => boolean} */
const isDeepEqual = (left, right) => new Comparison(false).equal(left, right);
/** @type {(left: unknown, right: unknown) => boolean} */
const isDeepStrictEqual = (left, right) => new Comparison(true).equal(left, right);

module.exports = { isDeepEqual, isDeepStrictEqual, looselyEqual };

// https://w3c.github.io/IndexedDB/#keyrange

const { Brand } = require("runtime/brand");
const { defineInterface, illegalConstructor, requireArguments } = require("runtime/webidl");
const { refusal } = require("runtime/indexeddb/client");
const { AFTER_ALL_KEYS, hasTypeOfKey, toKey, valueOfKey } = require("runtime/indexeddb/keys");

/** @import { Key } from "runtime/indexeddb/keys" */

/**
 * @typedef {{ lower?: Key, upper?: Key, lowerOpen: boolean, upperOpen: boolean }} Bounds
 *
 * A record's position is its key, and in an index that follows the index's key.
 * @typedef {{ from: string, to: string }} Span The positions from `from` on, up to but without `to`.
 */

/** @type {Brand<Bounds>} */
const brand = new Brand("IDBKeyRange");

/** @type {Span} */
const EVERYTHING = { from: "", to: AFTER_ALL_KEYS };

/** @type {(key: Key) => Span} */
const spanOfKey = (key) => ({ from: key, to: key + AFTER_ALL_KEYS });

/** @type {(bounds: Bounds) => Span} */
const spanOfBounds = ({ lower, upper, lowerOpen, upperOpen }) => ({
  from: lower === undefined ? "" : lower + (lowerOpen ? AFTER_ALL_KEYS : ""),
  to: upper === undefined ? AFTER_ALL_KEYS : upper + (upperOpen ? "" : AFTER_ALL_KEYS),
});

/**
 * https://w3c.github.io/IndexedDB/#convert-a-value-to-a-key-range
 * @type {(query: unknown, where: string, isRequired?: boolean) => Span}
 */
function toSpan(query, where, isRequired = false) {
  if (query === undefined || query === null) {
    if (isRequired) throw refusal("DataError", where, "No key or key range specified.");
    return EVERYTHING;
  }
  const bounds = brand.find(query);
  return bounds ? spanOfBounds(bounds) : spanOfKey(toKey(query, where));
}

/**
 * https://w3c.github.io/IndexedDB/#potentially-valid-key-range
 * @param {unknown} value
 */
const couldBeKeyRange = (value) => brand.find(value) !== undefined || hasTypeOfKey(value);

/** @type {(lower: Key | undefined, upper: Key | undefined, lowerOpen: unknown, upperOpen: unknown) => IDBKeyRange} */
const createRange = (lower, upper, lowerOpen, upperOpen) =>
  brand.wrap(IDBKeyRange.prototype, { lower, upper, lowerOpen: !!lowerOpen, upperOpen: !!upperOpen });

class IDBKeyRange {
  constructor() {
    throw illegalConstructor();
  }

  /** @param {unknown} value */
  static only(value) {
    requireArguments(arguments.length, 1, "IDBKeyRange.only");
    const key = toKey(value, "IDBKeyRange.only");
    return createRange(key, key, false, false);
  }

  /** @param {unknown} lower */
  static lowerBound(lower, open = false) {
    requireArguments(arguments.length, 1, "IDBKeyRange.lowerBound");
    return createRange(toKey(lower, "IDBKeyRange.lowerBound"), undefined, open, true);
  }

  /** @param {unknown} upper */
  static upperBound(upper, open = false) {
    requireArguments(arguments.length, 1, "IDBKeyRange.upperBound");
    return createRange(undefined, toKey(upper, "IDBKeyRange.upperBound"), true, open);
  }

  /**
   * @param {unknown} lower
   * @param {unknown} upper
   */
  static bound(lower, upper, lowerOpen = false, upperOpen = false) {
    const where = "IDBKeyRange.bound";
    requireArguments(arguments.length, 2, where);
    const lowerKey = toKey(lower, where);
    const upperKey = toKey(upper, where);
    if (lowerKey > upperKey)
      throw refusal("DataError", where, "The lower key is greater than the upper key.");
    if (lowerKey === upperKey && (lowerOpen || upperOpen))
      throw refusal(
        "DataError",
        where,
        "The lower key and upper key are equal and one of the bounds is open.",
      );
    return createRange(lowerKey, upperKey, lowerOpen, upperOpen);
  }

  get lower() {
    const { lower } = brand.of(this);
    return lower && valueOfKey(lower);
  }

  get upper() {
    const { upper } = brand.of(this);
    return upper && valueOfKey(upper);
  }

  get lowerOpen() {
    return brand.of(this).lowerOpen;
  }

  get upperOpen() {
    return brand.of(this).upperOpen;
  }

  /** @param {unknown} value */
  includes(value) {
    const { from, to } = spanOfBounds(brand.of(this));
    requireArguments(arguments.length, 1, "IDBKeyRange.includes");
    const key = toKey(value, "IDBKeyRange.includes");
    return key >= from && key < to;
  }
}

module.exports = {
  EVERYTHING,
  IDBKeyRange: defineInterface(IDBKeyRange),
  couldBeKeyRange,
  spanOfKey,
  toSpan,
};

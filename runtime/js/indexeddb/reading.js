// The methods that read from a store or an index.
// https://w3c.github.io/IndexedDB/#object-store-retrieval-operation

const { deserializeStored } = require("runtime/native");
const { map, slice } = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const {
  defineInterface,
  defineMembers,
  illegalConstructor,
  isObject,
  requireArguments,
  toDictionary,
  toEnum,
  toIntegerInRange,
} = require("runtime/webidl");
const { errorOf } = require("runtime/services");
const { valueOfKey } = require("runtime/indexeddb/keys");
const { couldBeKeyRange, toSpan } = require("runtime/indexeddb/key-range");
const { rangeIn, request, requireReadable } = require("runtime/indexeddb/source");

/** @import { Key } from "runtime/indexeddb/keys" */
/** @import { Span } from "runtime/indexeddb/key-range" */
/** @import { Source } from "runtime/indexeddb/source" */

/**
 * @typedef {"next" | "nextunique" | "prev" | "prevunique"} Direction
 * @typedef {{ span: Span, direction?: Direction, skip?: number, limit: number, withValues: boolean }} Query
 * @typedef {[position: string, primaryKey: Key]} Found
 */

const MAX_COUNT = 2 ** 32 - 1;

/** @type {Brand<{ key: unknown, primaryKey: unknown, value: unknown }>} */
const recordBrand = new Brand("IDBRecord");

class IDBRecord {
  constructor() {
    throw illegalConstructor();
  }

  get key() {
    return recordBrand.of(this).key;
  }

  get primaryKey() {
    return recordBrand.of(this).primaryKey;
  }

  get value() {
    return recordBrand.of(this).value;
  }
}

/** @type {(value: unknown, where: string) => Direction} */
const toDirection = (value, where) => toEnum(value, ["next", "nextunique", "prev", "prevunique"], where);
/** @param {Direction} direction */
const isBackwards = (direction) => direction === "prev" || direction === "prevunique";
/** @param {Direction} direction */
const isUnique = (direction) => direction === "nextunique" || direction === "prevunique";

/**
 * The index's key, or in a store the record's own.
 * @type {(found: Found) => Key}
 */
const keyAt = ({ 0: position, 1: primaryKey }) => slice(position, 0, -primaryKey.length) || primaryKey;

/** @type {(source: Source, query: Query) => object} */
function readOperation(source, { span, direction = "next", skip = 0, limit, withValues }) {
  const walk = { is_backwards: isBackwards(direction), is_distinct: isUnique(direction), skip, limit };
  return { Read: { range: rangeIn(source, span), walk, with_values: withValues } };
}

/** @type {Record<"value" | "key" | "record", (found: Found, bytes: Uint8Array) => unknown>} */
const RESULTS = {
  value: (_, bytes) => deserializeStored(bytes),
  key: (found) => valueOfKey(found[1]),
  record: (found, bytes) =>
    recordBrand.wrap(IDBRecord.prototype, {
      key: valueOfKey(keyAt(found)),
      primaryKey: valueOfKey(found[1]),
      value: deserializeStored(bytes),
    }),
};

/**
 * Gives the interface its methods for reading.
 * @param {Function} constructor
 * @param {(receiver: unknown) => Source} sourceOf
 */
function defineReadingMethods(constructor, sourceOf) {
  const owner = constructor.name;

  /** @type {(source: Source, method: string, wanted: "value" | "key", query: unknown, count: number) => object} */
  function getOne(source, method, wanted, query, count) {
    const where = `${owner}.${method}`;
    requireArguments(count, 1, where);
    requireReadable(source, where);
    const span = toSpan(query, where, true);
    return request(source, method, {
      store: source.store,
      prepare: () => [readOperation(source, { span, limit: 1, withValues: wanted === "value" })],
      finish: ({ found }, values) => (found.length > 0 ? RESULTS[wanted](found[0], values[0]) : undefined),
    });
  }

  /** @type {(source: Source, method: string, wanted: keyof RESULTS, first: unknown, second?: unknown) => object} */
  function getMany(source, method, wanted, first, second) {
    const where = `${owner}.${method}`;
    const toLimit = (/** @type {unknown} */ count = 0) =>
      toIntegerInRange(count, 0, MAX_COUNT, where) || MAX_COUNT;
    let limit = toLimit(second);
    requireReadable(source, where);
    const hasOptions = wanted === "record" || (isObject(first) && !couldBeKeyRange(first));
    const {
      count,
      direction = "next",
      query,
    } = hasOptions ? toDictionary(first, where) : { query: first, count: limit };
    limit = toLimit(count);
    const withValues = wanted !== "key";
    const checked = {
      direction: toDirection(direction, where),
      span: toSpan(query, where),
      limit,
      withValues,
    };
    return request(source, method, {
      store: source.store,
      prepare: () => [readOperation(source, checked)],
      finish({ found, is_cut }, values) {
        if (is_cut) throw errorOf("TooLarge");
        return map(/** @type {Found[]} */ (found), (each, i) => RESULTS[wanted](each, values[i]));
      },
    });
  }

  /** @type {(source: Source, method: string, query: unknown, direction: unknown) => object} */
  function open(source, method, query, direction) {
    const where = `${owner}.${method}`;
    const checked = toDirection(direction, where);
    requireReadable(source, where);
    return require("runtime/indexeddb/cursor").openCursor(source, method, toSpan(query, where), checked);
  }

  defineMembers(constructor.prototype, {
    /** @param {unknown} query */
    get(query) {
      return getOne(sourceOf(this), "get", "value", query, arguments.length);
    },

    /** @param {unknown} query */
    getKey(query) {
      return getOne(sourceOf(this), "getKey", "key", query, arguments.length);
    },

    getAll(queryOrOptions = undefined, count = undefined) {
      return getMany(sourceOf(this), "getAll", "value", queryOrOptions, count);
    },

    getAllKeys(queryOrOptions = undefined, count = undefined) {
      return getMany(sourceOf(this), "getAllKeys", "key", queryOrOptions, count);
    },

    getAllRecords(options = undefined) {
      return getMany(sourceOf(this), "getAllRecords", "record", options);
    },

    count(query = undefined) {
      const source = sourceOf(this);
      requireReadable(source, `${owner}.count`);
      const operation = { Count: rangeIn(source, toSpan(query, `${owner}.count`)) };
      return request(source, "count", {
        store: source.store,
        prepare: () => [operation],
        finish: (count) => count,
      });
    },

    openCursor(query = undefined, direction = "next") {
      return open(sourceOf(this), "openCursor", query, direction);
    },

    openKeyCursor(query = undefined, direction = "next") {
      return open(sourceOf(this), "openKeyCursor", query, direction);
    },
  });
}

module.exports = {
  IDBRecord: defineInterface(IDBRecord),
  MAX_COUNT,
  defineReadingMethods,
  isBackwards,
  isUnique,
  keyAt,
  readOperation,
};

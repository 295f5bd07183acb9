// https://w3c.github.io/IndexedDB/#object-store-storage-operation

const { deserializeStored, serializeForStorage } = require("runtime/native");
const { Math, map } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { AFTER_ALL_KEYS, keyOf, numberOfKey, valueOfKey } = require("runtime/indexeddb/keys");
const { extractIndexKeys, injectKey } = require("runtime/indexeddb/key-path");
const { readOperation } = require("runtime/indexeddb/reading");
const { valuesOf } = require("runtime/indexeddb/schema");

/** @import { Key } from "runtime/indexeddb/keys" */
/** @import { Span } from "runtime/indexeddb/key-range" */
/** @import { Work } from "runtime/indexeddb/lifetime" */
/** @import { IndexSchema } from "runtime/indexeddb/schema" */
/** @import { Source } from "runtime/indexeddb/source" */

/** @typedef {{ bytes: Uint8Array, value: unknown }} Clone `value` is there only if a key path needs it. */

const LAST_GENERATED_KEY = 2 ** 53;
/** How many records a new index takes in at a time. */
const RECORDS_PER_STEP = 1000;

/**
 * https://w3c.github.io/IndexedDB/#clone-value
 * @type {(source: Source, value: unknown, where: string) => Clone}
 */
function cloneForStore({ transaction, store }, value, where) {
  let bytes;
  // The value's getters must not make requests.
  transaction.state = "inactive";
  try {
    bytes = serializeForStorage(value);
  } finally {
    if (transaction.state === "inactive") transaction.state = "active";
  }
  transaction.requireActive(where);
  const hasKeyPath = store.keyPath !== null || valuesOf(store.indexes).length > 0;
  return { bytes, value: hasKeyPath ? deserializeStored(bytes) : undefined };
}

/**
 * With no key, the store's generator gives one. A readwrite transaction has its stores alone, so it can count here.
 * @type {(source: Source, clone: Clone, key: Key | null, mayOverwrite: boolean) => Work}
 */
function putting({ transaction, store }, { bytes, value }, key, mayOverwrite) {
  const indexes = valuesOf(store.indexes);
  let generated = 0;
  return {
    store,
    awaitsEarlier: key === null,
    prepare() {
      const last = transaction.generated[store.id] ?? 0;
      if (key === null) {
        // Nothing is stored, but the error must come in its turn.
        if (last >= LAST_GENERATED_KEY) return [{ Count: { index: null, from: "", to: "" } }];
        key = /** @type {Key} */ (keyOf(last + 1));
        if (typeof store.keyPath === "string") {
          injectKey(value, store.keyPath, last + 1);
          bytes = serializeForStorage(value);
        }
      }
      if (store.autoIncrement)
        generated = Math.min(Math.max(Math.floor(numberOfKey(key) ?? 0), 0), LAST_GENERATED_KEY);
      const index_keys = map(indexes, (index) => [index.id, extractIndexKeys(value, index)]);
      return [{ Put: { key, index_keys, may_overwrite: mayOverwrite, generated } }, bytes];
    },
    finish() {
      if (key === null) throw domException("ConstraintError", "Maximum key generator value reached.");
      transaction.generated[store.id] = Math.max(transaction.generated[store.id] ?? 0, generated);
      return valueOfKey(key);
    },
  };
}

/** @type {(source: Source, span: Span) => Work} */
const deleting = ({ store }, { from, to }) => ({
  store,
  prepare: () => [{ Delete: { index: null, from, to } }],
});

/**
 * Reads the store's records, and tells the browser process their keys in a new index. Later requests wait for that.
 * @type {(source: Source, index: IndexSchema) => void}
 */
function buildIndex(source, index) {
  const { transaction, store } = source;
  /** @type {import("runtime/native").Label} */
  const label = ["index-build", `${store.name}.${index.name}`];

  /** @type {(from: string) => Work} */
  const reading = (from) => ({
    store,
    holdsLater: true,
    prepare: () => [
      readOperation(source, {
        span: { from, to: AFTER_ALL_KEYS },
        limit: RECORDS_PER_STEP,
        withValues: true,
      }),
    ],
    finish({ found, is_cut }, values) {
      if (found.length === 0) return;
      const records = map(values, (bytes, i) => [
        found[i][1],
        extractIndexKeys(deserializeStored(bytes), index),
      ]);
      const hasMore = is_cut || found.length === RECORDS_PER_STEP;
      transaction.executeNext(label, {
        store,
        holdsLater: true,
        prepare: () => [{ FillIndex: { index: index.id, records } }],
        finish() {
          if (hasMore) transaction.executeNext(label, reading(found[found.length - 1][1] + AFTER_ALL_KEYS));
        },
      });
    },
  });
  transaction.executeUnseen(label, reading(""));
}

module.exports = { buildIndex, cloneForStore, deleting, putting };

// https://w3c.github.io/IndexedDB/#object-store-interface

const { create } = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const { defineInterface, illegalConstructor, requireArguments, toDictionary } = require("runtime/webidl");
const { refusal } = require("runtime/indexeddb/client");
const { createIndexHandle } = require("runtime/indexeddb/store-index");
const { toKey } = require("runtime/indexeddb/keys");
const {
  canInjectKey,
  copyKeyPath,
  extractKey,
  isValidKeyPath,
  toKeyPath,
} = require("runtime/indexeddb/key-path");
const { EVERYTHING, toSpan } = require("runtime/indexeddb/key-range");
const { defineReadingMethods } = require("runtime/indexeddb/reading");
const { rename, sortedNames } = require("runtime/indexeddb/schema");
const {
  request,
  requireExisting,
  requireReadable,
  requireUpgrade,
  requireWritable,
} = require("runtime/indexeddb/source");
const { buildIndex, cloneForStore, deleting, putting } = require("runtime/indexeddb/writing");

/** @import { KeyPath } from "runtime/indexeddb/key-path" */
/** @import { IndexSchema, StoreSchema } from "runtime/indexeddb/schema" */
/** @import { Source } from "runtime/indexeddb/source" */
/** @import { TransactionRecord } from "runtime/indexeddb/transaction" */

/** @typedef {Source & { keyPath: KeyPath | null, indexHandles: Record<number, object> }} StoreHandle */

/** @type {Brand<StoreHandle>} */
const brand = new Brand("IDBObjectStore");

/** @type {(handle: StoreHandle, index: IndexSchema) => object} */
const indexHandle = (handle, index) => (handle.indexHandles[index.id] ??= createIndexHandle(handle, index));

/** @type {(handle: StoreHandle, where: string) => void} */
function requireChangeable(handle, where) {
  requireUpgrade(handle.transaction, where);
  requireReadable(handle, where);
}

/**
 * https://w3c.github.io/IndexedDB/#add-or-put
 * @type {(handle: StoreHandle, method: "add" | "put", value: unknown, givenKey: unknown, count: number) => object}
 */
function addOrPut(handle, method, value, givenKey, count) {
  const where = `IDBObjectStore.${method}`;
  const { keyPath, autoIncrement } = handle.store;
  /** @param {string} why */
  const dataError = (why) => refusal("DataError", where, why);
  requireArguments(count, 1, where);
  requireWritable(handle, where);
  if (keyPath !== null && givenKey !== undefined)
    throw dataError("The object store uses in-line keys and the key parameter was provided.");
  if (keyPath === null && !autoIncrement && givenKey === undefined) {
    throw dataError(
      "The object store uses out-of-line keys and has no key generator and the key parameter was not provided.",
    );
  }
  const outOfLineKey = givenKey === undefined ? null : toKey(givenKey, where);
  const clone = cloneForStore(handle, value, where);
  const key = keyPath === null ? outOfLineKey : extractKey(clone.value, keyPath);
  if (key === undefined)
    throw dataError("Evaluating the object store's key path yielded a value that is not a valid key.");
  if (key === null && keyPath !== null) {
    if (!autoIncrement) throw dataError("Evaluating the object store's key path did not yield a value.");
    if (!canInjectKey(clone.value, `${keyPath}`))
      throw dataError("A generated key could not be inserted into the value.");
  }
  return request(handle, method, putting(handle, clone, key, method === "put"));
}

class IDBObjectStore {
  constructor() {
    throw illegalConstructor();
  }

  get name() {
    return brand.of(this).store.name;
  }

  set name(value) {
    const where = "IDBObjectStore.name";
    const handle = brand.of(this);
    const name = `${value}`;
    requireChangeable(handle, where);
    const { stores } = handle.transaction.connection.schema;
    if (name === handle.store.name) return;
    if (stores[name])
      throw refusal("ConstraintError", where, "An object store with the specified name already exists.");
    rename(stores, handle.store, name);
  }

  get keyPath() {
    return brand.of(this).keyPath;
  }

  get indexNames() {
    return sortedNames(brand.of(this).store.indexes);
  }

  get transaction() {
    return brand.of(this).transaction.object;
  }

  get autoIncrement() {
    return brand.of(this).store.autoIncrement;
  }

  /** @param {unknown} value */
  put(value, key = undefined) {
    return addOrPut(brand.of(this), "put", value, key, arguments.length);
  }

  /** @param {unknown} value */
  add(value, key = undefined) {
    return addOrPut(brand.of(this), "add", value, key, arguments.length);
  }

  /** @param {unknown} query */
  delete(query) {
    const where = "IDBObjectStore.delete";
    const handle = brand.of(this);
    requireArguments(arguments.length, 1, where);
    requireWritable(handle, where);
    return request(handle, "delete", deleting(handle, toSpan(query, where, true)));
  }

  clear() {
    const handle = brand.of(this);
    requireWritable(handle, "IDBObjectStore.clear");
    return request(handle, "clear", deleting(handle, EVERYTHING));
  }

  /** @param {string} name */
  index(name) {
    const where = "IDBObjectStore.index";
    const handle = brand.of(this);
    requireArguments(arguments.length, 1, where);
    const index = handle.store.indexes[`${name}`];
    requireExisting(handle, where);
    if (handle.transaction.state === "finished")
      throw refusal("InvalidStateError", where, "The transaction has finished.");
    if (!index) throw refusal("NotFoundError", where, "The specified index was not found.");
    return indexHandle(handle, index);
  }

  /**
   * @param {string} indexName
   * @param {unknown} path
   */
  createIndex(indexName, path, options = undefined) {
    const where = "IDBObjectStore.createIndex";
    const handle = brand.of(this);
    requireArguments(arguments.length, 2, where);
    const name = `${indexName}`;
    const keyPath = toKeyPath(path, where);
    const { multiEntry, unique } = toDictionary(options, where);
    requireChangeable(handle, where);
    const { store, transaction } = handle;
    if (store.indexes[name])
      throw refusal("ConstraintError", where, "An index with the specified name already exists.");
    if (!isValidKeyPath(keyPath))
      throw refusal("SyntaxError", where, "The keyPath argument contains an invalid key path.");
    if (multiEntry && typeof keyPath !== "string")
      throw refusal(
        "InvalidAccessError",
        where,
        "The keyPath argument was an array and the multiEntry option is true.",
      );

    const id = ++transaction.connection.schema.lastId;
    const index = { id, name, keyPath, unique: !!unique, multiEntry: !!multiEntry, isDeleted: false };
    store.indexes[name] = index;
    transaction.change(store, { CreateIndex: { index: id, is_unique: index.unique } });
    if (!transaction.isKnownEmpty[store.id]) buildIndex(handle, index);
    return indexHandle(handle, index);
  }

  /** @param {string} indexName */
  deleteIndex(indexName) {
    const where = "IDBObjectStore.deleteIndex";
    const handle = brand.of(this);
    requireArguments(arguments.length, 1, where);
    const { store, transaction } = handle;
    const index = store.indexes[`${indexName}`];
    requireChangeable(handle, where);
    if (!index) throw refusal("NotFoundError", where, "The specified index was not found.");
    delete store.indexes[index.name];
    index.isDeleted = true;
    transaction.change(store, { DeleteIndex: { index: index.id } });
  }
}
defineInterface(IDBObjectStore);
defineReadingMethods(IDBObjectStore, (receiver) => brand.of(receiver));

/**
 * A transaction has one handle for each store.
 * @type {(transaction: TransactionRecord, store: StoreSchema) => IDBObjectStore}
 */
function storeHandle(transaction, store) {
  if (!transaction.handles[store.id]) {
    const object = (transaction.handles[store.id] = create(IDBObjectStore.prototype));
    const keyPath = copyKeyPath(store.keyPath);
    brand.attach(object, { object, transaction, store, index: null, keyPath, indexHandles: create(null) });
  }
  return transaction.handles[store.id];
}

module.exports = { IDBObjectStore, storeHandle };

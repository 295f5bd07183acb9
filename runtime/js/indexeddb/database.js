// https://w3c.github.io/IndexedDB/#database-interface

const { TypeError, create } = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const {
  INTERNAL,
  defineInterface,
  failedTo,
  requireArguments,
  requireInternal,
  toDictionary,
  toEnum,
} = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { callDatabase, client, refusal } = require("runtime/indexeddb/client");
const { isValidKeyPath, toKeyPath } = require("runtime/indexeddb/key-path");
const { storeHandle } = require("runtime/indexeddb/object-store");
const { markDeleted, readSchema, sortedNames } = require("runtime/indexeddb/schema");
const { requireUpgrade } = require("runtime/indexeddb/source");
const { createTransaction } = require("runtime/indexeddb/transaction");

/**
 * @typedef {object} Connection
 * @property {IDBDatabase} object
 * @property {number} id The subject of the request that opened it.
 * @property {string} name
 * @property {number} version
 * @property {import("runtime/indexeddb/schema").Schema} schema
 * @property {import("runtime/indexeddb/transaction").TransactionRecord | null} upgrade
 * @property {boolean} isOpening Its request has yet to succeed or fail.
 * @property {boolean} isClosed Its transactions may still be running.
 */

/** @type {Brand<Connection>} */
const brand = new Brand("IDBDatabase");

class IDBDatabase extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  get name() {
    return brand.of(this).name;
  }

  get version() {
    return brand.of(this).version;
  }

  get objectStoreNames() {
    return sortedNames(brand.of(this).schema.stores);
  }

  /** @param {unknown} storeNames */
  transaction(storeNames, mode = "readonly", options = undefined) {
    const where = "IDBDatabase.transaction";
    const connection = brand.of(this);
    requireArguments(arguments.length, 1, where);
    // A key path has the same type: one string, or a list.
    const given = toKeyPath(storeNames, where);
    const names = typeof given === "string" ? [given] : given;
    const checkedMode = toEnum(mode, ["readonly", "readwrite", "versionchange"], where);
    const { durability = "default" } = toDictionary(options, where);
    const checkedDurability = toEnum(durability, ["default", "strict", "relaxed"], where);
    if (connection.upgrade)
      throw refusal("InvalidStateError", where, "A version change transaction is running.");
    if (connection.isClosed) throw refusal("InvalidStateError", where, "The database connection is closing.");
    const scope = create(null);
    for (let i = 0; i < names.length; i++) {
      scope[names[i]] = connection.schema.stores[names[i]];
      if (!scope[names[i]])
        throw refusal("NotFoundError", where, "One of the specified object stores was not found.");
    }
    if (names.length === 0) throw refusal("InvalidAccessError", where, "The storeNames parameter was empty.");
    if (checkedMode === "versionchange")
      throw new TypeError(
        `${failedTo(where)}: The mode provided ('${mode}') is not one of 'readonly' or 'readwrite'.`,
      );
    const transaction = createTransaction(connection, checkedMode, scope, checkedDurability);
    transaction.begin();
    return transaction.object;
  }

  close() {
    const connection = brand.of(this);
    if (connection.isClosed) return;
    connection.isClosed = true;
    if (!connection.isOpening) client.forget(connection.id);
    callDatabase(connection.name, connection.id, "Close");
  }

  /** @param {string} storeName */
  createObjectStore(storeName, options = undefined) {
    const where = "IDBDatabase.createObjectStore";
    const { schema, upgrade } = brand.of(this);
    requireArguments(arguments.length, 1, where);
    const name = `${storeName}`;
    const { autoIncrement, keyPath: path = null } = toDictionary(options, where);
    const keyPath = path === null ? null : toKeyPath(path, where);
    const transaction = requireUpgrade(upgrade, where);
    transaction.requireActive(where);
    if (keyPath !== null && !isValidKeyPath(keyPath))
      throw refusal("SyntaxError", where, "The keyPath option is not a valid key path.");
    if (schema.stores[name])
      throw refusal("ConstraintError", where, "An object store with the specified name already exists.");
    if (autoIncrement && keyPath !== null && (keyPath === "" || typeof keyPath !== "string"))
      throw refusal(
        "InvalidAccessError",
        where,
        "The autoIncrement option was set but the keyPath option was empty or an array.",
      );

    const id = ++schema.lastId;
    const store = {
      id,
      name,
      keyPath,
      autoIncrement: !!autoIncrement,
      indexes: create(null),
      isDeleted: false,
    };
    schema.stores[name] = store;
    transaction.isKnownEmpty[id] = true;
    transaction.change(store, "CreateStore");
    return storeHandle(transaction, store);
  }

  /** @param {string} storeName */
  deleteObjectStore(storeName) {
    const where = "IDBDatabase.deleteObjectStore";
    const { schema, upgrade } = brand.of(this);
    requireArguments(arguments.length, 1, where);
    const store = schema.stores[`${storeName}`];
    const transaction = requireUpgrade(upgrade, where);
    transaction.requireActive(where);
    if (!store) throw refusal("NotFoundError", where, "The specified object store was not found.");
    delete schema.stores[store.name];
    markDeleted(store);
    transaction.change(store, "DeleteStore");
  }
}
defineInterface(IDBDatabase);
defineEventHandlers(IDBDatabase.prototype, ["abort", "close", "error", "versionchange"]);

/** @type {(id: number, name: string, version: number, schema: string) => Connection} */
function createConnection(id, name, version, schema) {
  const object = new IDBDatabase(INTERNAL);
  const connection = {
    object,
    id,
    name,
    version,
    schema: readSchema(schema),
    upgrade: null,
    isOpening: true,
    isClosed: false,
  };
  brand.attach(object, connection);
  return connection;
}

module.exports = { IDBDatabase, createConnection };

// https://w3c.github.io/IndexedDB/#transaction

const { Brand } = require("runtime/brand");
const { INTERNAL, defineInterface, requireArguments, requireInternal } = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { GET_PARENT } = require("runtime/events/slots");
const { refusal } = require("runtime/indexeddb/client");
const { Transaction } = require("runtime/indexeddb/lifetime");
const { storeHandle } = require("runtime/indexeddb/object-store");
const { sortedNames } = require("runtime/indexeddb/schema");

/** @import { Connection } from "runtime/indexeddb/database" */
/** @typedef {InstanceType<typeof Transaction>} TransactionRecord */

/** @type {Brand<TransactionRecord>} */
const brand = new Brand("IDBTransaction");

/** @param {TransactionRecord} transaction */
const storesOf = ({ scope, connection }) => scope ?? connection.schema.stores;

class IDBTransaction extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  get objectStoreNames() {
    return sortedNames(storesOf(brand.of(this)));
  }

  get mode() {
    return brand.of(this).mode;
  }

  get durability() {
    return brand.of(this).durability;
  }

  get db() {
    return brand.of(this).connection.object;
  }

  get error() {
    return brand.of(this).error;
  }

  /** @param {string} name */
  objectStore(name) {
    const where = "IDBTransaction.objectStore";
    const transaction = brand.of(this);
    requireArguments(arguments.length, 1, where);
    const store = storesOf(transaction)[`${name}`];
    if (transaction.state === "finished")
      throw refusal("InvalidStateError", where, "The transaction has finished.");
    if (!store) throw refusal("NotFoundError", where, "The specified object store was not found.");
    return storeHandle(transaction, store);
  }

  commit() {
    const transaction = brand.of(this);
    if (transaction.state !== "active")
      throw refusal("InvalidStateError", "IDBTransaction.commit", "The transaction is not active.");
    transaction.commit();
  }

  abort() {
    const transaction = brand.of(this);
    if (transaction.state === "committing" || transaction.state === "finished")
      throw refusal("InvalidStateError", "IDBTransaction.abort", "The transaction has finished.");
    transaction.abort(null);
  }

  [GET_PARENT]() {
    return brand.of(this).connection.object;
  }
}
defineInterface(IDBTransaction);
defineEventHandlers(IDBTransaction.prototype, ["abort", "complete", "error"]);

/**
 * @param {Connection} connection
 * @param {TransactionRecord["mode"]} mode
 * @param {TransactionRecord["scope"]} scope
 */
function createTransaction(connection, mode, scope, durability = "default") {
  const transaction = new Transaction(new IDBTransaction(INTERNAL), connection, mode, scope, durability);
  brand.attach(transaction.object, transaction);
  return transaction;
}

module.exports = { IDBTransaction, createTransaction };

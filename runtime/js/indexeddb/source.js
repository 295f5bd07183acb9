// What the handles of a store and of an index have in common: each is a source of requests.

const { createRequest } = require("runtime/indexeddb/request");
const { refusal } = require("runtime/indexeddb/client");

/** @import { Span } from "runtime/indexeddb/key-range" */
/** @import { IndexSchema, StoreSchema } from "runtime/indexeddb/schema" */
/** @import { TransactionRecord } from "runtime/indexeddb/transaction" */

/**
 * @typedef {object} Source
 * @property {object} object The IDBObjectStore or IDBIndex.
 * @property {TransactionRecord} transaction
 * @property {StoreSchema} store
 * @property {IndexSchema | null} index
 */

/** @type {(source: Source, where: string) => void} */
function requireExisting({ store, index }, where) {
  if (!store.isDeleted && !index?.isDeleted) return;
  const what = index ? "The index or its object store" : "The object store";
  throw refusal("InvalidStateError", where, `${what} has been deleted.`);
}

/** @type {(source: Source, where: string) => void} */
function requireReadable(source, where) {
  requireExisting(source, where);
  source.transaction.requireActive(where);
}

/** @type {(transaction: TransactionRecord, where: string) => void} */
function requireWriting(transaction, where) {
  transaction.requireActive(where);
  if (transaction.mode === "readonly") throw refusal("ReadOnlyError", where, "The transaction is read-only.");
}

/** @type {(source: Source, where: string) => void} */
function requireWritable(source, where) {
  requireExisting(source, where);
  requireWriting(source.transaction, where);
}

/** @type {(transaction: TransactionRecord | null, where: string) => TransactionRecord} */
function requireUpgrade(transaction, where) {
  if (transaction?.mode === "versionchange") return transaction;
  throw refusal("InvalidStateError", where, "The database is not running a version change transaction.");
}

/** @type {(source: Source, span: Span) => object} */
const rangeIn = ({ index }, { from, to }) => ({ index: index ? index.id : null, from, to });

/**
 * @param {Source} source
 * @param {string} method
 * @param {import("runtime/indexeddb/lifetime").Work} work
 * @param {object} asker What `request.source` says.
 */
const request = ({ transaction, object }, method, work, asker = object) =>
  transaction.execute(createRequest(asker, transaction.object), method, work);

module.exports = {
  rangeIn,
  request,
  requireExisting,
  requireReadable,
  requireUpgrade,
  requireWritable,
  requireWriting,
};

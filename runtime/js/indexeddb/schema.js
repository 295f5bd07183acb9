// What one connection knows of its database's stores and indexes. The browser process knows them only by their ids,
// and keeps this description as a text that it does not read.

const { create, keys, map, parseJson, sort, stringifyJson } = require("runtime/intrinsics");
const { createStringList } = require("runtime/dom-string-list");

/** @import { KeyPath } from "runtime/indexeddb/key-path" */

/**
 * @typedef {object} IndexSchema
 * @property {number} id
 * @property {string} name
 * @property {KeyPath} keyPath
 * @property {boolean} unique
 * @property {boolean} multiEntry
 * @property {boolean} isDeleted
 *
 * @typedef {object} StoreSchema
 * @property {number} id
 * @property {string} name
 * @property {KeyPath | null} keyPath
 * @property {boolean} autoIncrement
 * @property {Record<string, IndexSchema>} indexes
 * @property {boolean} isDeleted
 *
 * @typedef {object} Schema
 * @property {Record<string, StoreSchema>} stores
 * @property {number} lastId
 */

/** @type {<T>(table: Record<string, T>) => T[]} */
const valuesOf = (table) => map(keys(table), (name) => table[name]);

/** @type {<T extends { name: string }>(items: T[]) => Record<string, T>} */
function byName(items) {
  const table = create(null);
  for (let i = 0; i < items.length; i++) table[items[i].name] = items[i];
  return table;
}

/** @param {object} table */
const sortedNames = (table) => createStringList(sort(keys(table)));

/** @type {(schema: Schema) => string} */
const writeSchema = (schema) => stringifyJson(schema);

/**
 * A new database has an empty text.
 * @type {(text: string) => Schema}
 */
function readSchema(text) {
  /** @type {Schema} */
  const { stores, lastId } = text ? parseJson(text) : { stores: {}, lastId: 0 };
  const list = map(valuesOf(stores), (store) => ({ ...store, indexes: byName(valuesOf(store.indexes)) }));
  return { stores: byName(list), lastId };
}

/** @type {<T extends { name: string }>(table: Record<string, T>, item: T, name: string) => void} */
function rename(table, item, name) {
  delete table[item.name];
  item.name = name;
  table[name] = item;
}

/** @param {StoreSchema} store */
function markDeleted(store) {
  for (const name in store.indexes) store.indexes[name].isDeleted = true;
  store.indexes = create(null);
  store.isDeleted = true;
}

/**
 * Returns the function that puts the table back as it is now. The items stay the same objects, since handles hold them.
 * @type {<T extends { name: string, isDeleted: boolean }>(table: Record<string, T>) => () => Record<string, T>}
 */
function saveTable(table) {
  const saved = map(valuesOf(table), (item) => ({ item, name: item.name }));
  return () =>
    byName(
      map(saved, ({ item, name }) => {
        item.name = name;
        item.isDeleted = false;
        return item;
      }),
    );
}

/**
 * Returns the function that does https://w3c.github.io/IndexedDB/#abort-upgrade-transaction.
 * @type {(schema: Schema) => () => void}
 */
function saveSchema(schema) {
  const restoreStores = saveTable(schema.stores);
  const saved = map(valuesOf(schema.stores), (store) => ({
    store,
    restoreIndexes: saveTable(store.indexes),
  }));
  return () => {
    for (const name in schema.stores) markDeleted(schema.stores[name]);
    schema.stores = restoreStores();
    for (let i = 0; i < saved.length; i++) saved[i].store.indexes = saved[i].restoreIndexes();
  };
}

module.exports = { markDeleted, readSchema, rename, saveSchema, sortedNames, valuesOf, writeSchema };

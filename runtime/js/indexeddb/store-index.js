// https://w3c.github.io/IndexedDB/#index-interface

const { create } = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const { defineInterface, illegalConstructor } = require("runtime/webidl");
const { refusal } = require("runtime/indexeddb/client");
const { copyKeyPath } = require("runtime/indexeddb/key-path");
const { defineReadingMethods } = require("runtime/indexeddb/reading");
const { rename } = require("runtime/indexeddb/schema");
const { requireReadable, requireUpgrade } = require("runtime/indexeddb/source");

/** @import { IndexSchema } from "runtime/indexeddb/schema" */
/** @import { Source } from "runtime/indexeddb/source" */

/** @type {Brand<Source & { index: IndexSchema, keyPath: unknown, objectStore: object }>} */
const brand = new Brand("IDBIndex");

class IDBIndex {
  constructor() {
    throw illegalConstructor();
  }

  get name() {
    return brand.of(this).index.name;
  }

  set name(value) {
    const where = "IDBIndex.name";
    const handle = brand.of(this);
    const name = `${value}`;
    requireUpgrade(handle.transaction, where);
    requireReadable(handle, where);
    const { indexes } = handle.store;
    if (name === handle.index.name) return;
    if (indexes[name])
      throw refusal("ConstraintError", where, "An index with the specified name already exists.");
    rename(indexes, handle.index, name);
  }

  get objectStore() {
    return brand.of(this).objectStore;
  }

  get keyPath() {
    return brand.of(this).keyPath;
  }

  get multiEntry() {
    return brand.of(this).index.multiEntry;
  }

  get unique() {
    return brand.of(this).index.unique;
  }
}
defineInterface(IDBIndex);
defineReadingMethods(IDBIndex, (receiver) => brand.of(receiver));

/** @type {(storeHandle: Source, index: IndexSchema) => IDBIndex} */
function createIndexHandle({ object: objectStore, transaction, store }, index) {
  const object = create(IDBIndex.prototype);
  brand.attach(object, {
    object,
    transaction,
    store,
    index,
    keyPath: copyKeyPath(index.keyPath),
    objectStore,
  });
  return object;
}

module.exports = { IDBIndex, createIndexHandle };

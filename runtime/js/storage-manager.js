// https://storage.spec.whatwg.org/#storagemanager

const { Promise, promiseResolve } = require("runtime/intrinsics");
const { Brand } = require("runtime/brand");
const { defineInterface, illegalConstructor } = require("runtime/webidl");
const { errorOf } = require("runtime/services");
const { client } = require("runtime/indexeddb/client");

/** @type {Brand<true>} */
const brand = new Brand("StorageManager");

/** Nothing outlives the browser process, so no storage is persistent. */
class StorageManager {
  constructor() {
    throw illegalConstructor();
  }

  persisted() {
    return brand.promise(this, () => promiseResolve(false));
  }

  persist() {
    return brand.promise(this, () => promiseResolve(false));
  }

  estimate() {
    return brand.promise(
      this,
      () =>
        new Promise((resolve, reject) => {
          const subject = client.expect("storage-estimate", (type, fields) => {
            if (type === "Failed") reject(errorOf(fields));
            else resolve({ quota: fields.quota, usage: fields.usage });
          });
          client.call(subject, "EstimateUsage");
        }),
    );
  }
}

module.exports = {
  StorageManager: defineInterface(StorageManager),
  storage: brand.wrap(StorageManager.prototype, true),
};

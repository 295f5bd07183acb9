// `fs.opendir`. The listing is taken when the folder is opened, and handed out as Node's would be:
// one trip to the pool for each batch of entries, one to find the end, and one to close.

const { codedError, invalidThis, missingArgs } = require("node/errors");
const { encodeName, toOptions, toPath } = require("node/fs/arguments");
const { S_IFDIR } = require("node/fs/constants");
const { call, emptyTrip, labelFor, runNow, runOnPool } = require("node/fs/plan");
const { Dirent } = require("node/fs/stats");
const { nextTick } = require("node/process/next-tick");
const { validateFunction, validateInteger } = require("node/validators");

/** @typedef {import("node/fs/plan").Plan} Plan */

class Dir {
  #path;
  #entries;
  #next = 0;
  #batchSize;
  #isClosed = false;
  /**
   * While an operation is on the pool: those that wait for it.
   * @type {(() => void)[] | undefined}
   */
  #waiting;

  /** @param {string} path @param {Dirent[]} entries @param {number} batchSize */
  constructor(path, entries, batchSize) {
    if (path === undefined) throw missingArgs("handle");
    this.#path = path;
    this.#entries = entries;
    this.#batchSize = batchSize;
  }

  get path() {
    if (!(#path in this)) throw invalidThis("Dir");
    return this.#path;
  }

  #checkOpen() {
    if (this.#isClosed) throw codedError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
  }

  /** @returns {Plan} */
  *#read() {
    this.#checkOpen();
    const index = this.#next++;
    if (index % this.#batchSize === 0 || index >= this.#entries.length) yield emptyTrip;
    return this.#entries[index] ?? null;
  }

  /** @returns {Plan} */
  *#close() {
    this.#checkOpen();
    this.#isClosed = true;
    yield emptyTrip;
  }

  /** @param {string} name @param {Plan} plan @param {(error: unknown, value?: unknown) => void} callback */
  #runInTurn(name, plan, callback) {
    if (this.#waiting) return void this.#waiting.push(() => this.#runInTurn(name, plan, callback));
    let [hasReturned, hasFinished] = [false, false];
    /** @type {typeof callback} */
    const finish = (error, value) => {
      hasFinished = true;
      if (!hasReturned) return nextTick(callback, error, value);
      const waiting = this.#waiting ?? [];
      this.#waiting = undefined;
      for (const start of waiting) start();
      callback(error, value);
    };
    try {
      runOnPool(labelFor(name, this.#path), "FSReqCallback", plan, finish);
    } catch (error) {
      finish(error);
    }
    hasReturned = true;
    if (!hasFinished) this.#waiting = [];
  }

  /** @param {string} name @param {Plan} plan @param {any} callback */
  #run(name, plan, callback) {
    if (callback === undefined) {
      return new Promise((resolve, reject) =>
        this.#runInTurn(name, plan, (error, value) => (error ? reject(error) : resolve(value))),
      );
    }
    validateFunction(callback, "callback");
    this.#runInTurn(name, plan, callback);
  }

  /** @param {Plan} plan */
  #runNow(plan) {
    this.#checkOpen();
    if (!this.#waiting) return runNow(plan);
    const message = "Cannot do synchronous work on directory handle with concurrent asynchronous operations";
    throw codedError(Error, "ERR_DIR_CONCURRENT_OPERATION", message);
  }

  /** @param {unknown} [callback] */
  read(callback) {
    if (callback !== undefined) this.#checkOpen();
    return this.#run("dir.read", this.#read(), callback);
  }

  /** @param {unknown} [callback] */
  close(callback) {
    return this.#run("dir.close", this.#close(), callback);
  }

  readSync() {
    return this.#runNow(this.#read());
  }

  closeSync() {
    this.#runNow(this.#close());
  }

  async *entries() {
    try {
      for (let entry; (entry = await this.read());) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  [Symbol.dispose]() {
    if (!this.#isClosed) this.closeSync();
  }

  async [Symbol.asyncDispose]() {
    if (!this.#isClosed) await this.close();
  }
}

/** @param {unknown} path @param {unknown} [options] @returns {Plan} */
function* opendir(path, options) {
  const { bufferSize = 32, encoding, recursive } = toOptions(options);
  validateInteger(bufferSize, "options.bufferSize", 1, 2 ** 32 - 1);
  const folders = [toPath(path)];
  const entries = [];
  for (const folder of folders) {
    for (const [name, type] of yield call("scandir", [folder], ["opendir", folder])) {
      entries.push(new Dirent(encodeName(name, encoding), type, folder));
      if (recursive && type === S_IFDIR) folders.push(require("node/path").join(folder, name));
    }
  }
  return new Dir(folders[0], entries, bufferSize);
}

module.exports = { Dir, opendir };

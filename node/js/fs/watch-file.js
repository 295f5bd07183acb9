// `fs.watchFile`, which polls: a `stat` on the pool, then a timer, and so on. See libuv's `src/fs-poll.c`.

const { isFailure } = require("node/errors");
const EventEmitter = require("node/events");
const { toPath } = require("node/fs/arguments");
const { labelFor } = require("node/fs/plan");
const { createStats } = require("node/fs/stats");
const native = require("node/native");
const { resolve } = require("node/path");
const { nextTick } = require("node/process/next-tick");
const { Reference } = require("node/process/resources");
const { validateFunction, validateInteger } = require("node/validators");

/** Reading a file changes none of these. */
const COMPARED = ["ctimeMs", "mtimeMs", "birthtimeMs", "size", "mode", "uid", "gid", "ino", "dev"];

/** @type {Map<string, StatWatcher>} */
const watchers = new Map();

class StatWatcher extends EventEmitter {
  #path;
  #interval;
  #isBig;
  #reference;
  #isStopped = false;
  /** @type {number | undefined} */
  #timer;
  /** @type {any} The last answer. */
  #latest;
  /** @type {any} The last one that was no failure. */
  #known = {};

  /** @param {string} path @param {any} options */
  constructor(path, { bigint, interval = 5007, persistent = true }) {
    super();
    validateInteger(interval, "interval", 0, 2 ** 32 - 1);
    this.#path = path;
    this.#interval = Math.max(interval, 1);
    this.#isBig = bigint;
    this.#reference = new Reference("StatWatcher", this, persistent);
    this.#look();
  }

  #look() {
    const label = `${labelFor("fs.watchFile", this.#path)}: stat`;
    native.runOnPool(label, "stat", [this.#path], (outcome) => this.#isStopped || this.#compare(outcome));
  }

  /** @param {any} outcome */
  #compare(outcome) {
    const [latest, known] = [this.#latest, this.#known];
    const hasFailed = isFailure(outcome);
    this.#latest = outcome;
    if (!hasFailed) this.#known = outcome;
    this.#timer = native.startTimer(this.#interval, false, () => this.#look());
    native.setReferenced(this.#timer, false);
    const hasChanged = hasFailed
      ? latest?.code !== outcome.code
      : latest && COMPARED.some((key) => latest[key] !== outcome[key]);
    if (!hasChanged) return;
    const options = { bigint: this.#isBig };
    this.emit("change", createStats(hasFailed ? {} : outcome, options), createStats(known, options));
  }

  stop() {
    if (this.#isStopped) return;
    this.#isStopped = true;
    if (this.#timer !== undefined) native.stop(this.#timer);
    this.#reference.release();
    watchers.delete(this.#path);
    nextTick(() => this.emit("stop"));
  }

  ref() {
    this.#reference.set(true);
    return this;
  }

  unref() {
    this.#reference.set(false);
    return this;
  }
}

/** All who watch one path share a watcher. @param {unknown} target @param {any} options @param {any} [listener] */
function watchFile(target, options, listener) {
  const path = resolve(toPath(target));
  if (typeof options !== "object" || options === null) [options, listener] = [{}, options];
  validateFunction(listener, "listener");
  const watcher = watchers.get(path) ?? new StatWatcher(path, options);
  watchers.set(path, watcher);
  return watcher.on("change", listener);
}

/** @param {unknown} target @param {any} [listener] */
function unwatchFile(target, listener) {
  const watcher = watchers.get(resolve(toPath(target)));
  if (typeof listener === "function") watcher?.removeListener("change", listener);
  else watcher?.removeAllListeners("change");
  if (watcher?.listenerCount("change") === 0) watcher.stop();
}

module.exports = { unwatchFile, watchFile };

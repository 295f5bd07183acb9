// https://w3c.github.io/performance-timeline/#the-performanceobserver-interface

const { queueTask, runCallback } = require("runtime/native");
const { TypeError, filter, freeze, includes, push } = require("runtime/intrinsics");
const {
  INTERNAL,
  defineInterface,
  domException,
  failedTo,
  requireArguments,
  requireInternal,
  toCallback,
  toDictionary,
  toSequence,
} = require("runtime/webidl");
const { bufferedEntries, onEntry, selectEntries } = require("runtime/performance/timeline");
const { print } = require("runtime/console/browser-messages");

/** @import { PerformanceEntry } from "runtime/performance/timeline" */

const SUPPORTED_TYPES = freeze(["mark", "measure"]);

/** @type {PerformanceObserver[]} */
let registered = [];
let isTaskQueued = false;

class PerformanceObserverEntryList {
  #entries;

  /**
   * @param {unknown} key
   * @param {PerformanceEntry[]} entries
   */
  constructor(key = undefined, entries = []) {
    requireInternal(key);
    this.#entries = entries;
  }

  getEntries() {
    return selectEntries(this.#entries);
  }

  /** @param {string} type */
  getEntriesByType(type) {
    return selectEntries(this.#entries, `${type}`);
  }

  /** @param {string} name */
  getEntriesByName(name, type = undefined) {
    return selectEntries(this.#entries, type === undefined ? undefined : `${type}`, `${name}`);
  }
}

class PerformanceObserver {
  #callback;
  /** @type {string[]} */
  #types = [];
  /** @type {PerformanceEntry[]} */
  #pending = [];
  /** @type {boolean | undefined} An observer takes either `type` or `entryTypes`, for good. */
  #takesSingleTypes;

  /** @param {Function} callback */
  constructor(callback) {
    requireArguments(arguments.length, 1, "PerformanceObserver");
    this.#callback = toCallback(callback, "PerformanceObserver");
  }

  static get supportedEntryTypes() {
    return SUPPORTED_TYPES;
  }

  observe(options = undefined) {
    const where = "PerformanceObserver.observe";
    const { buffered, entryTypes, type } = toDictionary(options, where);
    const isSingle = type !== undefined;
    if (isSingle === (entryTypes !== undefined)) {
      throw new TypeError(`${failedTo(where)}: Give either entryTypes or type.`);
    }
    const asked = isSingle ? [`${type}`] : toSequence(entryTypes, where, (name) => `${name}`);
    if ((this.#takesSingleTypes ??= isSingle) !== isSingle) {
      throw domException(
        "InvalidModificationError",
        `${failedTo(where)}: entryTypes and type cannot be mixed.`,
      );
    }
    const types = filter(asked, (name) => includes(SUPPORTED_TYPES, name));
    for (const name of asked) {
      if (!includes(types, name)) print("warn", `PerformanceObserver cannot observe "${name}" in tabscope.`);
    }
    if (types.length === 0) return;

    this.#types = isSingle ? [...this.#types, ...types] : types;
    if (!includes(registered, this)) registered = [...registered, this];
    if (isSingle && buffered) for (const entry of bufferedEntries(types[0])) this.#enqueue(entry);
  }

  disconnect() {
    registered = filter(registered, (observer) => observer !== this);
    this.#types = [];
    this.#pending = [];
  }

  takeRecords() {
    const entries = this.#pending;
    this.#pending = [];
    return entries;
  }

  /** @param {PerformanceEntry} entry */
  #enqueue(entry) {
    push(this.#pending, entry);
    if (isTaskQueued) return;
    isTaskQueued = true;
    queueTask("dom-manipulation", "performance-observer", () => {
      isTaskQueued = false;
      for (const observer of registered) observer.#deliver();
    });
  }

  #deliver() {
    if (this.#pending.length === 0) return;
    const list = new PerformanceObserverEntryList(INTERNAL, this.#pending);
    this.#pending = [];
    runCallback(this.#callback, this, list, this, {});
  }

  static {
    onEntry((entry) => {
      for (const observer of registered)
        if (includes(observer.#types, entry.entryType)) observer.#enqueue(entry);
    });
  }
}

module.exports = {
  PerformanceObserver: defineInterface(PerformanceObserver),
  PerformanceObserverEntryList: defineInterface(PerformanceObserverEntryList),
};

// https://w3c.github.io/performance-timeline/

const { filter, push, sort } = require("runtime/intrinsics");
const { defineInterface, requireInternal } = require("runtime/webidl");
const { settings } = require("runtime/settings");

class PerformanceEntry {
  #name;
  #entryType;
  #startTime;
  #duration;

  /** @param {unknown} key */
  constructor(key = undefined, name = "", entryType = "", startTime = 0, duration = 0) {
    requireInternal(key);
    this.#name = name;
    this.#entryType = entryType;
    this.#startTime = startTime;
    this.#duration = duration;
  }

  get name() {
    return this.#name;
  }
  get entryType() {
    return this.#entryType;
  }
  get startTime() {
    return this.#startTime;
  }
  get duration() {
    return this.#duration;
  }

  toJSON() {
    return {
      name: this.#name,
      entryType: this.#entryType,
      startTime: this.#startTime,
      duration: this.#duration,
    };
  }
}
defineInterface(PerformanceEntry);

/** @type {PerformanceEntry[]} */
let buffer = [];

/** @type {((entry: PerformanceEntry) => void) | undefined} */
let notifyObservers;

/** @param {(entry: PerformanceEntry) => void} notify */
function onEntry(notify) {
  notifyObservers = notify;
}

/** @param {PerformanceEntry} entry */
function queueEntry(entry) {
  push(buffer, entry);
  notifyObservers?.(entry);
}

/** @type {(entry: PerformanceEntry, type?: string, name?: string) => boolean} */
const matches = (entry, type, name) =>
  (type === undefined || entry.entryType === type) && (name === undefined || entry.name === name);

/** @type {(entries: PerformanceEntry[], type?: string, name?: string) => PerformanceEntry[]} */
function selectEntries(entries, type, name) {
  const selected = filter(entries, (entry) => matches(entry, type, name));
  return sort(selected, (a, b) => a.startTime - b.startTime);
}

/** @type {(type?: string, name?: string) => PerformanceEntry[]} */
function bufferedEntries(type, name) {
  const navigation = settings.navigationTiming?.().entry;
  return selectEntries(navigation ? [navigation, ...buffer] : buffer, type, name);
}

/** @type {(type: string, name: string) => PerformanceEntry | undefined} */
function latestEntry(type, name) {
  for (let i = buffer.length - 1; i >= 0; i--) if (matches(buffer[i], type, name)) return buffer[i];
  return undefined;
}

/** @type {(type: string, name?: string) => void} */
function clearEntries(type, name) {
  buffer = filter(buffer, (entry) => !matches(entry, type, name));
}

module.exports = {
  PerformanceEntry,
  bufferedEntries,
  clearEntries,
  latestEntry,
  onEntry,
  queueEntry,
  selectEntries,
};

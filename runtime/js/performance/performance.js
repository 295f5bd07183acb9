// https://w3c.github.io/hr-time/#the-performance-interface

const { createWatchedObject, now, timeOrigin } = require("runtime/native");
const { defineProperty } = require("runtime/intrinsics");
const { defineInterface, requireArguments, requireInternal } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { EventTarget } = require("runtime/events/event-target");
const { LISTENERS } = require("runtime/events/slots");

// Most pages want only `now()`.
const timeline = () => require("runtime/performance/timeline");
const userTiming = () => require("runtime/performance/user-timing");

/** @type {(value: unknown) => string | undefined} */
const optionalString = (value) => (value === undefined ? undefined : `${value}`);

class Performance extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  now() {
    return now() - settings.startTime;
  }

  get timeOrigin() {
    return timeOrigin() + settings.startTime;
  }

  toJSON() {
    return { timeOrigin: timeOrigin() + settings.startTime };
  }

  /** @param {string} name */
  mark(name, options = undefined) {
    requireArguments(arguments.length, 1, "Performance.mark");
    return userTiming().mark(name, options);
  }

  /** @param {string} name */
  measure(name, startOrOptions = undefined, endMark = undefined) {
    requireArguments(arguments.length, 1, "Performance.measure");
    return userTiming().measure(`${name}`, startOrOptions, optionalString(endMark));
  }

  clearMarks(name = undefined) {
    timeline().clearEntries("mark", optionalString(name));
  }

  clearMeasures(name = undefined) {
    timeline().clearEntries("measure", optionalString(name));
  }

  getEntries() {
    return timeline().bufferedEntries();
  }

  /** @param {string} type */
  getEntriesByType(type) {
    requireArguments(arguments.length, 1, "Performance.getEntriesByType");
    return timeline().bufferedEntries(`${type}`);
  }

  /** @param {string} name */
  getEntriesByName(name, type = undefined) {
    requireArguments(arguments.length, 1, "Performance.getEntriesByName");
    return timeline().bufferedEntries(optionalString(type), `${name}`);
  }
}

const { navigationTiming } = settings;
if (navigationTiming) {
  defineProperty(Performance.prototype, "timing", {
    get: () => navigationTiming().timing,
    configurable: true,
  });
}

const performance = createWatchedObject(Performance.prototype);
performance[LISTENERS] = { __proto__: null };

module.exports = { Performance: defineInterface(Performance), performance };

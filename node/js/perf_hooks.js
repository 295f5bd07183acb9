// The web's `performance`, and what Node adds about its loop. https://nodejs.org/api/perf_hooks.html

const { markAbsent } = require("node/absent");
const { loopTimes } = require("node/native");
const { Performance, performance } = require("runtime/performance/performance");
const { defineLazy } = require("runtime/webidl");

/** @typedef {{ idle: number, active: number }} Utilization */

const histograms = () => require("node/perf_hooks/histogram");

/** The loop is idle while poll blocks, and active at all other times since the process began. */
function utilizationSoFar() {
  const { idleMs, turns } = loopTimes();
  return { idle: idleMs, active: turns === 0 ? 0 : performance.now() - idleMs };
}

/**
 * With no reading, so far. With one, since then. With two, between the second and the first.
 * @param {Utilization} [first]
 * @param {Utilization} [second]
 */
function eventLoopUtilization(first = { idle: 0, active: 0 }, second) {
  const [from, to] = second ? [second, first] : [first, utilizationSoFar()];
  const [idle, active] = [to.idle - from.idle, to.active - from.active];
  return { idle, active, utilization: active / (idle + active) || 0 };
}

Object.assign(Performance.prototype, { eventLoopUtilization });
markAbsent(Performance.prototype, "performance", ["timerify"]);

module.exports = {
  Performance,
  performance,
  eventLoopUtilization,
  createHistogram: () => new (histograms().Histogram)(),
  monitorEventLoopDelay: ({ resolution = 10 } = {}) => new (histograms().IntervalHistogram)(resolution),
};

const SHARED_WITH_THE_WEB = {
  PerformanceEntry: "timeline",
  PerformanceMark: "user-timing",
  PerformanceMeasure: "user-timing",
  PerformanceObserver: "observer",
  PerformanceObserverEntryList: "observer",
};
for (const [name, file] of Object.entries(SHARED_WITH_THE_WEB)) {
  defineLazy(module.exports, name, () => require(`runtime/performance/${file}`)[name], true);
}
markAbsent(module.exports, "perf_hooks", ["PerformanceResourceTiming", "timerify"]);

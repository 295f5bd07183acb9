// When the document reached each stage of loading, as `performance.timing` and as a timeline entry.
// The browser process fetches the document, so the stages of the network all read as the start.
// https://w3c.github.io/navigation-timing/

const { noteInterestInLoading, timeOrigin } = require("runtime/native");
const { Math, defineProperty, keys } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, requireInternal } = require("runtime/webidl");
const { PerformanceEntry } = require("runtime/performance/timeline");
const { state } = require("renderer/window/document-state");

const AT_THE_START = {
  fetchStart: 0,
  domainLookupStart: 0,
  domainLookupEnd: 0,
  connectStart: 0,
  connectEnd: 0,
  requestStart: 0,
  responseStart: 0,
  responseEnd: 0,
};
const NEVER = {
  unloadEventStart: undefined,
  unloadEventEnd: undefined,
  redirectStart: undefined,
  redirectEnd: undefined,
  secureConnectionStart: undefined,
};

/** @returns {Record<string, number | undefined>} */
const stagesSoFar = () => ({ navigationStart: 0, ...NEVER, ...AT_THE_START, ...state.stages });

function stages() {
  noteInterestInLoading();
  return stagesSoFar();
}

/** @param {string} stage Milliseconds since 1970, or 0 before the stage is reached. */
function dateOf(stage) {
  const time = stages()[stage];
  return time === undefined ? 0 : Math.floor(timeOrigin() + time);
}

/** @type {(object: any, names: string[]) => Record<string, unknown>} */
function pick(object, names) {
  /** @type {Record<string, unknown>} */
  const picked = {};
  for (const name of names) picked[name] = object[name];
  return picked;
}

const TIMING_STAGES = keys(stagesSoFar());
const ENTRY_STAGES = TIMING_STAGES.filter((stage) => stage !== "navigationStart" && stage !== "domLoading");

class PerformanceTiming {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
  }

  toJSON() {
    return pick(this, TIMING_STAGES);
  }
}

class PerformanceNavigationTiming extends PerformanceEntry {
  get duration() {
    return stages().loadEventEnd ?? 0;
  }

  toJSON() {
    return { ...super.toJSON(), ...pick(this, ["duration", ...ENTRY_STAGES]) };
  }
}

for (const stage of TIMING_STAGES) {
  defineProperty(PerformanceTiming.prototype, stage, { get: () => dateOf(stage), configurable: true });
}
for (const stage of ENTRY_STAGES) {
  const get = () => stages()[stage] ?? 0;
  defineProperty(PerformanceNavigationTiming.prototype, stage, { get, configurable: true });
}

module.exports = {
  PerformanceNavigationTiming: defineInterface(PerformanceNavigationTiming),
  PerformanceTiming: defineInterface(PerformanceTiming),
  entry: new PerformanceNavigationTiming(INTERNAL, state.url, "navigation"),
  timeOfStage: (/** @type {string} */ name) => stages()[name],
  timing: new PerformanceTiming(INTERNAL),
};

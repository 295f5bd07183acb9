// Marks and measures. https://w3c.github.io/user-timing/

const native = require("runtime/native");
const { TypeError } = require("runtime/intrinsics");
const {
  INTERNAL,
  defineInterface,
  domException,
  failedTo,
  isObject,
  requireArguments,
  toDictionary,
  toDouble,
} = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { PerformanceEntry, latestEntry, queueEntry } = require("runtime/performance/timeline");

const MEASURE = "Performance.measure";

const now = () => native.now() - settings.startTime;

/** @type {(detail: unknown) => unknown} */
const cloneDetail = (detail) => (detail === undefined ? null : native.structuredClone(detail)[0]);

/** @type {(value: unknown, where: string) => number} */
function toTimestamp(value, where) {
  const time = toDouble(value, where);
  if (time < 0) throw new TypeError(`${failedTo(where)}: A time stamp cannot be negative.`);
  return time;
}

class PerformanceMark extends PerformanceEntry {
  #detail;

  /**
   * @param {string} name
   * @param {unknown} options
   */
  constructor(name, options = undefined) {
    requireArguments(arguments.length, 1, "PerformanceMark");
    const { detail, startTime } = toDictionary(options, "PerformanceMark");
    super(
      INTERNAL,
      `${name}`,
      "mark",
      startTime === undefined ? now() : toTimestamp(startTime, "PerformanceMark"),
    );
    this.#detail = cloneDetail(detail);
  }

  get detail() {
    return this.#detail;
  }
}

class PerformanceMeasure extends PerformanceEntry {
  #detail;

  /**
   * @param {unknown} key
   * @param {unknown} detail
   */
  constructor(key = undefined, name = "", startTime = 0, duration = 0, detail = null) {
    super(key, name, "measure", startTime, duration);
    this.#detail = detail;
  }

  get detail() {
    return this.#detail;
  }
}

/** @type {(name: string, options: unknown) => PerformanceMark} */
function mark(name, options) {
  const entry = new PerformanceMark(name, options);
  queueEntry(entry);
  return entry;
}

/** @param {unknown} markOrTime */
function timeOf(markOrTime) {
  if (typeof markOrTime === "number") return toTimestamp(markOrTime, MEASURE);
  const name = `${markOrTime}`;
  const entry = latestEntry("mark", name);
  if (entry) return entry.startTime;
  const stage = settings.navigationTiming?.().timeOfStage(name);
  if (typeof stage === "number") return stage;
  throw domException("SyntaxError", `${failedTo(MEASURE)}: The mark '${name}' does not exist.`);
}

/** @type {(options: Record<string, unknown>, endMark: string | undefined) => string | undefined} */
function faultOf({ detail, duration, end, start }, endMark) {
  if (start === undefined && end === undefined) {
    return detail === undefined && duration === undefined ? undefined : "The options need a start or an end.";
  }
  if (endMark !== undefined) return "An end mark cannot be given beside options.";
  const hasAll = start !== undefined && end !== undefined && duration !== undefined;
  return hasAll ? "The options cannot have all of start, duration and end." : undefined;
}

/** @type {(name: string, startOrOptions: unknown, endMark: string | undefined) => PerformanceMeasure} */
function measure(name, startOrOptions, endMark) {
  const hasOptions = startOrOptions === undefined || startOrOptions === null || isObject(startOrOptions);
  const options = hasOptions ? toDictionary(startOrOptions, MEASURE) : { start: `${startOrOptions}` };
  const fault = hasOptions && faultOf(options, endMark);
  if (fault) throw new TypeError(`${failedTo(MEASURE)}: ${fault}`);

  const { detail, duration, end = endMark, start } = /** @type {Record<string, unknown>} */ (options);
  const length = duration === undefined ? undefined : toDouble(duration, MEASURE);
  let startTime = start === undefined ? 0 : timeOf(start);
  const endTime = end !== undefined ? timeOf(end) : length === undefined ? now() : startTime + length;
  if (start === undefined && length !== undefined) startTime = endTime - length;

  const entry = new PerformanceMeasure(INTERNAL, name, startTime, endTime - startTime, cloneDetail(detail));
  queueEntry(entry);
  return entry;
}

module.exports = {
  PerformanceMark: defineInterface(PerformanceMark),
  PerformanceMeasure: defineInterface(PerformanceMeasure),
  mark,
  measure,
};

// https://nodejs.org/api/perf_hooks.html#class-histogram

const { Timeout } = require("node/timers/timeout");
const { validateInteger, validateNumber } = require("node/validators");
const { now } = require("runtime/native");

/** What Node reports as the least of no values. */
const EMPTY_MINIMUM = 2 ** 63;
const NANOSECONDS_PER_MS = 1e6;

class Histogram {
  /** How often each value came. Three significant digits are kept, which bounds the memory. */
  #counts = new Map();
  /** @type {number | undefined} */
  #lastStamp;

  /** @param {number | bigint} value */
  record(value) {
    validateInteger(Number(value), "val", 1);
    const rounded = Number(Number(value).toPrecision(3));
    this.#counts.set(rounded, (this.#counts.get(rounded) ?? 0) + 1);
  }

  /** Records the nanoseconds since the last call. */
  recordDelta() {
    const [last, stamp] = [this.#lastStamp, now()];
    this.#lastStamp = stamp;
    if (last !== undefined && stamp > last) this.record(Math.ceil((stamp - last) * NANOSECONDS_PER_MS));
  }

  reset() {
    this.#counts.clear();
    this.#lastStamp = undefined;
  }

  /** @param {(value: number) => number} measure */
  #sum(measure) {
    return [...this.#counts].reduce((sum, [value, count]) => sum + measure(value) * count, 0);
  }

  get count() {
    return this.#sum(() => 1);
  }

  get min() {
    return Math.min(EMPTY_MINIMUM, ...this.#counts.keys());
  }

  get max() {
    return Math.max(0, ...this.#counts.keys());
  }

  get mean() {
    return this.#sum((value) => value) / this.count;
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#sum((value) => (value - mean) ** 2) / this.count);
  }

  /** @param {number} percent */
  percentile(percent) {
    validateNumber(percent, "percentile", 0, 100);
    let below = (this.count * percent) / 100;
    const ascending = [...this.#counts].sort(([left], [right]) => left - right);
    return ascending.find(([, count]) => (below -= count) <= 0)?.[0] ?? 0;
  }

  get percentiles() {
    return new Map([0, 50, 75, 87.5, 93.75, 100].map((percent) => [percent, this.percentile(percent)]));
  }

  toJSON() {
    const { count, min, max, mean, stddev, percentiles } = this;
    return { count, min, max, mean, stddev, percentiles: Object.fromEntries(percentiles) };
  }

  [Symbol.for("nodejs.util.inspect.custom")]() {
    return this.toJSON();
  }
}

/** The time between the callbacks of an interval, which grows whenever something holds up the loop. */
class IntervalHistogram extends Histogram {
  #resolution;
  /** @type {InstanceType<typeof Timeout> | undefined} */
  #interval;

  /** @param {number} resolution */
  constructor(resolution) {
    super();
    validateInteger(resolution, "options.resolution", 1);
    this.#resolution = resolution;
  }

  enable() {
    if (this.#interval) return false;
    this.#interval = new Timeout(() => this.recordDelta(), this.#resolution, [], true).unref();
    return true;
  }

  disable() {
    const wasEnabled = this.#interval?.close() !== undefined;
    this.#interval = undefined;
    return wasEnabled;
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

module.exports = { Histogram, IntervalHistogram };

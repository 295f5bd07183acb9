// The inputs whose value stands for a number: numbers, sliders, dates and times.
// https://html.spec.whatwg.org/multipage/input.html#common-input-element-attributes

const { getAttribute } = require("renderer/native");
const { Date } = require("runtime/intrinsics");

/** @import { Node } from "renderer/native" */

const { abs, ceil, floor, max, min, round } = Math;
const { isFinite, isNaN } = Number;
const DAY = 86_400_000;
const WEEK = 7 * DAY;

/** @param {string} text */
function parseFloatingPoint(text) {
  const number = /^-?(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? +text : NaN;
  return isFinite(number) ? number : NaN;
}

/** @param {number} time */
const iso = (time) => (isNaN(+new Date(time)) ? "" : new Date(time).toISOString());
/** @param {number} time */
const formatDate = (time) => iso(time).slice(0, 10);
/** @param {number} time */
const formatTime = (time) =>
  iso(time)
    .slice(11, -1)
    .replace(/(:00)?\.000$/, "");

/** @param {string} text */
function parseDate(text) {
  const time = /^(?!0000)\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  return formatDate(time) === text ? time : NaN;
}

/** @param {string} text */
function parseTime(text) {
  const match = /^([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d{1,3})?))?$/.exec(text);
  return match ? round((+match[1] * 3600 + +match[2] * 60 + +(match[3] ?? 0)) * 1000) : NaN;
}

/**
 * The epoch was a Thursday, and a week belongs to the year of its Thursday.
 * @param {number} time
 */
const thursdayOf = (time) => floor((time + 3 * DAY) / WEEK) * WEEK;

/** @param {number} time */
function formatWeek(time) {
  const year = iso(thursdayOf(time)).slice(0, 4);
  const week = floor((thursdayOf(time) - Date.parse(year)) / WEEK) + 1;
  return year && `${year}-W${`${week}`.padStart(2, "0")}`;
}

/** @param {string} text */
function parseWeek(text) {
  const monday = thursdayOf(parseDate(`${text.slice(0, 4)}-01-04`)) - 3 * DAY + (+text.slice(6) - 1) * WEEK;
  return formatWeek(monday) === text ? monday : NaN;
}

/** @param {number} time */
const monthOf = (time) => (new Date(time).getUTCFullYear() - 1970) * 12 + new Date(time).getUTCMonth();

/**
 * @typedef {object} Scale
 * @property {(text: string) => number} parse NaN for a text that is not valid.
 * @property {(number: number) => string} format
 * @property {number} unit What 1 in the `step` attribute amounts to.
 * @property {number} [defaultStep]
 * @property {number} [defaultBase]
 */

/** @type {Scale} */
const PLAIN = { parse: parseFloatingPoint, format: (number) => `${number}`, unit: 1 };

/** @type {Record<string, Scale>} */
const SCALES = {
  number: PLAIN,
  range: PLAIN,
  date: { parse: parseDate, format: formatDate, unit: DAY },
  month: {
    parse: (text) => monthOf(parseDate(`${text}-01`)),
    format: (months) => iso(Date.UTC(1970, months)).slice(0, 7),
    unit: 1,
  },
  week: { parse: parseWeek, format: formatWeek, unit: WEEK, defaultBase: -3 * DAY },
  time: { parse: parseTime, format: formatTime, unit: 1000, defaultStep: 60 },
  "datetime-local": {
    parse: (text) =>
      /^.{10}[T ]/.test(text) ? parseDate(text.slice(0, 10)) + parseTime(text.slice(11)) : NaN,
    format: (time) => iso(time) && `${formatDate(time)}T${formatTime(time)}`,
    unit: 1000,
    defaultStep: 60,
  },
};

/** @type {(number: number, fallback: number) => number} */
const or = (number, fallback) => (isNaN(number) ? fallback : number);

/** What an input's `min`, `max` and `step` allow. */
class Limits {
  /**
   * @param {Node} input
   * @param {string} type
   */
  constructor(input, type) {
    const { parse, unit, defaultStep = 1, defaultBase = 0 } = SCALES[type];
    const read = (/** @type {string} */ name) => parse(getAttribute(input, name) ?? "");
    this.least = or(read("min"), type === "range" ? 0 : -Infinity);
    this.most = type === "range" ? max(this.least, or(read("max"), 100)) : or(read("max"), Infinity);
    this.base = or(read("min"), or(read("value"), defaultBase));
    const step = getAttribute(input, "step") ?? "";
    /** Undefined for `step="any"`. */
    this.step =
      step.toLowerCase() === "any" ? undefined : unit * (max(0, parseFloatingPoint(step)) || defaultStep);
  }

  /**
   * How many steps lie between the base and `number`, forgiving the errors of binary fractions.
   * @param {number} number
   */
  stepsTo(number) {
    const steps = (number - this.base) / (this.step ?? 1);
    return abs(steps - round(steps)) < 1e-7 ? round(steps) : steps;
  }

  /** @param {number} number */
  isOnStep(number) {
    return this.step === undefined || this.stepsTo(number) % 1 === 0;
  }

  /**
   * The number at so many steps, or else at the nearest step that lies within the limits.
   * @param {number} steps
   */
  atStep(steps) {
    const within = max(ceil(this.stepsTo(this.least)), min(floor(this.stepsTo(this.most)), steps));
    return +(this.base + within * (this.step ?? 1)).toPrecision(15);
  }
}

/** @type {(input: Node, type: string, text: string) => string} */
function sanitizeNumeric(input, type, text) {
  const number = SCALES[type].parse(text);
  if (type !== "range") {
    if (isNaN(number)) return "";
    return type === "datetime-local" ? SCALES[type].format(number) : text;
  }
  const limits = new Limits(input, type);
  const clamped = max(limits.least, min(limits.most, or(number, (limits.least + limits.most) / 2)));
  return `${limits.step === undefined ? clamped : limits.atStep(round(limits.stepsTo(clamped)))}`;
}

/**
 * The value `count` steps further on; undefined when it cannot move that way.
 * @type {(input: Node, type: string, value: string, count: number) => string | undefined}
 */
function steppedValue(input, type, value, count) {
  const limits = new Limits(input, type);
  const old = SCALES[type].parse(value);
  const steps = limits.stepsTo(or(old, 0));
  const next = limits.atStep((count > 0 ? floor(steps) : ceil(steps)) + count);
  if (limits.least > limits.most || (count > 0 ? next <= old : next >= old)) return undefined;
  return SCALES[type].format(next);
}

module.exports = { Limits, SCALES, monthOf, sanitizeNumeric, steppedValue };

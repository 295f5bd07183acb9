// How far an effect has come at a time. https://drafts.csswg.org/web-animations-1/#animation-effects

const { toDictionary, toDouble, toEnum } = require("runtime/webidl");
const { LINEAR, toEasing } = require("renderer/animation/easing");
const { typeFailure } = require("renderer/dom/errors");

/**
 * @typedef {object} Timing
 * @property {number} delay
 * @property {string} direction
 * @property {number | "auto"} duration
 * @property {import("renderer/animation/easing").Easing} easing
 * @property {number} endDelay
 * @property {string} fill
 * @property {number} iterationStart
 * @property {number} iterations
 */

/** @type {Timing} */
const DEFAULT_TIMING = {
  delay: 0,
  direction: "normal",
  duration: "auto",
  easing: LINEAR,
  endDelay: 0,
  fill: "auto",
  iterationStart: 0,
  iterations: 1,
};

/** @type {(value: number, name: string, where: string) => number} */
function notNegative(value, name, where) {
  if (value >= 0) return value;
  throw typeFailure(where, `${name} must be non-negative${name === "duration" ? " or auto" : ""}.`);
}

/** @type {{ [Name in keyof Timing]: (value: any, where: string) => Timing[Name] }} */
const CONVERTERS = {
  delay: toDouble,
  direction: (value, where) => toEnum(value, ["normal", "reverse", "alternate", "alternate-reverse"], where),
  duration: (value, where) =>
    value === "auto" ? value : notNegative(typeof value === "number" ? value : NaN, "duration", where),
  easing: toEasing,
  endDelay: toDouble,
  fill: (value, where) => toEnum(value, ["none", "forwards", "backwards", "both", "auto"], where),
  iterationStart: (value, where) => notNegative(toDouble(value, where), "iterationStart", where),
  iterations: (value, where) => notNegative(+value, "iterationCount", where),
};

/** @type {(timing: Timing, options: unknown, where: string) => Timing} */
function updatedTiming(timing, options, where) {
  const [given, updated] = [toDictionary(options, where), /** @type {any} */ ({ ...timing })];
  for (const [name, convert] of Object.entries(CONVERTERS)) {
    const value = given[name];
    if (value !== undefined) updated[name] = convert(value, where);
  }
  return updated;
}

/** @param {Timing} timing */
const durationOf = ({ duration }) => (duration === "auto" ? 0 : duration);
/** @param {Timing} timing */
const activeDurationOf = (timing) => durationOf(timing) * timing.iterations || 0;
/** @param {Timing} timing */
const endTimeOf = (timing) => Math.max(timing.delay + activeDurationOf(timing) + timing.endDelay, 0);

/** @type {(timing: Timing, localTime: number | null, playbackRate: number) => "idle" | "before" | "active" | "after"} */
function phaseAt(timing, localTime, playbackRate) {
  if (localTime === null) return "idle";
  const boundary = (/** @type {number} */ time) => Math.max(Math.min(time, endTimeOf(timing)), 0);
  const [start, end] = [boundary(timing.delay), boundary(timing.delay + activeDurationOf(timing))];
  if (localTime < start || (playbackRate < 0 && localTime === start)) return "before";
  return localTime > end || (playbackRate >= 0 && localTime === end) ? "after" : "active";
}

/**
 * Null while the effect has no effect.
 * @type {(timing: Timing, localTime: number | null, playbackRate: number) => { progress: number, iteration: number } | null}
 */
function progressAt(timing, localTime, playbackRate) {
  const { delay, direction, easing, fill, iterationStart, iterations } = timing;
  const phase = phaseAt(timing, localTime, playbackRate);
  const fills = fill === "both" || fill === (phase === "before" ? "backwards" : "forwards");
  if (localTime === null || (phase !== "active" && !fills)) return null;

  const [duration, activeDuration] = [durationOf(timing), activeDurationOf(timing)];
  const activeTime = Math.max(Math.min(localTime - delay, activeDuration), 0);
  const overall =
    iterationStart + (duration > 0 ? activeTime / duration : phase === "before" ? 0 : iterations);
  let simple = (overall === Infinity ? iterationStart : overall) % 1;
  if (simple === 0 && phase !== "before" && activeTime === activeDuration && iterations !== 0) simple = 1;
  const iteration = Math.floor(overall) - (simple === 1 ? 1 : 0);

  const hasTurned = direction.startsWith("alternate") && iteration % 2 === 1;
  const isForwards = direction.endsWith("reverse") === hasTurned;
  const isBefore = phase === (isForwards ? "before" : "after");
  return { progress: easing.ease(isForwards ? simple : 1 - simple, isBefore), iteration };
}

module.exports = {
  DEFAULT_TIMING,
  activeDurationOf,
  durationOf,
  endTimeOf,
  phaseAt,
  progressAt,
  updatedTiming,
};

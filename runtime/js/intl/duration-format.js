// https://tc39.es/ecma402/#durationformat-objects

const { intlNatives } = require("runtime/native");
const {
  BigInt,
  Number,
  RangeError,
  TypeError,
  filter,
  map,
  push,
  slice,
  split,
} = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");
const { canonicalizeLocaleList } = require("runtime/intl/locales");
const { makeNumberSlots } = require("runtime/intl/number-format");
const { numberParts } = require("runtime/intl/number-parts");
const { Options, STYLES } = require("runtime/intl/options");
const { textOf } = require("runtime/intl/parts");
const { Service, definedOptions } = require("runtime/intl/service");

/** @import { Part } from "runtime/intl/native" */

const icu = intlNatives();

const UNITS = split(
  "years months weeks days hours minutes seconds milliseconds microseconds nanoseconds",
  " ",
);
const [HOURS, MINUTES, SECONDS] = [4, 5, 6];

/** @typedef {{ style: string, display: string }} UnitOptions */

/** @type {(style: string | undefined) => boolean} */
const isNumeric = (style) => style === "numeric" || style === "2-digit";

/** @type {(options: Options, unit: number, base: string, previous: string | undefined) => UnitOptions} */
function readUnitOptions(options, unit, base, previous) {
  const name = UNITS[unit];
  const allowed = unit < HOURS ? STYLES : [...STYLES, "numeric", ...(unit <= SECONDS ? ["2-digit"] : [])];
  const given = options.string(name, allowed);
  const isClock = (base === "digital" && unit >= HOURS) || isNumeric(previous);
  let style = given ?? (isClock ? "numeric" : base === "digital" ? "short" : base);
  const isFraction = unit > SECONDS && style === "numeric";
  const isUsuallyShown = !isFraction && (given !== undefined || isClock);
  const display =
    options.string(`${name}Display`, ["auto", "always"]) ?? (isUsuallyShown ? "always" : "auto");
  if ((isNumeric(previous) && !isNumeric(style)) || (isFraction && display === "always")) {
    throw options.outOfRange(name, style);
  }
  if (isNumeric(previous) && unit <= SECONDS) style = "2-digit";
  return { style, display };
}

/** @param {unknown} locales @param {unknown} given */
function makeSlots(locales, given) {
  const requested = canonicalizeLocaleList(locales);
  const options = new Options(given, "Intl.DurationFormat", true);
  options.checkLocaleMatcher();
  const numbers = makeNumberSlots(requested, { numberingSystem: options.keyword("numberingSystem") });
  const style = options.choice("style", ["short", "long", "narrow", "digital"]);
  /** @type {UnitOptions[]} */
  const units = [];
  for (let unit = 0; unit < UNITS.length; unit++)
    push(units, readUnitOptions(options, unit, style, units[unit - 1]?.style));
  return { numbers, style, units, fractionalDigits: options.integer("fractionalDigits", 0, 9) };
}

/** @param {unknown} duration */
function readAmounts(duration) {
  if (typeof duration === "string") throw new RangeError(`Invalid object : ${duration}`);
  const given = isObject(duration) ? map(UNITS, (name) => duration[name]) : [];
  if (filter(given, (value) => value !== undefined).length === 0) throw new TypeError("invalid_argument");
  const amounts = map(given, (value) => (value === undefined ? 0 : +value));
  const isNegative = amounts.some((amount) => amount < 0);
  if (!amounts.every((amount) => Number.isInteger(amount) && (isNegative ? amount <= 0 : amount >= 0))) {
    throw new RangeError("Invalid time value");
  }
  return { isNegative, amounts: map(amounts, (amount) => BigInt(isNegative ? -amount : amount)) };
}

/** @type {(slots: ReturnType<typeof makeSlots>, duration: unknown) => Part[]} */
function durationParts({ numbers, style: base, units, fractionalDigits }, duration) {
  let { isNegative, amounts } = readAmounts(duration);
  /** @type {Part[][]} The items of the list. A clock's time is one. */
  const items = [];
  let isInClock = false;
  for (let unit = 0; unit < UNITS.length; unit++) {
    const { style, display } = units[unit];
    // The last unit that stands by itself takes the smaller ones as its fraction.
    const isLast = unit >= SECONDS && units[unit + 1]?.style === "numeric";
    let [digits, exponent] = [amounts[unit], 0];
    for (let next = unit + 1; isLast && next < UNITS.length; next++, exponent -= 3)
      digits = digits * 1000n + amounts[next];
    const isBetween =
      unit === MINUTES &&
      isInClock &&
      (units[SECONDS].display === "always" || amounts.slice(SECONDS).some(Boolean));
    if (digits !== 0n || display === "always" || isBetween) {
      const name = slice(UNITS[unit], 0, -1);
      const slots = makeNumberSlots(numbers.dataLocale, {
        ...(isNumeric(style) ? { useGrouping: false } : { style: "unit", unit: name, unitDisplay: style }),
        minimumIntegerDigits: style === "2-digit" ? 2 : 1,
        minimumFractionDigits: isLast ? fractionalDigits : 0,
        maximumFractionDigits: fractionalDigits ?? 9,
        roundingMode: "trunc",
      });
      const parts = map(numberParts(slots, { isNegative, digits, exponent }), (part) => ({
        ...part,
        unit: name,
      }));
      if (isInClock) push(items[items.length - 1], { type: "literal", value: ":" }, ...parts);
      else push(items, parts);
      [isNegative, isInClock] = [false, isNumeric(style)];
    }
    if (isLast) break;
  }
  let next = 0;
  const list = icu.listParts(
    numbers.dataLocale,
    "unit",
    base === "digital" ? "short" : base,
    map(items, textOf),
  );
  return list.flatMap((part) => (part.type === "element" ? items[next++] : part));
}

const service = new Service("DurationFormat", makeSlots);

const DurationFormat = service.defineConstructor({
  resolvedOptions() {
    const { numbers, style, units, fractionalDigits } = service.slotsOf(this, "resolvedOptions");
    /** @type {Record<string, unknown>} */
    const resolved = { locale: numbers.locale, numberingSystem: numbers.numberingSystem, style };
    for (let unit = 0; unit < UNITS.length; unit++) {
      resolved[UNITS[unit]] = units[unit].style;
      resolved[`${UNITS[unit]}Display`] = units[unit].display;
    }
    return definedOptions({ ...resolved, fractionalDigits });
  },

  /** @param {unknown} duration */
  format(duration) {
    return textOf(durationParts(service.slotsOf(this, "format"), duration));
  },

  /** @param {unknown} duration */
  formatToParts(duration) {
    return durationParts(service.slotsOf(this, "formatToParts"), duration);
  },
});

module.exports = { DurationFormat };

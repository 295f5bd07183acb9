// How many digits a number is shown with, for `NumberFormat` and `PluralRules`.
// https://tc39.es/ecma402/#sec-setnfdigitoptions

const { Math, RangeError, TypeError, includes, repeat, slice } = require("runtime/intrinsics");
const { magnitudeOf, round } = require("runtime/intl/decimal");
const { toIntegerOption } = require("runtime/intl/options");

/** @import { Decimal } from "runtime/intl/decimal" */
/** @import { Options } from "runtime/intl/options" */

/** @typedef {{ least: number, most: number }} Bounds */
/** @typedef {ReturnType<typeof readDigitOptions>} DigitOptions */

const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];
const MODES = "halfExpand ceil floor expand trunc halfCeil halfFloor halfTrunc halfEven".split(" ");

/** @type {(minimum: unknown, maximum: unknown, usual: Bounds) => Bounds} */
function fractionBounds(minimum, maximum, usual) {
  const givenLeast = toIntegerOption(minimum, "minimumFractionDigits", 0, 100);
  const givenMost = toIntegerOption(maximum, "maximumFractionDigits", 0, 100);
  const least = givenLeast ?? Math.min(usual.least, givenMost ?? Infinity);
  const most = givenMost ?? Math.max(usual.most, least);
  if (least > most) throw new RangeError("maximumFractionDigits value is out of range.");
  return { least, most };
}

/** @type {(minimum: unknown, maximum: unknown) => Bounds} */
function significantBounds(minimum, maximum) {
  const least = toIntegerOption(minimum, "minimumSignificantDigits", 1, 21) ?? 1;
  return { least, most: toIntegerOption(maximum, "maximumSignificantDigits", least, 21) ?? 21 };
}

/**
 * @param {Options} options
 * @param {Bounds} usual The fraction digits of the style.
 * @param {boolean} isCompact
 */
function readDigitOptions(options, usual, isCompact) {
  const integer = options.integer("minimumIntegerDigits", 1, 21) ?? 1;
  const minFraction = options.raw("minimumFractionDigits");
  const maxFraction = options.raw("maximumFractionDigits");
  const minSignificant = options.raw("minimumSignificantDigits");
  const maxSignificant = options.raw("maximumSignificantDigits");
  const increment = options.integer("roundingIncrement", 1, 5000) ?? 1;
  if (!includes(INCREMENTS, increment)) throw new RangeError("roundingIncrement value is out of range.");
  const mode = options.choice("roundingMode", MODES);
  let priority = options.choice("roundingPriority", ["auto", "morePrecision", "lessPrecision"]);
  const trailingZeros = options.choice("trailingZeroDisplay", ["auto", "stripIfInteger"]);

  const hasSignificant = minSignificant !== undefined || maxSignificant !== undefined;
  const hasFraction = minFraction !== undefined || maxFraction !== undefined;
  /** @type {Bounds | undefined} */
  let significant;
  /** @type {Bounds | undefined} */
  let fraction;
  if (priority !== "auto" || hasSignificant) significant = significantBounds(minSignificant, maxSignificant);
  if (priority !== "auto" || (!hasSignificant && (hasFraction || !isCompact))) {
    const most = increment === 1 ? usual.most : usual.least;
    fraction = fractionBounds(minFraction, maxFraction, { least: usual.least, most });
  }
  if (!significant && !fraction) {
    [significant, fraction, priority] = [{ least: 1, most: 2 }, { least: 0, most: 0 }, "morePrecision"];
  }
  if (increment !== 1) {
    if (significant) throw new TypeError("RoundingType is not fractionDigits");
    if (fraction?.least !== fraction?.most)
      throw new RangeError("maximumFractionDigits value is out of range.");
  }
  return { integer, fraction, significant, increment, mode, priority, trailingZeros };
}

/**
 * The two runs of them that `resolvedOptions` has.
 * @param {DigitOptions} digits
 */
function describeDigitOptions({ integer, fraction, significant, increment, mode, priority, trailingZeros }) {
  return {
    counts: {
      minimumIntegerDigits: integer,
      minimumFractionDigits: fraction?.least,
      maximumFractionDigits: fraction?.most,
      minimumSignificantDigits: significant?.least,
      maximumSignificantDigits: significant?.most,
    },
    rounding: {
      roundingIncrement: increment,
      roundingMode: mode,
      roundingPriority: priority,
      trailingZeroDisplay: trailingZeros,
    },
  };
}

/** @type {(number: Decimal, options: DigitOptions) => { rounded: Decimal, leastFraction: number }} */
function roundByOptions(number, { fraction, significant, increment, mode, priority }) {
  const exponent = magnitudeOf(number) - (significant?.most ?? 0) + 1;
  if (significant && (!fraction || exponent <= -fraction.most === (priority === "morePrecision"))) {
    const rounded = round(number, exponent, mode, 1);
    return { rounded, leastFraction: significant.least - 1 - magnitudeOf(rounded) };
  }
  const { least, most } = /** @type {Bounds} */ (fraction);
  return { rounded: round(number, -most, mode, increment), leastFraction: least };
}

/**
 * The digits on each side of the point, and `count`: both, as plural rules take them.
 * https://tc39.es/ecma402/#sec-formatnumberstring
 * @param {Decimal} number
 * @param {DigitOptions} options
 */
function toDigits(number, options) {
  const { rounded, leastFraction } = roundByOptions(number, options);
  const places = Math.max(-rounded.exponent, 0);
  const zeros = rounded.digits === 0n ? "" : repeat("0", rounded.exponent + places);
  const all = `${rounded.digits}${zeros}`.padStart(places + options.integer, "0");
  const integer = slice(all, 0, all.length - places);
  let end = all.length;
  while (end > integer.length && all[end - 1] === "0") end--;
  let fraction = slice(all, integer.length, end);
  if (fraction || options.trailingZeros === "auto") fraction = fraction.padEnd(leastFraction, "0");
  // Plural rules look only at the digits near the point.
  const [near, nearFraction] = [
    integer.length > 21 ? `1${slice(integer, -21)}` : integer,
    slice(fraction, 0, 100),
  ];
  return { rounded, integer, fraction, count: fraction ? `${near}.${nearFraction}` : near };
}

module.exports = { describeDigitOptions, readDigitOptions, toDigits };

// https://tc39.es/ecma402/#relativetimeformat-objects

const { intlNatives } = require("runtime/native");
const { Math, Number, RangeError, exec, map } = require("runtime/intrinsics");
const { toDecimal } = require("runtime/intl/decimal");
const { toDigits } = require("runtime/intl/digit-options");
const { canonicalizeLocaleList } = require("runtime/intl/locales");
const { makeNumberSlots } = require("runtime/intl/number-format");
const { numberParts } = require("runtime/intl/number-parts");
const { Options, STYLES } = require("runtime/intl/options");
const { asLiteral, fillPattern, textOf } = require("runtime/intl/parts");
const { Service } = require("runtime/intl/service");

const icu = intlNatives();

const service = new Service("RelativeTimeFormat", (locales, given) => {
  const requested = canonicalizeLocaleList(locales);
  const options = new Options(given, "Intl.RelativeTimeFormat");
  options.checkLocaleMatcher();
  return {
    numbers: makeNumberSlots(requested, { numberingSystem: options.keyword("numberingSystem") }),
    style: options.choice("style", STYLES),
    numeric: options.choice("numeric", ["always", "auto"]),
  };
});

/** @param {object} receiver @param {string} method @param {any} given @param {unknown} unitName */
function relativeParts(receiver, method, given, unitName) {
  const { numbers, style, numeric } = service.slotsOf(receiver, method);
  const [value, name, where] = [+given, `${unitName}`, `Intl.RelativeTimeFormat.prototype.${method}`];
  if (!Number.isFinite(value)) throw new RangeError(`Invalid argument ${value} for ${where}()`);
  const unit = exec(/^(second|minute|hour|day|week|month|quarter|year)s?$/, name)?.[1];
  if (!unit) throw new RangeError(`Invalid unit argument for ${where}() '${name}'`);

  const hasName = numeric === "auto" && value === (value | 0);
  const word = hasName && icu.relativeName(numbers.dataLocale, unit, style, value | 0);
  if (word) return asLiteral(word);
  const amount = toDecimal(Math.abs(value));
  const { count } = toDigits(amount, numbers.digits);
  const pattern = icu.relativePattern(numbers.dataLocale, unit, style, toDecimal(value).isNegative, count);
  return fillPattern(pattern, [map(numberParts(numbers, amount), (part) => ({ ...part, unit }))]);
}

const RelativeTimeFormat = service.defineConstructor({
  resolvedOptions() {
    const { numbers, style, numeric } = service.slotsOf(this, "resolvedOptions");
    return { locale: numbers.locale, style, numeric, numberingSystem: numbers.numberingSystem };
  },

  /** @param {unknown} value @param {unknown} unit */
  format(value, unit) {
    return textOf(relativeParts(this, "format", value, unit));
  },

  /** @param {unknown} value @param {unknown} unit */
  formatToParts(value, unit) {
    return relativeParts(this, "formatToParts", value, unit);
  },
});

module.exports = { RelativeTimeFormat };

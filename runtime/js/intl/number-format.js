// https://tc39.es/ecma402/#numberformat-objects

const { intlNatives } = require("runtime/native");
const { RangeError, TypeError, exec, includes, toUpperCase } = require("runtime/intrinsics");
const { toDecimal } = require("runtime/intl/decimal");
const { describeDigitOptions, readDigitOptions } = require("runtime/intl/digit-options");
const { canonicalizeLocaleList, resolveLocale, withKeywords } = require("runtime/intl/locales");
const { numberParts, rangeParts } = require("runtime/intl/number-parts");
const { Options } = require("runtime/intl/options");
const { mergeLiterals, textOf } = require("runtime/intl/parts");
const { Service, definedOptions } = require("runtime/intl/service");

const icu = intlNatives();

/** @typedef {ReturnType<typeof makeNumberSlots>} NumberSlots */

/** @param {Options} options */
function readStyle(options) {
  const style = options.choice("style", ["decimal", "percent", "currency", "unit"]);
  const currency = options.string("currency");
  if (currency === undefined) {
    if (style === "currency") throw new TypeError("Currency code is required with currency style.");
  } else if (!exec(/^[a-z]{3}$/i, currency)) throw new RangeError(`Invalid currency code : ${currency}`);
  const currencyDisplay = options.choice("currencyDisplay", ["symbol", "code", "narrowSymbol", "name"]);
  const currencySign = options.choice("currencySign", ["standard", "accounting"]);
  const unit = options.string("unit");
  if (unit === undefined) {
    if (style === "unit") throw new TypeError("Unit is required with unit style.");
  } else if (!require("runtime/intl/units").isWellFormedUnit(unit)) {
    throw new RangeError(`Invalid unit argument for Intl.NumberFormat() '${unit}'`);
  }
  const unitDisplay = options.choice("unitDisplay", ["short", "narrow", "long"]);
  if (style === "currency") return { style, currency: toUpperCase(currency), currencyDisplay, currencySign };
  return style === "unit" ? { style, unit, unitDisplay } : { style };
}

/** @type {(options: Options, usual: string) => string | false} */
function readGrouping(options, usual) {
  const value = options.raw("useGrouping");
  if (value === undefined) return usual;
  if (value === true || !value) return value ? "always" : false;
  const text = `${value}`;
  if (!includes(["min2", "auto", "always", "true", "false"], text))
    throw options.outOfRange("useGrouping", text);
  return text === "true" || text === "false" ? usual : text;
}

/** @param {unknown} locales @param {unknown} given */
function makeNumberSlots(locales, given, owner = "Intl.NumberFormat") {
  const requested = canonicalizeLocaleList(locales);
  const options = new Options(given, owner);
  options.checkLocaleMatcher();
  const { locale, base, keywords } = resolveLocale(requested, { nu: options.keyword("numberingSystem") });
  const style = readStyle(options);
  const notation = options.choice("notation", ["standard", "scientific", "engineering", "compact"]);
  const isCompact = notation === "compact";
  const least = style.currency && notation === "standard" ? icu.currencyDigits(style.currency) : undefined;
  const usual = { least: least ?? 0, most: least ?? (style.style === "percent" ? 0 : 3) };
  const digits = readDigitOptions(options, usual, isCompact);
  const compactDisplay = options.choice("compactDisplay", ["short", "long"]);
  const symbols = icu.numberSymbols(withKeywords(base, keywords), style.currency ?? "");
  const numberingSystem = keywords.nu ?? symbols.numberingSystem;
  return {
    locale,
    dataLocale: withKeywords(base, { nu: numberingSystem }),
    symbols,
    numberingSystem,
    ...style,
    digits,
    useGrouping: readGrouping(options, isCompact ? "min2" : "auto"),
    notation,
    compactDisplay: isCompact ? compactDisplay : undefined,
    signDisplay: options.choice("signDisplay", ["auto", "never", "always", "exceptZero", "negative"]),
    /** @type {ReturnType<typeof icu.currencyPatterns> | undefined} */
    currencyPatterns: undefined,
    /** @type {Function | undefined} */
    boundFormat: undefined,
  };
}

/** @type {(slots: NumberSlots, value: unknown) => string} */
const formatNumber = (slots, value) => textOf(numberParts(slots, toDecimal(value)));

/** @type {(slots: NumberSlots, start: unknown, end: unknown) => import("runtime/intl/native").Part[]} */
function formatRange(slots, start, end) {
  if (start === undefined) throw new TypeError("Invalid start : undefined");
  if (end === undefined) throw new TypeError("Invalid end : undefined");
  const [from, to] = [toDecimal(start), toDecimal(end)];
  if (from.special === "nan") throw new RangeError("Invalid start : NaN");
  if (to.special === "nan") throw new RangeError("Invalid end : NaN");
  return rangeParts(slots, from, to);
}

const service = new Service("NumberFormat", makeNumberSlots);

const NumberFormat = service.defineConstructor({
  resolvedOptions() {
    const slots = service.slotsOf(this, "resolvedOptions");
    const { locale, numberingSystem, style, currency, currencyDisplay, currencySign, unit, unitDisplay } =
      slots;
    const { useGrouping, notation, compactDisplay, signDisplay } = slots;
    const { counts, rounding } = describeDigitOptions(slots.digits);
    const styling = {
      locale,
      numberingSystem,
      style,
      currency,
      currencyDisplay,
      currencySign,
      unit,
      unitDisplay,
    };
    return definedOptions({
      ...styling,
      ...counts,
      useGrouping,
      notation,
      compactDisplay,
      signDisplay,
      ...rounding,
    });
  },

  /** @param {unknown} value */
  formatToParts(value) {
    return mergeLiterals(numberParts(service.slotsOf(this, "formatToParts"), toDecimal(value)));
  },

  get format() {
    const slots = service.slotsOf(this, "format");
    return (slots.boundFormat ??= (/** @type {unknown} */ value) => formatNumber(slots, value));
  },

  /** @param {unknown} start @param {unknown} end */
  formatRange(start, end) {
    return textOf(formatRange(service.slotsOf(this, "formatRange"), start, end));
  },

  /** @param {unknown} start @param {unknown} end */
  formatRangeToParts(start, end) {
    return formatRange(service.slotsOf(this, "formatRangeToParts"), start, end);
  },
});

module.exports = { NumberFormat, formatNumber, makeNumberSlots };

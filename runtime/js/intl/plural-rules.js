// https://tc39.es/ecma402/#pluralrules-objects

const { intlNatives } = require("runtime/native");
const { Number, RangeError, TypeError } = require("runtime/intrinsics");
const { toDecimal } = require("runtime/intl/decimal");
const { describeDigitOptions, readDigitOptions, toDigits } = require("runtime/intl/digit-options");
const { canonicalizeLocaleList, resolveLocale } = require("runtime/intl/locales");
const { Options } = require("runtime/intl/options");
const { Service, definedOptions } = require("runtime/intl/service");

const icu = intlNatives();

/** @param {unknown} locales @param {unknown} given */
function makeSlots(locales, given) {
  const requested = canonicalizeLocaleList(locales);
  const options = new Options(given, "Intl.PluralRules");
  options.checkLocaleMatcher();
  const type = options.choice("type", ["cardinal", "ordinal"]);
  const digits = readDigitOptions(options, { least: 0, most: 3 }, false);
  return { locale: resolveLocale(requested).locale, type, digits };
}

/** @type {(slots: ReturnType<typeof makeSlots>, number: number) => string} */
function categoryOf({ locale, type, digits }, number) {
  if (!Number.isFinite(number)) return "other";
  return icu.pluralCategory(locale, type === "ordinal", toDigits(toDecimal(number), digits).count);
}

const service = new Service("PluralRules", makeSlots);

const PluralRules = service.defineConstructor({
  resolvedOptions() {
    const { locale, type, digits } = service.slotsOf(this, "resolvedOptions");
    const { counts, rounding } = describeDigitOptions(digits);
    const pluralCategories = icu.pluralCategories(locale, type === "ordinal");
    return definedOptions({ locale, type, ...counts, pluralCategories, ...rounding });
  },

  /** @param {any} value */
  select(value) {
    return categoryOf(service.slotsOf(this, "select"), +value);
  },

  /** @param {any} start @param {any} end */
  selectRange(start, end) {
    const slots = service.slotsOf(this, "selectRange");
    if (start === undefined) throw new TypeError("Invalid startRange : undefined");
    if (end === undefined) throw new TypeError("Invalid endRange : undefined");
    const [from, to] = [+start, +end];
    if (Number.isNaN(from)) throw new RangeError("Invalid startRange : NaN");
    if (Number.isNaN(to)) throw new RangeError("Invalid endRange : NaN");
    return icu.pluralRangeCategory(slots.locale, categoryOf(slots, from), categoryOf(slots, to));
  },
});

module.exports = { PluralRules };

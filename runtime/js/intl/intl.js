// The `Intl` object. Each of its constructors is loaded when first touched.
// https://tc39.es/ecma402/#intl-object

const { RangeError, Symbol, defineProperty, filter, keys, sort, split } = require("runtime/intrinsics");
const { defineLazy } = require("runtime/webidl");
const { defineMethods } = require("runtime/intl/service");
const { CALENDARS, COLLATIONS, canonicalizeLocaleList } = require("runtime/intl/locales");

/** @type {Record<string, string>} */
const MODULES = {
  DateTimeFormat: "runtime/intl/date-time-format",
  NumberFormat: "runtime/intl/number-format",
  Collator: "runtime/intl/collator",
  PluralRules: "runtime/intl/plural-rules",
  RelativeTimeFormat: "runtime/intl/relative-time-format",
  ListFormat: "runtime/intl/list-format",
  Locale: "runtime/intl/locale",
  DisplayNames: "runtime/intl/display-names",
  Segmenter: "runtime/intl/segmenter",
  DurationFormat: "runtime/intl/duration-format",
};

const NUMBERING_SYSTEMS = `adlm arab arabext bali beng cakm deva fullwide gujr guru hanidec hmnp java khmr knda laoo
  latn limb mlym mong mtei mymr nkoo olck orya tamldec telu thai tibt vaii`;

/** ICU4X has no list of currencies, so every code is tried.
 * @param {(code: string) => unknown} isKnown */
function findCurrencies(isKnown) {
  const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const found = [];
  for (const a of letters) {
    for (const b of letters) for (const c of letters) if (isKnown(a + b + c)) found[found.length] = a + b + c;
  }
  return found;
}

const Intl = {};

defineMethods(Intl, {
  /** @param {unknown} locales */
  getCanonicalLocales(locales) {
    return canonicalizeLocaleList(locales);
  },

  /** @param {unknown} key */
  supportedValuesOf(key) {
    const icu = require("runtime/native").intlNatives();
    switch (`${key}`) {
      case "calendar":
        return [...CALENDARS];
      case "collation":
        return [...COLLATIONS];
      case "currency":
        return findCurrencies((code) => icu.displayName("en", "currency", code, false));
      case "numberingSystem":
        return filter(split(NUMBERING_SYSTEMS, /\s+/), icu.digitsOf);
      case "timeZone":
        return sort(filter(icu.timeZones(), (name) => name.includes("/") && !name.startsWith("Etc/")));
      case "unit":
        return [...require("runtime/intl/units").UNITS];
      default:
        throw new RangeError(`Invalid key : ${key}`);
    }
  },
});
for (const name of keys(MODULES)) defineLazy(Intl, name, () => require(MODULES[name])[name]);
defineProperty(Intl, Symbol.toStringTag, { value: "Intl", configurable: true });

module.exports = { Intl };

// https://tc39.es/ecma402/#collator-objects

const { intlNatives } = require("runtime/native");
const { canonicalizeLocaleList, resolveLocale, withKeywords } = require("runtime/intl/locales");
const { Options } = require("runtime/intl/options");
const { Service } = require("runtime/intl/service");

const icu = intlNatives();

/** @param {unknown} locales @param {unknown} given */
function makeCollatorSlots(locales, given, owner = "Intl.Collator") {
  const requested = canonicalizeLocaleList(locales);
  const options = new Options(given, owner);
  const usage = options.choice("usage", ["sort", "search"]);
  options.checkLocaleMatcher();
  const { locale, base, language, keywords } = resolveLocale(requested, {
    co: options.keyword("collation"),
    kn: options.boolean("numeric")?.toString(),
    kf: options.string("caseFirst", ["upper", "lower", "false"]),
  });
  const sensitivity = options.choice("sensitivity", ["variant", "base", "accent", "case"]);
  const ignorePunctuation = options.boolean("ignorePunctuation") ?? language === "th";
  const compare = icu.createCollator(withKeywords(base, keywords), sensitivity, ignorePunctuation);
  return {
    resolved: {
      locale,
      usage,
      sensitivity,
      ignorePunctuation,
      collation: keywords.co ?? "default",
      numeric: keywords.kn === "true",
      caseFirst: keywords.kf ?? (language === "da" || language === "mt" ? "upper" : "false"),
    },
    /** @type {(left: unknown, right: unknown) => number} */
    compare: (left, right) => compare(`${left}`, `${right}`),
  };
}

const service = new Service("Collator", makeCollatorSlots);

const Collator = service.defineConstructor({
  resolvedOptions() {
    return { ...service.slotsOf(this, "resolvedOptions").resolved };
  },

  get compare() {
    return service.slotsOf(this, "compare").compare;
  },
});

module.exports = { Collator, makeCollatorSlots };

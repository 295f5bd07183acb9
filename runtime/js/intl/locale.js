// https://tc39.es/ecma402/#locale-objects

const { intlNatives } = require("runtime/native");
const { RangeError, Symbol, TypeError, defineProperty, exec, filter } = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");
const { Options } = require("runtime/intl/options");
const {
  COLLATIONS,
  HOUR_CYCLES,
  TAG,
  canonicalize,
  defaultCalendar,
  joinSubtags,
  parseTag,
  withKeywords,
} = require("runtime/intl/locales");

const icu = intlNatives();

const incorrect = () => new RangeError("Incorrect locale information provided");

/** @type {(options: Options, name: string, form: RegExp) => string | undefined} */
function readSubtag(options, name, form) {
  const value = options.string(name);
  if (value !== undefined && !exec(form, value)) throw incorrect();
  return value;
}

/** @param {Options} options */
function readFirstDay(options) {
  const day = readSubtag(options, "firstDayOfWeek", /^([0-7]|[a-z\d]{3,8}(-[a-z\d]{3,8})*)$/i);
  return day?.length === 1 ? ["sun", "mon", "tue", "wed", "thu", "fri", "sat"][+day % 7] : day;
}

/** @type {(canonical: string, options: Options) => string} */
function applyOptions(canonical, options) {
  const tag = parseTag(canonical);
  const base = joinSubtags([
    readSubtag(options, "language", /^[a-z]{2,3}$/i) ?? tag.language,
    readSubtag(options, "script", /^[a-z]{4}$/i) ?? tag.script,
    readSubtag(options, "region", /^([a-z]{2}|\d{3})$/i) ?? tag.region,
    readSubtag(options, "variants", /^(-?\b([a-z\d]{5,8}|\d[a-z\d]{3})\b)+$/i) ?? tag.variants,
  ]);
  const { keywords } = tag;
  keywords.ca = options.keyword("calendar") ?? keywords.ca;
  keywords.co = options.keyword("collation") ?? keywords.co;
  keywords.fw = readFirstDay(options) ?? keywords.fw;
  keywords.hc = options.string("hourCycle", HOUR_CYCLES) ?? keywords.hc;
  keywords.kf = options.string("caseFirst", ["upper", "lower", "false"]) ?? keywords.kf;
  keywords.kn = options.boolean("numeric")?.toString() ?? keywords.kn;
  keywords.nu = options.keyword("numberingSystem") ?? keywords.nu;
  return canonicalize(withKeywords(base, keywords, tag.attributes) + tag.others);
}

class Locale {
  #text;
  #tag;

  /** @param {any} tag @param {unknown} options */
  constructor(tag, options = undefined) {
    if (typeof tag !== "string" && !isObject(tag)) {
      throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
    }
    const canonical = /** @type {any} */ (tag)[TAG] ?? icu.canonicalizeLocale(`${tag}`);
    if (canonical === undefined) throw incorrect();
    this.#text = applyOptions(canonical, new Options(options, "Intl.Locale"));
    this.#tag = parseTag(this.#text);
    /** @type {any} */ (this)[TAG] = this.#text;
  }

  toString() {
    return this.#text;
  }
  maximize() {
    return new Locale(icu.withLikelySubtags(this.#text, true));
  }
  minimize() {
    return new Locale(icu.withLikelySubtags(this.#text, false));
  }

  get baseName() {
    const { language, script, region, variants } = this.#tag;
    return joinSubtags([language, script, region, variants]);
  }
  get language() {
    return this.#tag.language;
  }
  get script() {
    return this.#tag.script;
  }
  get region() {
    return this.#tag.region;
  }
  get variants() {
    return this.#tag.variants;
  }
  get calendar() {
    return this.#tag.keywords.ca;
  }
  get caseFirst() {
    return this.#tag.keywords.kf;
  }
  get collation() {
    return this.#tag.keywords.co;
  }
  get firstDayOfWeek() {
    return this.#tag.keywords.fw;
  }
  get hourCycle() {
    return this.#tag.keywords.hc;
  }
  get numeric() {
    return this.#tag.keywords.kn === "true";
  }
  get numberingSystem() {
    return this.#tag.keywords.nu;
  }

  getCalendars() {
    return [this.#tag.keywords.ca ?? defaultCalendar(this.#text)];
  }
  getCollations() {
    const { co } = this.#tag.keywords;
    return co ? [co] : filter(COLLATIONS, (collation) => icu.hasCollation(this.#text, collation));
  }
  getHourCycles() {
    return [this.#tag.keywords.hc ?? require("runtime/intl/date-patterns").defaultHourCycle(this.#text)];
  }
  getNumberingSystems() {
    return [this.#tag.keywords.nu ?? icu.numberSymbols(this.#text, "").numberingSystem];
  }
  getTextInfo() {
    return { direction: icu.isRightToLeft(this.#text) ? "rtl" : "ltr" };
  }
  getWeekInfo() {
    return icu.weekInfo(this.#text);
  }
}

defineProperty(Locale.prototype, Symbol.toStringTag, { value: "Intl.Locale", configurable: true });

module.exports = { Locale };

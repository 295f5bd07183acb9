// Language tags, and the choice among those that a script asks for.
// https://tc39.es/ecma402/#sec-locale-and-parameter-negotiation

const { intlNatives, privateSymbol } = require("runtime/native");
const {
  Object,
  RangeError,
  TypeError,
  create,
  exec,
  filter,
  find,
  includes,
  join,
  keys,
  map,
  push,
  sort,
  split,
} = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");
const { settings } = require("runtime/settings");
const { Options } = require("runtime/intl/options");

const icu = intlNatives();

/** On an `Intl.Locale`: its tag. */
const TAG = /** @type {any} */ (privateSymbol("locale"));

const CALENDARS = ["buddhist", "chinese", "gregory", "iso8601", "japanese", "persian"];
const COLLATIONS = split("compat dict emoji eor phonebk phonetic pinyin stroke trad unihan zhuyin", " ");
const HOUR_CYCLES = ["h11", "h12", "h23", "h24"];

/** @typedef {Record<string, string | undefined>} Keywords Those of `-u-`. One that stands alone is "true". */

/**
 * @typedef {object} Tag
 * @property {string} language
 * @property {string | undefined} script
 * @property {string | undefined} region
 * @property {string | undefined} variants
 * @property {string} attributes What stands between `-u` and the keywords.
 * @property {Keywords} keywords
 * @property {string} others The other extensions, each with its leading hyphen.
 */

/** @type {(canonical: string) => Tag} */
function parseTag(canonical) {
  const [, language, script, region, variants, before, unicode = "", after] = /** @type {string[]} */ (
    exec(
      /^(\w+)(?:-([A-Z][a-z]{3}))?(?:-([A-Z]{2}|\d{3})\b)?(?:-(\w{4,}(?:-\w{4,})*))?((?:-[^ux](?:-\w{2,})+)*)(?:-u((?:-\w{2,})+))?(.*)$/,
      canonical,
    )
  );
  /** @type {Keywords} */
  const keywords = create(null);
  const keyword = /-(\w\w)\b(?:-(\w{3,}(?:-\w{3,})*))?/g;
  for (let match; (match = exec(keyword, unicode));) keywords[match[1]] = match[2] ?? "true";
  const attributes = exec(/^(-\w{3,})*/, unicode)?.[0] ?? "";
  return { language, script, region, variants, attributes, keywords, others: before + after };
}

/** @type {(subtags: (string | undefined)[]) => string} */
const joinSubtags = (subtags) => join(filter(subtags, Boolean), "-");

/** @type {(base: string, keywords: Keywords, attributes?: string) => string} */
function withKeywords(base, keywords, attributes = "") {
  const present = sort(filter(keys(keywords), (key) => keywords[key] !== undefined));
  const pairs = map(present, (key) => (keywords[key] === "true" ? `-${key}` : `-${key}-${keywords[key]}`));
  return attributes || pairs.length > 0 ? `${base}-u${attributes}${join(pairs, "")}` : base;
}

/** @param {string} tag */
function canonicalize(tag) {
  const canonical = exec(/^[a-z][a-z\d-]*$/i, tag) && icu.canonicalizeLocale(tag);
  // ICU4X refuses the languages of five to eight letters, such as "default", which have no data anyway.
  const result = canonical || exec(/^[a-z]{5,8}$/i, tag)?.[0].toLowerCase();
  if (!result) throw new RangeError(`Invalid language tag: ${tag}`);
  return result;
}

/** @type {(locales: any) => string[]} */
function canonicalizeLocaleList(locales) {
  if (locales === undefined) return [];
  if (locales === null) throw new TypeError("Cannot convert undefined or null to object");
  const list = typeof locales === "string" || locales[TAG] ? [locales] : Object(locales);
  /** @type {string[]} */
  const tags = [];
  for (let i = 0, length = +list.length; i + 1 <= length; i++) {
    if (!(i in list)) continue;
    const locale = list[i];
    if (typeof locale !== "string" && !isObject(locale))
      throw new TypeError("Language ID should be string or object.");
    const tag = /** @type {any} */ (locale)[TAG] ?? canonicalize(`${locale}`);
    if (!includes(tags, tag)) push(tags, tag);
  }
  return tags;
}

/** @param {string} locale */
const hasLanguage = (locale) => icu.isAvailableLocale(split(locale, "-")[0]);

/** @type {(locales: unknown, options: unknown) => string[]} */
function supportedLocales(locales, options) {
  const requested = canonicalizeLocaleList(locales);
  new Options(options, "supportedLocalesOf").checkLocaleMatcher();
  return filter(requested, hasLanguage);
}

/** @type {Record<string, (value: string, base: string) => boolean>} */
const IS_SUPPORTED = {
  ca: (value) => includes(CALENDARS, value),
  co: (value, base) => includes(COLLATIONS, value) && icu.hasCollation(base, value),
  hc: (value) => includes(HOUR_CYCLES, value),
  kf: (value) => includes(["upper", "lower", "false"], value),
  kn: (value) => value === "true" || value === "false",
  nu: (value) => icu.digitsOf(value) !== undefined,
};

/**
 * `base` has no keywords, `locale` those that were asked for in the tag and hold, and `keywords` all that hold.
 * @param {string[]} requested
 * @param {Keywords} [fromOptions] Has each key that matters. A value overrides the tag's.
 */
function resolveLocale(requested, fromOptions = {}) {
  const tag = parseTag(
    find(requested, hasLanguage) ??
      icu.canonicalizeLocale(settings.emulated.locale ?? settings.language) ??
      "en-US",
  );
  const whole = joinSubtags([tag.language, tag.script, tag.region]);
  const base = icu.isAvailableLocale(whole) ? whole : tag.language;
  /** @type {Keywords} */
  const keywords = create(null);
  /** @type {Keywords} */
  const kept = create(null);
  for (const key of keys(fromOptions)) {
    const values = [fromOptions[key], tag.keywords[key]];
    keywords[key] = find(values, (value) => value !== undefined && IS_SUPPORTED[key](value, base));
    if (keywords[key] === tag.keywords[key]) kept[key] = keywords[key];
  }
  return { locale: withKeywords(base, kept), base, language: tag.language, keywords };
}

/**
 * The calendar that a locale's region prefers.
 * @param {string} locale
 */
function defaultCalendar(locale) {
  const { region } = parseTag(icu.withLikelySubtags(locale, true));
  if (region === "TH") return "buddhist";
  return region === "IR" || region === "AF" ? "persian" : "gregory";
}

module.exports = {
  CALENDARS,
  COLLATIONS,
  HOUR_CYCLES,
  TAG,
  canonicalize,
  canonicalizeLocaleList,
  defaultCalendar,
  joinSubtags,
  parseTag,
  resolveLocale,
  supportedLocales,
  withKeywords,
};

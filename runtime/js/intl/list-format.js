// https://tc39.es/ecma402/#listformat-objects

const { intlNatives } = require("runtime/native");
const { String, TypeError, map, push, toWellFormed } = require("runtime/intrinsics");
const { canonicalizeLocaleList, resolveLocale } = require("runtime/intl/locales");
const { Options, STYLES } = require("runtime/intl/options");
const { textOf } = require("runtime/intl/parts");
const { Service } = require("runtime/intl/service");

const icu = intlNatives();

const service = new Service("ListFormat", (locales, given) => {
  const requested = canonicalizeLocaleList(locales);
  const options = new Options(given, "Intl.ListFormat", true);
  options.checkLocaleMatcher();
  return {
    locale: resolveLocale(requested).locale,
    type: options.choice("type", ["conjunction", "disjunction", "unit"]),
    style: options.choice("style", STYLES),
  };
});

/** @param {object} receiver @param {string} method @param {Iterable<unknown>} list */
function listParts(receiver, method, list = []) {
  const { locale, type, style } = service.slotsOf(receiver, method);
  /** @type {string[]} */
  const items = [];
  for (const item of list) {
    if (typeof item !== "string")
      throw new TypeError(`Iterable yielded ${String(item)} which is not a string`);
    push(items, item);
  }
  // Each item comes back as it was given, lone surrogates and all.
  let next = 0;
  const parts = icu.listParts(locale, type, style, map(items, toWellFormed));
  return map(parts, (part) => (part.type === "element" ? { ...part, value: items[next++] } : part));
}

const ListFormat = service.defineConstructor({
  resolvedOptions() {
    return { ...service.slotsOf(this, "resolvedOptions") };
  },

  /** @param {any} list */
  format(list) {
    return textOf(listParts(this, "format", list));
  },

  /** @param {any} list */
  formatToParts(list) {
    return listParts(this, "formatToParts", list);
  },
});

module.exports = { ListFormat };

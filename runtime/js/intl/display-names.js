// https://tc39.es/ecma402/#intl-displaynames-objects

const { intlNatives } = require("runtime/native");
const { RangeError, TypeError, exec, slice, toLowerCase, toUpperCase } = require("runtime/intrinsics");
const { canonicalizeLocaleList, resolveLocale } = require("runtime/intl/locales");
const { Options, STYLES } = require("runtime/intl/options");
const { Service, definedOptions } = require("runtime/intl/service");

const icu = intlNatives();

/** @type {Record<string, (code: string) => string | null | undefined>} Nothing for a code that is not well formed. */
const CANONICAL_CODE = {
  language: (code) => (exec(/-\w-/, code) ? undefined : icu.canonicalizeLocale(code)),
  region: (code) => exec(/^([a-z]{2}|\d{3})$/i, code) && toUpperCase(code),
  script: (code) => exec(/^[a-z]{4}$/i, code) && toUpperCase(code[0]) + toLowerCase(slice(code, 1)),
  currency: (code) => exec(/^[a-z]{3}$/i, code) && toUpperCase(code),
  calendar: (code) => exec(/^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i, code) && toLowerCase(code),
  dateTimeField: (code) =>
    exec(
      /^(era|year|quarter|month|weekOfYear|weekday|day|dayPeriod|hour|minute|second|timeZoneName)$/,
      code,
    )?.[0],
};

const service = new Service("DisplayNames", (locales, given) => {
  const requested = canonicalizeLocaleList(locales);
  const options = new Options(given, "Intl.DisplayNames", true);
  options.checkLocaleMatcher();
  const style = options.choice("style", STYLES);
  const type = options.string("type", [
    "language",
    "region",
    "script",
    "currency",
    "calendar",
    "dateTimeField",
  ]);
  if (type === undefined) throw new TypeError("invalid_argument");
  const fallback = options.choice("fallback", ["code", "none"]);
  const display = options.choice("languageDisplay", ["dialect", "standard"]);
  const languageDisplay = type === "language" ? display : undefined;
  return { locale: resolveLocale(requested).locale, style, type, fallback, languageDisplay };
});

const DisplayNames = service.defineConstructor(
  {
    resolvedOptions() {
      return definedOptions(service.slotsOf(this, "resolvedOptions"));
    },

    /** @param {unknown} given */
    of(given) {
      const { locale, style, type, fallback, languageDisplay } = service.slotsOf(this, "of");
      const code = CANONICAL_CODE[type](`${given}`);
      if (!code) throw new RangeError("invalid_argument");
      // ICU4X has no names for calendars and fields.
      const hasNames = type !== "calendar" && type !== "dateTimeField";
      const kind = languageDisplay === "dialect" ? "dialect" : type;
      const name = hasNames ? icu.displayName(locale, kind, code, style !== "long") : undefined;
      if (name !== undefined && name !== code) return name;
      return fallback === "code" ? code : undefined;
    },
  },
  2,
);

module.exports = { DisplayNames };

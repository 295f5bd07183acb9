// https://tc39.es/ecma402/#datetimeformat-objects

const { intlNatives, scope } = require("runtime/native");
const {
  Date,
  Number,
  RangeError,
  TypeError,
  create,
  dateValue,
  find,
  keys,
  map,
  replaceAll,
} = require("runtime/intrinsics");
const { dateParts } = require("runtime/intl/date-parts");
const { choosePattern, defaultHourCycle, fieldOf, widthOf } = require("runtime/intl/date-patterns");
const {
  HOUR_CYCLES,
  canonicalizeLocaleList,
  defaultCalendar,
  resolveLocale,
  withKeywords,
} = require("runtime/intl/locales");
const { Options, STYLES } = require("runtime/intl/options");
const { textOf } = require("runtime/intl/parts");
const { Service, definedOptions } = require("runtime/intl/service");
const { toTimeZone } = require("runtime/intl/time-zone");

const icu = intlNatives();

/** @typedef {ReturnType<typeof makeDateSlots>} DateSlots */

const NUMBERS = ["2-digit", "numeric"];
/** @type {Record<string, string[] | undefined>} In the order in which they are read and resolved. */
const FIELDS = {
  weekday: STYLES,
  era: STYLES,
  year: NUMBERS,
  month: [...NUMBERS, ...STYLES],
  day: NUMBERS,
  dayPeriod: STYLES,
  hour: NUMBERS,
  minute: NUMBERS,
  second: NUMBERS,
  fractionalSecondDigits: undefined,
  timeZoneName: ["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"],
};
const DATE_FIELDS = ["weekday", "year", "month", "day"];
const TIME_FIELDS = ["dayPeriod", "hour", "minute", "second", "fractionalSecondDigits"];
const LENGTHS = ["full", "long", "medium", "short"];

/**
 * Unless the options have a field of the kind that is `required`, those of `defaults` are added.
 * @typedef {{ owner: string, required: "date" | "time" | "any", defaults: "date" | "time" | "all" }} Use
 */

/** @type {Use} */
const AS_CONSTRUCTOR = { owner: "Intl.DateTimeFormat", required: "any", defaults: "date" };

/** @param {Options} options @param {Use} use */
function readFields(options, { required, defaults }) {
  /** @type {Record<string, any>} */
  const fields = create(null);
  for (const name of keys(FIELDS))
    fields[name] = FIELDS[name] ? options.string(name, FIELDS[name]) : options.integer(name, 1, 3);
  options.string("formatMatcher", ["basic", "best fit"]);
  const [dateStyle, timeStyle] = [options.string("dateStyle", LENGTHS), options.string("timeStyle", LENGTHS)];
  const firstOf = (/** @type {string[]} */ names) => find(names, (name) => fields[name] !== undefined);

  if (dateStyle || timeStyle) {
    const explicit = firstOf(keys(FIELDS));
    if (explicit)
      throw new TypeError(
        `Can't set option ${explicit} when ${dateStyle ? "dateStyle" : "timeStyle"} is used`,
      );
    if (required === "date" && timeStyle) throw new TypeError("Invalid option : timeStyle");
    if (required === "time" && dateStyle) throw new TypeError("Invalid option : dateStyle");
    if (timeStyle === "full" || timeStyle === "long")
      fields.timeZoneName = timeStyle === "full" ? "long" : "short";
  } else if (!(
    (required !== "time" && firstOf(DATE_FIELDS)) ||
    (required !== "date" && firstOf(TIME_FIELDS))
  )) {
    if (defaults !== "time") fields.year = fields.month = fields.day = "numeric";
    if (defaults !== "date") fields.hour = fields.minute = fields.second = "numeric";
  }
  return { fields, dateStyle, timeStyle };
}

/** @param {unknown} locales @param {unknown} given */
function makeDateSlots(locales, given, use = AS_CONSTRUCTOR) {
  const requested = canonicalizeLocaleList(locales);
  const options = new Options(given, use.owner);
  options.checkLocaleMatcher();
  const [ca, nu, hour12] = [
    options.keyword("calendar"),
    options.keyword("numberingSystem"),
    options.boolean("hour12"),
  ];
  const cycle = options.string("hourCycle", HOUR_CYCLES);
  const { locale, base, language, keywords } = resolveLocale(
    requested,
    hour12 === undefined ? { ca, nu, hc: cycle } : { ca, nu },
  );
  const timeZone = toTimeZone(options.string("timeZone"));
  const hourCycle = hour12 === undefined ? (keywords.hc ?? defaultHourCycle(base)) : hour12 ? "h12" : "h23";
  const request = {
    base,
    language,
    calendar: keywords.ca ?? defaultCalendar(base),
    hourCycle,
    ...readFields(options, use),
  };
  return {
    locale,
    dataLocale: withKeywords(base, { nu: keywords.nu }),
    numberingSystem: keywords.nu ?? icu.numberSymbols(base, "").numberingSystem,
    timeZone,
    request,
    items: choosePattern(request),
    /** @type {Function | undefined} */
    boundFormat: undefined,
  };
}

/** @param {any} date */
function toTime(date) {
  const time = dateValue(date === undefined ? new Date() : new Date(+date));
  if (Number.isNaN(time)) throw new RangeError("Invalid time value");
  return time;
}

/**
 * Pages parse dates, so Chromium writes ordinary spaces for CLDR's narrow ones. Node does so only in `format`.
 * @param {string} text
 */
const withPlainSpaces = (text) => replaceAll(text, /[\u2009\u202f]/g, " ");

/** @param {import("runtime/intl/native").Part[]} parts */
const finishParts = (parts) =>
  scope === "node" ? parts : map(parts, (part) => ({ ...part, value: withPlainSpaces(part.value) }));

/** @type {(slots: DateSlots, date: unknown) => string} */
const formatDate = (slots, date) => withPlainSpaces(textOf(dateParts(slots, toTime(date))));

/** @param {DateSlots} slots @param {unknown} start @param {unknown} end */
function formatRange(slots, start, end) {
  if (start === undefined) throw new TypeError("Invalid startDate : undefined");
  if (end === undefined) throw new TypeError("Invalid endDate : undefined");
  return finishParts(require("runtime/intl/date-range").dateRangeParts(slots, toTime(start), toTime(end)));
}

/** @param {DateSlots} slots */
function resolvedFields({ items, request: { fields, dateStyle, timeStyle } }) {
  if (dateStyle || timeStyle) return { dateStyle, timeStyle };
  /** @type {Record<string, unknown>} */
  const resolved = {};
  for (const name of keys(FIELDS)) {
    const item = fields[name] && name !== "timeZoneName" && fieldOf(items, name);
    resolved[name] = item ? widthOf(item) : fields[name];
  }
  return resolved;
}

const service = new Service("DateTimeFormat", makeDateSlots);

const DateTimeFormat = service.defineConstructor({
  resolvedOptions() {
    const slots = service.slotsOf(this, "resolvedOptions");
    const { locale, numberingSystem, timeZone, items, request } = slots;
    const { calendar, hourCycle } = request;
    const clock = fieldOf(items, "hour") && { hourCycle, hour12: hourCycle === "h11" || hourCycle === "h12" };
    return definedOptions({
      locale,
      calendar,
      numberingSystem,
      timeZone: timeZone.name,
      ...clock,
      ...resolvedFields(slots),
    });
  },

  /** @param {unknown} date */
  formatToParts(date) {
    return finishParts(dateParts(service.slotsOf(this, "formatToParts"), toTime(date)));
  },

  get format() {
    const slots = service.slotsOf(this, "format");
    return (slots.boundFormat ??= (/** @type {unknown} */ date) => formatDate(slots, date));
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

module.exports = { DateTimeFormat, formatDate, makeDateSlots };

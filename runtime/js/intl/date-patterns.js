// Finds the pattern for the options of a `DateTimeFormat`. ICU4X has patterns for the usual sets of fields in three
// lengths; the nearest one is taken, and its fields get the widths that were asked for.
// https://www.unicode.org/reports/tr35/tr35-dates.html#Date_Field_Symbol_Table

const { intlNatives } = require("runtime/native");
const { exec, filter, find, includes, map, push, repeat, replaceAll, split } = require("runtime/intrinsics");
const { withKeywords } = require("runtime/intl/locales");

/** @import { Skeleton } from "runtime/intl/native" */

const icu = intlNatives();

/**
 * A literal, or a field: then `type` is that of its part, and `value` its letters.
 * @typedef {import("runtime/intl/native").Part} Item
 */

/**
 * @typedef {object} Request
 * @property {string} base The locale.
 * @property {string} language
 * @property {string} calendar
 * @property {string} hourCycle
 * @property {Record<string, any>} fields The options from `weekday` to `timeZoneName`.
 * @property {string | undefined} dateStyle
 * @property {string | undefined} timeStyle
 */

/** @type {Record<string, string>} */
// prettier-ignore
const TYPES = {
  G: "era", y: "year", u: "year", r: "relatedYear", U: "yearName", M: "month", L: "month", d: "day",
  E: "weekday", e: "weekday", c: "weekday", a: "dayPeriod", b: "dayPeriod", B: "dayPeriod",
  h: "hour", H: "hour", K: "hour", k: "hour", m: "minute", s: "second", S: "fractionalSecond", z: "timeZoneName",
};
/** @type {Record<string, number>} */
const WIDTHS = { numeric: 1, "2-digit": 2, short: 3, long: 4, narrow: 5 };
/** @type {Record<string, string>} */
const HOUR_LETTERS = { h11: "K", h12: "h", h23: "H", h24: "k" };

/**
 * ICU4X's numeric dates are those of the short style. These locales pad a field in that style, but not in a plain
 * numeric date.
 * @type {Record<string, string[] | undefined>}
 */
const UNPADDED = {
  month: split("am be cs cy da de en-IE en-IN es-MX et gl id ja ka ms my nb nl no si sl sw te vi", " "),
};
UNPADDED.day = [...(UNPADDED.month ?? []), "lv", "pl"];

/** @type {(pattern: string, inserted?: Item[][]) => Item[]} `inserted[n]` takes the place of `{n}`. */
function parsePattern(pattern, inserted = []) {
  /** @type {Item[]} */
  const items = [];
  const token = /([a-zA-Z])\1*|\{(\d)\}|'((?:\\'|[^'])*)'|[^a-zA-Z'{]+/g;
  for (let match; (match = exec(token, pattern));) {
    if (match[1]) push(items, { type: TYPES[match[1]], value: match[0] });
    else if (match[2]) push(items, ...inserted[+match[2]]);
    else push(items, { type: "literal", value: replaceAll(match[3] ?? match[0], "\\'", "'") });
  }
  return items;
}

/** @type {(items: Item[], type: string) => Item | undefined} */
const fieldOf = (items, type) => find(items, (item) => item.type === type);

/** @type {(item: Item | undefined) => boolean} */
const isText = (item) => item !== undefined && item.value.length >= 3 && item.value.length <= 6;

/** @type {(item: Item, width: number, letter?: string) => Item} */
const withWidth = ({ type, value }, width, letter = value[0]) => ({ type, value: repeat(letter, width) });

/** @param {string} locale */
function defaultHourCycle(locale) {
  const hour = fieldOf(parsePattern(icu.datePattern(locale, "gregory", ["", "", "", "minute"])), "hour");
  return find(["h11", "h12"], (cycle) => HOUR_LETTERS[cycle] === hour?.value[0]) ?? "h23";
}

/** @type {(request: Request) => string} */
const patternLocale = ({ base, hourCycle }) =>
  withKeywords(base, { hc: hourCycle === "h11" || hourCycle === "h12" ? "h12" : "h23" });

/** @type {(request: Request, skeleton: Skeleton) => Item[]} */
const patternFor = (request, skeleton) =>
  parsePattern(icu.datePattern(patternLocale(request), request.calendar, skeleton));

/** @type {(request: Request) => Skeleton | undefined} */
function dateSkeleton(request) {
  const { fields, dateStyle } = request;
  if (dateStyle) return dateStyle === "full" ? ["YMDE", "long", "", ""] : ["YMD", dateStyle, "", ""];
  const { weekday, era, year, month, day } = fields;
  const letters = (year || era ? "Y" : "") + (month || (year && day) ? "M" : "") + (day ? "D" : "");
  const names = weekday && (day || !letters) ? `${letters}E` : letters;
  if (!names) return undefined;
  const yearStyle = era ? "era" : year ? "full" : "";
  // Korean's plain numeric date is that of its medium style.
  const isLikeMedium = request.language === "ko" && names === "YMD";
  if (!(WIDTHS[month] >= 3)) return [names, isLikeMedium ? "medium" : "short", yearStyle, ""];
  /** @type {Skeleton} */
  const medium = [names, "medium", yearStyle, ""];
  // Some locales write the medium style in numbers.
  const isMedium = month !== "long" && isText(fieldOf(patternFor(request, medium), "month"));
  return isMedium ? medium : [names, "long", yearStyle, ""];
}

/** @type {(request: Request, item: Item) => Item} */
function adjustDateField({ fields, base, language }, item) {
  const width = WIDTHS[fields[item.type]];
  if (!width || item.value.length > 6) return item;
  if (item.type === "weekday") return withWidth(item, width, item.value[0] === "c" ? "c" : "E");
  // The literals around a month suit either a name or a number, as in "M月".
  if (item.type === "month" && isText(item) !== width >= 3) return item;
  const unpadded = UNPADDED[item.type] ?? [];
  const keepsPadding =
    item.type !== "year" &&
    !(WIDTHS[fields.month] >= 3) &&
    !includes(unpadded, language) &&
    !includes(unpadded, base);
  return width === 1 && keepsPadding ? item : withWidth(item, width);
}

/** @type {(request: Request, skeleton: Skeleton) => Item[]} */
function datePattern(request, skeleton) {
  let items = patternFor(request, skeleton);
  if (request.dateStyle) return items;
  const { weekday, month, year, era } = request.fields;
  // A few of the patterns with an era have no year that ICU4X can read.
  if (era && year && fieldOf(items, "era") && !fieldOf(items, "year"))
    items = parsePattern("{0} G", [patternFor(request, [skeleton[0], skeleton[1], "full", ""])]);
  if (era && !year) items = filter(items, ({ type }) => type === "era");
  if (weekday && !fieldOf(items, "weekday")) items = parsePattern("{0} E", [items]);
  if (WIDTHS[month] >= 3 && skeleton[0] === "M" && items.length === 1) items = parsePattern("LLL");
  return map(items, (item) => adjustDateField(request, item));
}

/** @type {(request: Request) => Skeleton | undefined} */
function timeSkeleton({ fields, timeStyle }) {
  const last = timeStyle
    ? timeStyle === "short"
      ? "minute"
      : "second"
    : find(["second", "minute", "hour"], (name) => fields[name]);
  return last === undefined ? undefined : ["", "medium", "", last];
}

/** @type {(request: Request, skeleton: Skeleton | undefined) => Item[]} */
function timePattern(request, skeleton) {
  const { fields, hourCycle, timeStyle } = request;
  let items = skeleton ? patternFor(request, skeleton) : [];
  if (!timeStyle && !fields.hour) {
    const at = (/** @type {string} */ type) => items.findIndex((item) => item.type === type);
    if (fields.minute && fields.second) items = items.slice(at("minute"), at("second") + 1);
    else items = parsePattern(fields.minute ? "m" : fields.second ? "s" : fields.dayPeriod ? "B" : "");
  }
  const fraction = repeat("S", fields.fractionalSecondDigits ?? 0);
  if (!skeleton && fraction) return parsePattern(fraction);
  return items.flatMap((item) => {
    if (item.type === "hour") {
      const isUnpadded =
        fields.hour === "numeric" &&
        fields.minute === "2-digit" &&
        hourCycle === defaultHourCycle(request.base);
      const width = fields.hour === "2-digit" ? 2 : isUnpadded ? 1 : item.value.length;
      return withWidth(item, width, HOUR_LETTERS[hourCycle]);
    }
    if (item.type === "weekday") return adjustDateField(request, item);
    if (item.type === "dayPeriod" && fields.dayPeriod) return withWidth(item, WIDTHS[fields.dayPeriod], "B");
    if (item.type !== "second" || !fraction) return item;
    return [
      item,
      { type: "literal", value: icu.numberSymbols(request.base, "").decimal },
      ...parsePattern(fraction),
    ];
  });
}

/**
 * @type {(request: Request) => Item[]}
 */
function choosePattern(request) {
  const { base, fields, dateStyle } = request;
  const [ofDate, ofTime] = [dateSkeleton(request), timeSkeleton(request)];
  // A weekday and a time have patterns of their own.
  const isJoint = ofDate?.[0] === "E" && fields.hour;
  const date = ofDate && !isJoint ? datePattern(request, ofDate) : [];
  let time = timePattern(request, isJoint && ofTime ? ["E", "medium", "", ofTime[3]] : ofTime);
  if (fields.timeZoneName) {
    const zone = parsePattern("z");
    time = time.length > 0 ? parsePattern(icu.joiningPattern(base, "mtz"), [time, zone, zone]) : zone;
  }
  const style =
    dateStyle ?? { long: "long", short: "medium" }[/** @type {"long"} */ (fields.month)] ?? "short";
  const joining = icu.joiningPattern(base, `${style === "full" ? "l" : style[0]}dt`);
  return date.length > 0 && time.length > 0 ? parsePattern(joining, [time, date]) : [...date, ...time];
}

/**
 * The option that a field of a pattern stands for, as `resolvedOptions` has it.
 * @type {(item: Item) => string}
 */
function widthOf({ type, value: { length } }) {
  if (length === 4 || length === 5) return length === 4 ? "long" : "narrow";
  if (length === 3 || type === "era" || type === "weekday" || type === "dayPeriod") return "short";
  return length === 2 ? "2-digit" : "numeric";
}

module.exports = { choosePattern, defaultHourCycle, fieldOf, widthOf };

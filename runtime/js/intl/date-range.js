// Writes a range of dates, with what both ends share only once: "Jan 5 – 8, 2024". ICU4X's patterns for ranges are
// unfinished, so the pattern for one date is used. https://tc39.es/ecma402/#sec-partitiondatetimerangepattern

const { intlNatives } = require("runtime/native");
const { exec, find, includes, map } = require("runtime/intrinsics");
const { dateParts } = require("runtime/intl/date-parts");
const { choosePattern, fieldOf } = require("runtime/intl/date-patterns");
const { asLiteral, textOf } = require("runtime/intl/parts");

/** @import { Part } from "runtime/intl/native" */
/** @import { DateSlots as Slots } from "runtime/intl/date-time-format" */

const icu = intlNatives();

/** @type {(source: string, parts: Part[]) => Part[]} */
const from = (source, parts) => map(parts, (part) => ({ ...part, source }));

/**
 * The largest of year, month and day that differs.
 * @type {(slots: Slots, times: number[]) => string | undefined}
 */
function greatestDifference({ dataLocale, request, timeZone }, times) {
  const [start, end] = map(times, (time) => time + timeZone.offsetAt(time) * 1000);
  /** @type {(letter: string, time: number) => unknown} */
  const field = (letter, time) => icu.dateField(dataLocale, request.calendar, letter, time);
  return find(["y", "M", "d"], (letter) => field(letter, start) !== field(letter, end));
}

/**
 * Adds the larger fields without which the ends could not be told apart.
 * @type {(slots: Slots, difference: string | undefined) => Slots}
 */
function withLargerFields(slots, difference) {
  const { request, items } = slots;
  if (!difference || request.dateStyle) return slots;
  const fields = { ...request.fields };
  const hasTime = fieldOf(items, "hour") || fieldOf(items, "minute");
  if (hasTime && !fields.day && !fields.weekday) fields.year = fields.month = fields.day = "numeric";
  if (fields.day && difference !== "d") fields.month ??= "numeric";
  if (fields.month && difference === "y") fields.year ??= "numeric";
  return { ...slots, items: choosePattern({ ...request, fields }) };
}

/**
 * The types of the parts that may be written once.
 * @type {(slots: Slots, difference: string | undefined) => string[]}
 */
function shareableTypes({ items }, difference) {
  const ofYear = ["era", "year", "relatedYear", "yearName"];
  if (!difference)
    return [
      ...ofYear,
      "month",
      "day",
      "weekday",
      ...(fieldOf(items, "second") ? [] : ["dayPeriod", "timeZoneName"]),
    ];
  const hasMonthName = (fieldOf(items, "month")?.value.length ?? 0) >= 3;
  if (fieldOf(items, "hour") || !hasMonthName) return [];
  return difference === "y" ? ["era"] : difference === "M" ? ofYear : [...ofYear, "month"];
}

/** @type {(given: Slots, start: number, end: number) => Part[]} */
function dateRangeParts(given, start, end) {
  const difference = greatestDifference(given, [start, end]);
  const slots = withLargerFields(given, difference);
  const [first, second] = [dateParts(slots, start), dateParts(slots, end)];
  if (textOf(first) === textOf(second)) return from("shared", first);

  const shareable = shareableTypes(slots, difference);
  /** @type {(part: Part, i: number) => boolean} */
  const standsTwice = ({ type, value }, i) =>
    type !== "literal" && !(includes(shareable, type) && value === second[i].value);
  const head = first.findIndex(standsTwice);
  const tail = first.findLastIndex(standsTwice) + 1;
  // A mark such as the dot of "5." or the 日 of "5日" belongs to its field.
  const mark = (first[tail]?.type === "literal" && exec(/^[^\s,]+/, first[tail].value)?.[0]) || "";
  const isWhole = shareable.length === 0;
  return [
    ...from("shared", isWhole ? [] : first.slice(0, head)),
    ...from("startRange", isWhole ? first : [...first.slice(head, tail), ...asLiteral(mark)]),
    ...from("shared", asLiteral("\u2009–\u2009")),
    ...from("endRange", isWhole ? second : second.slice(head, tail)),
    ...from("shared", isWhole ? [] : second.slice(tail)),
  ];
}

module.exports = { dateRangeParts };

// Writes an instant by a pattern. https://tc39.es/ecma402/#sec-formatdatetimepattern

const { intlNatives } = require("runtime/native");
const { map, replaceAll, slice } = require("runtime/intrinsics");
const { mergeLiterals } = require("runtime/intl/parts");

/** @import { Part } from "runtime/intl/native" */
/** @import { DateSlots as Slots } from "runtime/intl/date-time-format" */

const icu = intlNatives();

const HOUR = 3_600_000;

/** @type {(number: number, divisor: number) => number} */
const modulo = (number, divisor) => ((number % divisor) + divisor) % divisor;

/** @type {(slots: Slots, text: string) => string} */
const inOwnDigits = ({ numberingSystem }, text) =>
  require("runtime/intl/number-parts").inOwnDigits(text, numberingSystem);

/** @type {(slots: Slots, item: Part, time: number, offset: number) => string} */
function fieldText(slots, { type, value: letters }, time, offset) {
  const { dataLocale, request, timeZone } = slots;
  const wallTime = time + offset * 1000;
  if (type === "timeZoneName")
    return icu.timeZoneName(dataLocale, request.fields.timeZoneName, timeZone.name, offset, time);
  if (type === "fractionalSecond")
    return inOwnDigits(slots, slice(`${1000 + modulo(wallTime, 1000)}`, 1, 1 + letters.length));
  // ICU4X has no clock from 1 to 24.
  if (letters[0] === "k" && modulo(wallTime, 24 * HOUR) < HOUR) return inOwnDigits(slots, "24");
  /** @param {string} field */
  const write = (field) => icu.dateField(dataLocale, request.calendar, field, wallTime);
  // Not every locale has words for more periods than the two halves of a day.
  return write(replaceAll(letters, "k", "H")) ?? (type === "dayPeriod" ? write("a") : undefined) ?? "";
}

/** @type {(slots: Slots, time: number) => Part[]} */
function dateParts(slots, time) {
  const offset = slots.timeZone.offsetAt(time);
  const parts = map(slots.items, (item) =>
    item.type === "literal" ? item : { type: item.type, value: fieldText(slots, item, time, offset) },
  );
  return mergeLiterals(parts);
}

module.exports = { dateParts };

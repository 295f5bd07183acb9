// V8 ends a date's text with the name of its time zone, which tests of time zones look for. QuickJS does not.

const { intlNatives } = require("runtime/native");
const { Date, dateValue, defineProperty, uncurry } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");

const icu = intlNatives();
const dateToString = uncurry(Date.prototype.toString);
const dateToTimeString = uncurry(Date.prototype.toTimeString);

/** @type {(text: string, date: unknown) => string} */
function withZoneName(text, date) {
  const { timeZone, locale = settings.language } = settings.emulated;
  if (timeZone === undefined || text === "Invalid Date") return text;
  const time = dateValue(date);
  return `${text} (${icu.timeZoneName(locale, "long", timeZone, icu.timeZoneOffset(timeZone, time) ?? 0, time)})`;
}

const methods = {
  toString() {
    return withZoneName(dateToString(this), this);
  },
  toTimeString() {
    return withZoneName(dateToTimeString(this), this);
  },
};

defineProperty(Date.prototype, "toString", { value: methods.toString });
defineProperty(Date.prototype, "toTimeString", { value: methods.toTimeString });

// `toLocaleString` and its two halves, for dates in the local time zone.

const { Date, Number, dateValue } = require("runtime/intrinsics");
const { languageOf, optionsOf } = require("runtime/built-ins/locale");

/** @typedef {(date: Date, language: "en" | "zh", hour12?: boolean) => string} Writer */

/** @param {number} number */
const twoDigits = (number) => (number < 10 ? `0${number}` : `${number}`);

/** @type {Writer} */
function writeDate(date, language) {
  const monthAndDay = `${date.getMonth() + 1}/${date.getDate()}`;
  return language === "zh" ? `${date.getFullYear()}/${monthAndDay}` : `${monthAndDay}/${date.getFullYear()}`;
}

/** @type {Writer} */
function writeTime(date, language, hour12 = language === "en") {
  const hours = date.getHours();
  const rest = `:${twoDigits(date.getMinutes())}:${twoDigits(date.getSeconds())}`;
  if (!hour12) return twoDigits(hours) + rest;
  const time = (hours % 12 || 12) + rest;
  if (language === "zh") return (hours < 12 ? "上午" : "下午") + time;
  return `${time} ${hours < 12 ? "AM" : "PM"}`;
}

/** @type {Writer} */
const writeBoth = (date, language, hour12) =>
  writeDate(date, language) + (language === "zh" ? " " : ", ") + writeTime(date, language, hour12);

/** @type {(method: string, write: Writer, date: unknown, locales: unknown, options: unknown) => string} */
function format(method, write, date, locales, options) {
  const time = dateValue(date);
  if (Number.isNaN(time)) return "Invalid Date";
  return write(new Date(time), languageOf(method, locales), optionsOf(method, options, ["hour12"]).hour12);
}

module.exports = {
  toLocaleString(locales = undefined, options = undefined) {
    return format("toLocaleString", writeBoth, this, locales, options);
  },
  toLocaleDateString(locales = undefined, options = undefined) {
    return format("toLocaleDateString", writeDate, this, locales, options);
  },
  toLocaleTimeString(locales = undefined, options = undefined) {
    return format("toLocaleTimeString", writeTime, this, locales, options);
  },
};

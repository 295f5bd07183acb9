// The units of `NumberFormat`. https://tc39.es/ecma402/#sec-measurement-unit-identifiers

const { intlNatives } = require("runtime/native");
const { includes, replaceAll, split, trim } = require("runtime/intrinsics");

const icu = intlNatives();

const UNITS = split(
  `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare hour
  inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian milliliter
  millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit terabyte week yard
  year`,
  /\s+/,
);

/**
 * ICU4X lacks these. Every locale gets their symbols, and English also their names.
 * @type {Record<string, [short: string, narrow: string, one?: string, other?: string] | undefined>}
 */
const MISSING = {
  bit: [" bit", "bit"],
  byte: [" byte", "B"],
  kilobit: [" kb", "kb"],
  kilobyte: [" kB", "kB"],
  megabit: [" Mb", "Mb"],
  megabyte: [" MB", "MB"],
  gigabit: [" Gb", "Gb"],
  gigabyte: [" GB", "GB"],
  terabit: [" Tb", "Tb"],
  terabyte: [" TB", "TB"],
  petabyte: [" PB", "PB"],
  celsius: ["°C", "°C", "degree Celsius", "degrees Celsius"],
  fahrenheit: ["°F", "°", "degree Fahrenheit", "degrees Fahrenheit"],
  degree: [" deg", "°"],
  percent: ["%", "%", "percent", "percent"],
  "mile-per-hour": [" mph", "mph", "mile per hour", "miles per hour"],
  "mile-per-gallon": [" mpg", "mpg", "mile per gallon", "miles per gallon"],
};

/** @type {Record<string, string | undefined>} In the Latin script. */
const SYMBOLS_AFTER_SLASH = {
  second: "s",
  minute: "min",
  hour: "h",
  day: "d",
  week: "w",
  month: "m",
  year: "y",
};

/** @param {string} unit */
function isWellFormedUnit(unit) {
  const parts = split(unit, "-per-");
  return parts.length <= 2 && includes(UNITS, parts[0]) && includes(UNITS, parts[parts.length - 1]);
}

/** @type {(locale: string, unit: string, style: string, count: string) => string} */
function unitPattern(locale, unit, style, count) {
  const isLongEnglish = style === "long" && split(locale, "-")[0] === "en";
  const missing = MISSING[unit];
  if (missing) {
    const [short, narrow, one = unit, other = `${unit}s`] = missing;
    if (isLongEnglish) return `{0} ${count === "1" ? one : other}`;
    return `{0}${style === "narrow" ? narrow : short}`;
  }
  const [measured, per] = split(unit, "-per-");
  if (!per) return icu.unitPattern(locale, unit, style, count) ?? `{0} ${unit}`;
  const name = trim(replaceAll(unitPattern(locale, per, isLongEnglish ? "long" : "short", "1"), "{0}", ""));
  if (isLongEnglish) return `${unitPattern(locale, measured, style, count)} per ${name}`;
  const symbol = (name < "\x80" && SYMBOLS_AFTER_SLASH[per]) || name;
  return `${unitPattern(locale, measured, style === "long" ? "short" : style, count)}/${symbol}`;
}

module.exports = { UNITS, isWellFormedUnit, unitPattern };

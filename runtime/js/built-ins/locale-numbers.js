// `toLocaleString` of numbers and bigints. Both languages write them alike.

const { classOf } = require("runtime/native");
const {
  BigInt,
  Math,
  Number,
  Object,
  RangeError,
  exec,
  repeat,
  slice,
  uncurry,
} = require("runtime/intrinsics");
const { languageOf, optionsOf } = require("runtime/built-ins/locale");

const METHOD = "toLocaleString";
const OPTIONS = ["minimumFractionDigits", "maximumFractionDigits", "useGrouping"];

const numberValue = uncurry(Number.prototype.valueOf);
const bigIntValue = uncurry(BigInt.prototype.valueOf);

/**
 * The magnitude times 10 ** `places`, rounded half up. It starts from the digits that the number
 * prints as, so 1.005 gives 1.01 where `toFixed` gives 1.00.
 * @type {(value: number | bigint, places: number) => bigint}
 */
function scale(value, places) {
  const parts = /** @type {string[]} */ (exec(/(\d+)(?:\.(\d+))?(?:e(.+))?/, `${value}`));
  const { 1: whole, 2: fraction = "", 3: exponent = "0" } = parts;
  const digits = BigInt(whole + fraction);
  const shift = Number(exponent) - fraction.length + places;
  const power = 10n ** BigInt(Math.abs(shift));
  return shift >= 0 ? digits * power : (digits + power / 2n) / power;
}

/** @type {(digits: string) => string} */
const grouped = (digits) =>
  digits.length > 3 ? `${grouped(slice(digits, 0, -3))},${slice(digits, -3)}` : digits;

const methods = {
  /** @this {number | bigint} */
  toLocaleString(locales = undefined, options = undefined) {
    const value = classOf(Object(this)) === "BigInt" ? bigIntValue(this) : numberValue(this);
    languageOf(METHOD, locales);
    const { minimumFractionDigits, maximumFractionDigits, useGrouping } = optionsOf(METHOD, options, OPTIONS);
    const fewest = Math.floor(minimumFractionDigits ?? 0);
    const most = Math.floor(maximumFractionDigits ?? Math.max(fewest, 3));
    if (!(fewest >= 0 && fewest <= 100)) throw new RangeError("minimumFractionDigits value is out of range.");
    if (!(most >= fewest && most <= 100))
      throw new RangeError("maximumFractionDigits value is out of range.");

    if (Number.isNaN(value)) return "NaN";
    const sign = value < 0 || Object.is(value, -0) ? "-" : "";
    if (value === Infinity || value === -Infinity) return `${sign}∞`;

    let scaled = scale(value, most);
    let places = most;
    for (; places > fewest && scaled % 10n === 0n; places--) scaled /= 10n;
    const digits = repeat("0", Math.max(places + 1 - `${scaled}`.length, 0)) + scaled;
    const whole = slice(digits, 0, digits.length - places);
    const fraction = places > 0 ? `.${slice(digits, -places)}` : "";
    return sign + (useGrouping === false ? whole : grouped(whole)) + fraction;
  },
};

module.exports = methods;

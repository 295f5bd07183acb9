// Writes a number in a locale. https://tc39.es/ecma402/#sec-partitionnumberpattern

const { intlNatives } = require("runtime/native");
const { Math, exec, filter, map, push, replaceAll, slice, split } = require("runtime/intrinsics");
const { magnitudeOf, timesPowerOfTen } = require("runtime/intl/decimal");
const { toDigits } = require("runtime/intl/digit-options");
const { asLiteral, fillPattern, mergeLiterals, textOf, trimmedPart } = require("runtime/intl/parts");

/** @import { Decimal } from "runtime/intl/decimal" */
/** @import { Part } from "runtime/intl/native" */
/** @import { NumberSlots as Slots } from "runtime/intl/number-format" */

const icu = intlNatives();

/** @type {(text: string, numberingSystem: string) => string} */
function inOwnDigits(text, numberingSystem) {
  if (numberingSystem === "latn") return text;
  const digits = [...(icu.digitsOf(numberingSystem) ?? "0123456789")];
  return replaceAll(text, /\d/g, (digit) => digits[digit]);
}

/** @type {(slots: Slots, magnitude: number) => number} */
function exponentFor({ notation, dataLocale, compactDisplay }, magnitude) {
  if (notation === "scientific") return magnitude;
  if (notation === "engineering") return Math.floor(magnitude / 3) * 3;
  if (notation === "standard") return 0;
  return icu.compactPattern(dataLocale, compactDisplay === "long", magnitude, "2")?.exponent ?? 0;
}

/**
 * Takes out the power of ten that the notation shows apart, and rounds the rest.
 * @param {Slots} slots
 * @param {Decimal} number
 */
function scaleAndRound(slots, number) {
  let exponent = exponentFor(slots, magnitudeOf(number));
  let digits = toDigits(timesPowerOfTen(number, -exponent), slots.digits);
  // Rounding may carry, as from 999.9K to 1M.
  const carried =
    digits.rounded.digits === 0n ? exponent : exponentFor(slots, magnitudeOf(digits.rounded) + exponent);
  if (carried !== exponent) {
    exponent = carried;
    digits = toDigits(timesPowerOfTen(number, -exponent), slots.digits);
  }
  return { ...digits, exponent };
}

/** @type {(slots: Slots, integer: string, fraction: string) => Part[]} */
function digitParts({ symbols, numberingSystem, useGrouping }, integer, fraction) {
  const { primaryGroup, secondaryGroup, minimumGrouping } = symbols;
  const least = useGrouping === "always" ? 1 : Math.max(minimumGrouping, useGrouping === "min2" ? 2 : 1);
  const ends = [integer.length];
  if (useGrouping && primaryGroup > 0 && integer.length >= primaryGroup + least) {
    for (let end = integer.length - primaryGroup; end > 0; end -= secondaryGroup || primaryGroup)
      push(ends, end);
  }
  /** @type {Part[]} */
  const parts = [];
  for (let i = ends.length - 1, start = 0; i >= 0; start = ends[i--]) {
    if (start > 0) push(parts, { type: "group", value: symbols.group });
    push(parts, { type: "integer", value: inOwnDigits(slice(integer, start, ends[i]), numberingSystem) });
  }
  if (fraction) {
    const value = inOwnDigits(fraction, numberingSystem);
    push(parts, { type: "decimal", value: symbols.decimal }, { type: "fraction", value });
  }
  return parts;
}

/** @type {(slots: Slots, shown: ReturnType<typeof scaleAndRound>) => Part[]} */
function notationParts(slots, { rounded, integer, fraction, count, exponent }) {
  const parts = digitParts(slots, integer, fraction);
  if (slots.notation === "standard") return parts;
  if (slots.notation === "compact") {
    const magnitude = magnitudeOf(rounded) + exponent;
    const found = icu.compactPattern(slots.dataLocale, slots.compactDisplay === "long", magnitude, count);
    return fillPattern(found?.pattern ?? "{0}", [parts], (text) => trimmedPart("compact", text));
  }
  push(parts, { type: "exponentSeparator", value: "E" });
  if (exponent < 0) push(parts, ...trimmedPart("exponentMinusSign", slots.symbols.minus[0]));
  push(parts, {
    type: "exponentInteger",
    value: inOwnDigits(`${Math.abs(exponent)}`, slots.numberingSystem),
  });
  return parts;
}

/** @typedef {"minus" | "plus" | undefined} Sign */

/** @type {(signDisplay: string, isNegative: boolean, isZero: boolean) => Sign} */
function signOf(signDisplay, isNegative, isZero) {
  if (signDisplay === "never" || (isZero && (signDisplay === "exceptZero" || signDisplay === "negative")))
    return undefined;
  if (isNegative) return "minus";
  return signDisplay === "always" || signDisplay === "exceptZero" ? "plus" : undefined;
}

/** @type {(slots: Slots, sign: Sign, parts: Part[]) => Part[]} */
function withSign({ symbols }, sign, parts) {
  if (!sign) return parts;
  const [before, after] = symbols[sign];
  return [...trimmedPart(`${sign}Sign`, before), ...parts, ...trimmedPart(`${sign}Sign`, after)];
}

/** @type {(slots: Slots, sign: Sign, parts: Part[]) => Part[]} */
function withPercentSign(slots, sign, parts) {
  const { signed, unsigned } = icu.percentPatterns(slots.dataLocale);
  const values = [parts, withSign(slots, sign, [])];
  return fillPattern(sign ? signed : unsigned, values, (text) => trimmedPart("percentSign", text));
}

/** @type {(slots: Slots, sign: Sign, parts: Part[]) => Part[]} */
function withCurrencySymbol(slots, sign, parts) {
  const { dataLocale, currency = "", currencyDisplay = "", currencySign } = slots;
  const { symbol, positive, negative } = (slots.currencyPatterns ??= icu.currencyPatterns(
    dataLocale,
    currency,
    currencyDisplay,
    currencySign === "accounting",
  ));
  const values = [parts, [{ type: "currency", value: symbol }], withSign(slots, sign, [])];
  // Where the pattern for negative amounts has a minus sign, either sign goes. Its parentheses are for those alone.
  const signed = replaceAll(negative ?? "", /[-\u2212]/g, "{2}");
  if (sign && negative && (sign === "minus" || signed !== negative)) return fillPattern(signed, values);
  return withSign(slots, sign, fillPattern(positive, values));
}

/** @type {(slots: Slots, sign: Sign, parts: Part[], count: string) => Part[]} */
function withStyle(slots, sign, parts, count) {
  const { style, dataLocale, currency = "", unit = "", unitDisplay = "" } = slots;
  if (style === "percent") return withPercentSign(slots, sign, parts);
  if (style === "currency" && slots.currencyDisplay !== "name") return withCurrencySymbol(slots, sign, parts);
  const signed = withSign(slots, sign, parts);
  if (style === "currency") {
    const { name, pattern } = icu.currencyNamePattern(dataLocale, currency, count);
    return fillPattern(pattern, [signed, [{ type: "currency", value: name }]]);
  }
  if (style === "decimal") return signed;
  const pattern = require("runtime/intl/units").unitPattern(dataLocale, unit, unitDisplay, count);
  return fillPattern(pattern, [signed], (text) => trimmedPart("unit", text));
}

/** @type {(slots: Slots, number: Decimal) => Part[]} */
function numberParts(slots, number) {
  const { special, isNegative } = number;
  if (special) {
    const parts = [{ type: special, value: special === "nan" ? "NaN" : "∞" }];
    return withStyle(slots, signOf(slots.signDisplay, isNegative, special === "nan"), parts, "100");
  }
  const shown = scaleAndRound(slots, slots.style === "percent" ? timesPowerOfTen(number, 2) : number);
  const sign = signOf(slots.signDisplay, isNegative, shown.rounded.digits === 0n);
  const count = shown.exponent > 0 && shown.exponent < 256 ? `${shown.count}c${shown.exponent}` : shown.count;
  return withStyle(slots, sign, notationParts(slots, shown), count);
}

/**
 * What stands before the digits, they, and what stands after.
 * @param {Part[]} parts
 */
function splitAtDigits(parts) {
  const isDigits = (/** @type {Part} */ { type }) =>
    exec(/^(integer|fraction|infinity|compact|exponentInteger)$/, type);
  const [start, end] = [parts.findIndex(isDigits), parts.findLastIndex(isDigits) + 1];
  return [parts.slice(0, start), parts.slice(start, end), parts.slice(end)];
}

/** ICU4X has no patterns for ranges of numbers. These languages do not use an en dash. */
const RANGE_SIGNS = /** @type {Record<string, string>} */ ({
  es: "-",
  it: "-",
  ja: "～",
  ko: "~",
  nl: "-",
  zh: "-",
});

/** @type {(slots: Slots, start: Decimal, end: Decimal) => Part[]} */
function rangeParts(slots, start, end) {
  /** @type {(source: string, parts: Part[]) => Part[]} */
  const from = (source, parts) => map(parts, (part) => ({ ...part, source }));
  const [first, second] = [numberParts(slots, start), numberParts(slots, end)];
  if (textOf(first) === textOf(second)) {
    const value = icu.percentPatterns(slots.dataLocale).approximately;
    return from("shared", [{ type: "approximatelySign", value }, ...first]);
  }
  const [[before, low, after], [alsoBefore, high, alsoAfter]] = [splitAtDigits(first), splitAtDigits(second)];
  const dash = RANGE_SIGNS[split(slots.dataLocale, "-")[0]] ?? "–";
  // As in ICU, a name is written once, and so is any other affix that is the same and more than a character.
  const isNamed = slots.style === "unit" || slots.currencyDisplay === "name";
  const isSame = textOf(before) === textOf(alsoBefore) && (isNamed || textOf(after) === textOf(alsoAfter));
  const isShared = isSame && (isNamed || textOf([...before, ...after]).length !== 1);
  const [left, right] = isShared ? [low, high] : [first, second];
  const isSpaced =
    filter(left, ({ type }) => !exec(/^(integer|group|decimal|fraction|infinity)$/, type)).length > 0;
  return mergeLiterals([
    ...from("shared", isShared ? before : []),
    ...from("startRange", left),
    ...from("shared", asLiteral(isSpaced ? ` ${dash} ` : dash)),
    ...from("endRange", right),
    ...from("shared", isShared ? alsoAfter : []),
  ]);
}

module.exports = { inOwnDigits, numberParts, rangeParts };

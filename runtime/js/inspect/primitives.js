// Strings, numbers and the other primitives, as `inspect` prints them.

const {
  Symbol,
  exec,
  indexOf,
  join,
  map,
  repeat,
  replaceAll,
  split,
  slice,
  uncurry,
} = require("runtime/intrinsics");

/** @import { Printer } from "runtime/inspect/inspect" */

const symbolToString = uncurry(Symbol.prototype.toString);

/** @type {Record<string, string>} */
const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\" };

/** Strings this short stay on one line whatever they hold. */
const SHORT_STRING = 16;

/** @param {string} character */
function escapeCharacter(character) {
  const code = character.charCodeAt(0).toString(16);
  return ESCAPES[character] ?? (code.length > 2 ? `\\u${code}` : `\\x${code.toUpperCase().padStart(2, "0")}`);
}

/** @type {(text: string) => string} */
const escape = (text) => replaceAll(text, /[\p{Cc}\p{Cs}\\]/gu, escapeCharacter);

/**
 * Uses the first kind of quotation mark that needs no escaping.
 * @param {string} text
 */
function quote(text) {
  const escaped = escape(text);
  if (indexOf(text, "'") < 0) return `'${escaped}'`;
  if (indexOf(text, '"') < 0) return `"${escaped}"`;
  if (indexOf(text, "`") < 0 && indexOf(text, "${") < 0) return `\`${escaped}\``;
  return `'${replaceAll(escaped, "'", "\\'")}'`;
}

/** @type {(count: number, noun: string) => string} */
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(printer: Printer, text: string) => string} */
function formatString({ options, stylize, indentation }, text) {
  const limit = options.maxStringLength ?? Infinity;
  const shown = slice(text, 0, limit);
  const rest = text.length > limit ? `... ${plural(text.length - limit, "more character")}` : "";
  const isLong = shown.length > SHORT_STRING && shown.length > options.breakLength - indentation - 4;
  if (!isLong || options.compact === true) return stylize(quote(shown), "string") + rest;
  const lines = map(split(shown, /(?<=\n)/), (line) => stylize(quote(line), "string"));
  return join(lines, ` +\n${repeat(" ", indentation + 2)}`) + rest;
}

/** @type {(number: number | bigint, withSeparators: boolean) => string} */
function formatNumber(number, withSeparators) {
  if (number === 0 && 1 / number < 0) return "-0";
  const suffix = typeof number === "bigint" ? "n" : "";
  const parts = withSeparators && exec(/^(-?\d+)(\.\d+)?$/, `${number}`);
  if (!parts) return `${number}${suffix}`;
  return (
    replaceAll(parts[1], /\B(?=(\d{3})+$)/g, "_") + replaceAll(parts[2] ?? "", /\d{3}(?=\d)/g, "$&_") + suffix
  );
}

/** @type {(printer: Printer, value: unknown) => string} */
function formatPrimitive(printer, value) {
  const { options, stylize } = printer;
  if (typeof value === "string") return formatString(printer, value);
  if (typeof value === "number" || typeof value === "bigint") {
    return stylize(formatNumber(value, options.numericSeparator), typeof value);
  }
  if (typeof value === "symbol") return stylize(symbolToString(value), "symbol");
  return stylize(`${value}`, value === null ? "null" : typeof value);
}

module.exports = { escape, formatNumber, formatPrimitive, plural, quote, symbolToString };

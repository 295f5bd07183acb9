// https://nodejs.org/api/querystring.html

const { decodeUtf8 } = require("runtime/native");

/** @param {unknown} text */
const escape = (text) => encodeURIComponent(String(text));

/**
 * A stray percent sign stays, and bytes that are not UTF-8 become U+FFFD.
 * @param {string} text
 */
function unescape(text) {
  return String(text).replace(/(?:%[0-9a-f]{2})+/gi, (run) =>
    decodeUtf8(Uint8Array.from(run.slice(1).split("%"), (digits) => parseInt(digits, 16))),
  );
}

/** @param {unknown} value */
function toText(value) {
  const hasText = ["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value);
  return hasText ? String(value) : "";
}

/**
 * @param {unknown} object
 * @param {string | null} [separator]
 * @param {string | null} [equals]
 * @param {{ encodeURIComponent?: (text: string) => string }} [options]
 */
function stringify(object, separator, equals, options) {
  if (typeof object !== "object" || object === null) return "";
  const encode = options?.encodeURIComponent ?? escape;
  return Object.entries(object)
    .flatMap(([key, values]) =>
      [values].flat().map((value) => encode(key) + (equals || "=") + encode(toText(value))),
    )
    .join(separator || "&");
}

/**
 * @param {unknown} text
 * @param {string | null} [separator]
 * @param {string | null} [equals]
 * @param {{ maxKeys?: number, decodeURIComponent?: (text: string) => string }} [options]
 */
function parse(text, separator, equals, options) {
  /** @type {Record<string, string | string[]>} */
  const object = Object.create(null);
  if (typeof text !== "string") return object;
  const decode = options?.decodeURIComponent ?? unescape;
  const maxKeys = options?.maxKeys ?? 1000;
  for (const pair of text.split(separator || "&", maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined)) {
    if (pair === "") continue;
    const [name, ...rest] = pair.split(equals || "=");
    const [key, value] = [name, rest.join(equals || "=")].map((part) => decode(part.replaceAll("+", "%20")));
    object[key] = key in object ? [object[key], value].flat() : value;
  }
  return object;
}

module.exports = { escape, unescape, stringify, encode: stringify, parse, decode: parse };

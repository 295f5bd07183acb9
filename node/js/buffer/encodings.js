// Node's character encodings. https://nodejs.org/api/buffer.html#buffers-and-character-encodings

const { decodeUtf8, encodeUtf8 } = require("runtime/native");

/** @typedef {"utf8" | "utf16le" | "latin1" | "ascii" | "base64" | "base64url" | "hex"} Encoding */
/** @typedef {{ encode(text: string): Uint8Array<ArrayBuffer>, decode(bytes: Uint8Array): string }} Codec */

/** The engine's own base64 and hex, which TypeScript does not know yet. */
const Bytes = /** @type {any} */ (Uint8Array);
const { toBase64, toHex } = Bytes.prototype;
/** How many code units one call of `String.fromCharCode` is given. */
const UNITS_PER_CALL = 8192;

/** @type {Map<string, Encoding>} */
const NAMES = new Map([
  ["utf8", "utf8"],
  ["utf-8", "utf8"],
  ["utf16le", "utf16le"],
  ["utf-16le", "utf16le"],
  ["ucs2", "utf16le"],
  ["ucs-2", "utf16le"],
  ["latin1", "latin1"],
  ["binary", "latin1"],
  ["ascii", "ascii"],
  ["base64", "base64"],
  ["base64url", "base64url"],
  ["hex", "hex"],
]);

/**
 * No name at all means UTF-8.
 * @param {unknown} name
 * @returns {Encoding | undefined}
 */
function normalizeEncoding(name) {
  if (name === undefined || name === null || name === "") return "utf8";
  return NAMES.get(String(name).toLowerCase());
}

/** @param {Uint8Array | Uint16Array} units */
function fromCodeUnits(units) {
  let text = "";
  for (let start = 0; start < units.length; start += UNITS_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, undefined, units.subarray(start, start + UNITS_PER_CALL));
  }
  return text;
}

/**
 * @template {Uint8Array | Uint16Array} Units
 * @param {string} text
 * @param {Units} units
 */
function toCodeUnits(text, units) {
  for (let index = 0; index < text.length; index++) units[index] = text.charCodeAt(index);
  return units;
}

/** @param {string} text */
const encodeLatin1 = (text) => toCodeUnits(text, new Uint8Array(text.length));

/**
 * Node takes either alphabet, skips what belongs to neither, and stops at the padding.
 * @param {string} text
 */
function encodeBase64(text) {
  const digits = text
    .split("=", 1)[0]
    .replaceAll("-", "+")
    .replaceAll("_", "/")
    .replace(/[^A-Za-z0-9+/]/g, "");
  return Bytes.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}

/** @param {string} text */
function encodeHex(text) {
  const fault = text.search(/[^0-9a-f]/i);
  return Bytes.fromHex(text.slice(0, (fault < 0 ? text.length : fault) & ~1));
}

/** @type {Record<Encoding, Codec>} */
const CODECS = {
  utf8: { encode: encodeUtf8, decode: decodeUtf8 },
  utf16le: {
    encode: (text) => new Uint8Array(toCodeUnits(text, new Uint16Array(text.length)).buffer),
    decode: (bytes) => fromCodeUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >>> 1)),
  },
  latin1: { encode: encodeLatin1, decode: fromCodeUnits },
  ascii: {
    encode: encodeLatin1,
    decode: (bytes) => fromCodeUnits(Uint8Array.from(bytes, (byte) => byte & 0x7f)),
  },
  base64: { encode: encodeBase64, decode: (bytes) => toBase64.call(bytes) },
  base64url: {
    encode: encodeBase64,
    decode: (bytes) => toBase64.call(bytes, { alphabet: "base64url", omitPadding: true }),
  },
  hex: { encode: encodeHex, decode: (bytes) => toHex.call(bytes) },
};

/** @param {unknown} name */
function codecFor(name) {
  const encoding = normalizeEncoding(name);
  if (!encoding) throw require("node/errors").unknownEncoding(name);
  return CODECS[encoding];
}

module.exports = { codecFor, normalizeEncoding };

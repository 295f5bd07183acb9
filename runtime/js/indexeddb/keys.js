// https://w3c.github.io/IndexedDB/#key-construct
//
// A key is kept as a string whose order is the order of keys, both in UTF-16 and in UTF-8, and that begins no other
// key. So comparing is `<`, an index's key and a record's key can be joined, and the browser process only sorts text.

const { classOf, proxyParts } = require("runtime/native");
const {
  ArrayBuffer,
  DataView,
  Date,
  Number,
  Uint8Array,
  charCodeAt,
  dateValue,
  defineProperty,
  fromCharCode,
  hasOwn,
  indexOf,
  isArray,
  isView,
  replaceAll,
  slice,
  uncurry,
} = require("runtime/intrinsics");
const { bytesOf, isObject } = require("runtime/webidl");
const { refusal } = require("runtime/indexeddb/client");

/** @typedef {string} Key */

// Each type begins with its own digit, in the standard's order of types.
const NUMBER = "1";
const DATE = "2";
const STRING = "3";
const BINARY = "4";
const ARRAY = "5";
/** Ends a string, a binary key or an array, and sorts before anything that would make it longer. */
const END = "\0";
/** Sorts after every key. */
const AFTER_ALL_KEYS = "\uffff";

// oxlint-disable-next-line no-control-regex
const UNITS_TO_ESCAPE = /[\0\x01\ud7ff-\uffff]/g;
// oxlint-disable-next-line no-control-regex
const ESCAPES = /[\x01\ud7ff]([\da-f]{4})/g;

const { parseInt } = Number;
const inRadix = uncurry(Number.prototype.toString);
const bits = new DataView(new ArrayBuffer(8));

/** @type {(number: number, digits: number) => string} */
const toHex = (number, digits) => slice(inRadix(16 ** digits + number, 16), 1);

/** Flips the sign bit of a positive number and all the bits of a negative one, which puts their bits in order. */
function encodeNumber(/** @type {number} */ number) {
  bits.setFloat64(0, number + 0);
  const flip = number < 0 ? -1 : 0;
  return toHex((bits.getInt32(0) ^ (flip | (1 << 31))) >>> 0, 8) + toHex((bits.getInt32(4) ^ flip) >>> 0, 8);
}

/** @type {(key: Key, start: number) => number} */
function decodeNumber(key, start) {
  const flip = key[start] < "8" ? -1 : 0;
  bits.setInt32(0, parseInt(slice(key, start, start + 8), 16) ^ (flip | (1 << 31)));
  bits.setInt32(4, parseInt(slice(key, start + 8, start + 16), 16) ^ flip);
  return bits.getFloat64(0);
}

/** @param {string} unit */
const escapeUnit = (unit) => (unit <= "\x01" ? "\x01" : "\ud7ff") + toHex(charCodeAt(unit, 0), 4);
/** @param {string} text */
const encodeText = (text) => replaceAll(text, UNITS_TO_ESCAPE, escapeUnit) + END;
/** @param {string} text */
const decodeText = (text) => replaceAll(text, ESCAPES, (_, hex) => fromCharCode(parseInt(hex, 16)));

/** @type {(value: unknown) => value is unknown[]} */
const isPlainArray = (value) => isArray(value) && !proxyParts(value);

/**
 * Whether the value has one of the types of keys, valid or not.
 * @param {unknown} value
 */
const hasTypeOfKey = (value) =>
  isObject(value)
    ? isPlainArray(value) || isView(value) || classOf(value) === "Date" || classOf(value) === "ArrayBuffer"
    : typeof value === "number" || typeof value === "string";

/**
 * https://w3c.github.io/IndexedDB/#convert-value-to-key. Undefined if it is invalid.
 * @param {any} value
 * @param {{ array: unknown[], outer: any } | null} within The arrays that hold it.
 * @returns {Key | undefined}
 */
function keyOf(value, within = null) {
  if (typeof value === "string") return STRING + encodeText(value);
  if (typeof value === "number") return Number.isNaN(value) ? undefined : NUMBER + encodeNumber(value);
  if (!hasTypeOfKey(value)) return undefined;
  if (classOf(value) === "Date")
    return Number.isNaN(dateValue(value)) ? undefined : DATE + encodeNumber(dateValue(value));
  if (!isPlainArray(value)) return binaryKeyOf(value);

  for (let link = within; link; link = link.outer) if (link.array === value) return undefined;
  const inner = { array: value, outer: within };
  let key = ARRAY;
  for (let i = 0, { length } = value; i < length; i++) {
    const item = hasOwn(value, i) ? keyOf(value[i], inner) : undefined;
    if (item === undefined) return undefined;
    key += item;
  }
  return key + END;
}

/** @param {any} source */
function binaryKeyOf(source) {
  if ((isView(source) ? /** @type {any} */ (source.buffer) : source).detached) return undefined;
  const bytes = /** @type {Uint8Array} */ (bytesOf(source));
  let text = "";
  for (let i = 0; i < bytes.length; i++) text += fromCharCode(bytes[i]);
  return BINARY + encodeText(text);
}

/**
 * The same for an argument.
 * @type {(value: unknown, where: string) => Key}
 */
function toKey(value, where) {
  const key = keyOf(value);
  if (key === undefined) throw refusal("DataError", where, "The parameter is not a valid key.");
  return key;
}

/**
 * Unlike an assignment, this runs no setter of a prototype.
 * @type {(object: object, name: PropertyKey, value: unknown) => void}
 */
function createDataProperty(object, name, value) {
  const descriptor = { __proto__: null, value, writable: true, enumerable: true, configurable: true };
  defineProperty(object, name, descriptor);
}

/**
 * https://w3c.github.io/IndexedDB/#convert-key-to-value
 * @type {(key: Key) => any}
 */
function valueOfKey(key) {
  let place = 0;
  /** @returns {unknown} */
  function read() {
    const type = key[place++];
    const start = place;
    if (type === NUMBER || type === DATE) {
      place += 16;
      return type === DATE ? new Date(decodeNumber(key, start)) : decodeNumber(key, start);
    }
    if (type === ARRAY) {
      /** @type {unknown[]} */
      const array = [];
      while (place < key.length && key[place] !== END) createDataProperty(array, array.length, read());
      place++;
      return array;
    }
    place = indexOf(key, END, start) + 1 || key.length;
    const text = decodeText(slice(key, start, place - 1));
    if (type === STRING) return text;
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = charCodeAt(text, i);
    return bytes.buffer;
  }
  return read();
}

/** @type {(key: Key) => number | undefined} */
const numberOfKey = (key) => (key[0] === NUMBER ? decodeNumber(key, 1) : undefined);

module.exports = {
  AFTER_ALL_KEYS,
  createDataProperty,
  hasTypeOfKey,
  isPlainArray,
  keyOf,
  numberOfKey,
  toKey,
  valueOfKey,
};

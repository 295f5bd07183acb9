// Buffer's `readUInt16BE`, `writeDoubleLE` and related APIs.

const { codedError, outOfRange } = require("node/errors");
const { validateInteger, validateNumber } = require("node/validators");

/**
 * @param {Uint8Array} bytes
 * @param {number} offset
 * @param {number} size
 */
function viewAt(bytes, offset, size) {
  validateNumber(offset, "offset");
  if (Number.isInteger(offset) && bytes.length < size) {
    throw codedError(
      RangeError,
      "ERR_BUFFER_OUT_OF_BOUNDS",
      "Attempt to access memory outside buffer bounds",
    );
  }
  validateInteger(offset, "offset");
  const last = bytes.length - size;
  if (offset < 0 || offset > last) throw outOfRange("offset", `>= 0 and <= ${last}`, offset);
  return new DataView(bytes.buffer, bytes.byteOffset + offset, size);
}

/**
 * @param {number | bigint} value
 * @param {number} size
 * @param {boolean} signed
 */
function checkFits(value, size, signed) {
  const bits = size * 8 - Number(signed);
  const limit = 2n ** BigInt(bits);
  const min = signed ? -limit : 0n;
  if (!(value < min || value > limit - 1n)) return;
  const n = typeof value === "bigint" ? "n" : "";
  const power = `2${n} ** ${bits}${n}`;
  const range =
    size <= 4 ? `>= ${min} and <= ${limit - 1n}` : `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}`;
  throw outOfRange("value", range, value);
}

/**
 * @param {string} type As DataView names it.
 * @param {number} size
 * @param {boolean} littleEndian
 */
function fixedWidth(type, size, littleEndian) {
  const { [`get${type}`]: get, [`set${type}`]: set } = /** @type {any} */ (DataView.prototype);
  return {
    /** @this {Uint8Array} */
    read(offset = 0) {
      return get.call(viewAt(this, offset, size), 0, littleEndian);
    },
    /**
     * @this {Uint8Array}
     * @param {any} value
     */
    write(value, offset = 0) {
      const number = type.startsWith("Big") ? value : Number(value);
      if (!type.startsWith("Float")) checkFits(number, size, !type.includes("Uint"));
      set.call(viewAt(this, offset, size), 0, number, littleEndian);
      return offset + size;
    },
  };
}

/**
 * Integers of one to six bytes.
 * @param {boolean} signed
 * @param {boolean} littleEndian
 */
function anyWidth(signed, littleEndian) {
  return {
    /** @type {(this: Uint8Array, offset: number, size: number) => number} */
    read(offset, size) {
      validateInteger(size, "byteLength", 1, 6);
      const view = viewAt(this, offset, size);
      let value = 0;
      for (let index = 0; index < size; index++) {
        value = value * 256 + view.getUint8(littleEndian ? size - 1 - index : index);
      }
      return signed && value >= 256 ** size / 2 ? value - 256 ** size : value;
    },
    /** @type {(this: Uint8Array, value: number, offset: number, size: number) => number} */
    write(value, offset, size) {
      validateInteger(size, "byteLength", 1, 6);
      checkFits(Number(value), size, signed);
      const view = viewAt(this, offset, size);
      for (let index = 0; index < size; index++) {
        view.setUint8(littleEndian ? index : size - 1 - index, Math.floor(Math.trunc(value) / 256 ** index));
      }
      return offset + size;
    },
  };
}

/** @type {[name: string, type: string, size: number][]} */
const WIDE_TYPES = [
  ["Int16", "Int16", 2],
  ["UInt16", "Uint16", 2],
  ["Int32", "Int32", 4],
  ["UInt32", "Uint32", 4],
  ["BigInt64", "BigInt64", 8],
  ["BigUInt64", "BigUint64", 8],
  ["Float", "Float32", 4],
  ["Double", "Float64", 8],
];

/** @param {any} prototype */
function addNumberMethods(prototype) {
  /** @type {(name: string, methods: { read: Function, write: Function }) => void} */
  const add = (name, { read, write }) => {
    for (const spelling of [name, name.replace("UInt", "Uint")]) {
      prototype[`read${spelling}`] = read;
      prototype[`write${spelling}`] = write;
    }
  };
  add("Int8", fixedWidth("Int8", 1, false));
  add("UInt8", fixedWidth("Uint8", 1, false));
  for (const order of ["LE", "BE"]) {
    for (const [name, type, size] of WIDE_TYPES) add(name + order, fixedWidth(type, size, order === "LE"));
    add(`Int${order}`, anyWidth(true, order === "LE"));
    add(`UInt${order}`, anyWidth(false, order === "LE"));
  }
}

exports.addNumberMethods = addNumberMethods;

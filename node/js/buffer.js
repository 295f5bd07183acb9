// https://nodejs.org/api/buffer.html

const { markAbsent } = require("node/absent");
const { codecFor, normalizeEncoding } = require("node/buffer/encodings");
const { BufferClass, compareBytes, limits, validateBytes } = require("node/buffer/methods");
const { invalidArgType } = require("node/errors");
const { validateArray, validateInteger, validateNumber } = require("node/validators");
const { classOf, createDecoder } = require("runtime/native");
const { defineLazy } = require("runtime/webidl");

/** @typedef {InstanceType<typeof BufferClass>} Buffer */

/** The engine's limits on an ArrayBuffer and on a string. */
const constants = { MAX_LENGTH: 2 ** 31 - 1, MAX_STRING_LENGTH: 2 ** 30 - 1 };

/**
 * @param {unknown} value
 * @returns {value is ArrayBuffer}
 */
const isAnyArrayBuffer = (value) =>
  typeof value === "object" && value !== null && classOf(value).endsWith("ArrayBuffer");

/**
 * @param {any} value
 * @param {any} [encodingOrOffset]
 * @param {number} [length]
 * @returns {Buffer}
 */
function from(value, encodingOrOffset, length) {
  if (typeof value === "string") {
    const bytes = codecFor(typeof encodingOrOffset === "string" ? encodingOrOffset : "utf8").encode(value);
    return new BufferClass(bytes.buffer, bytes.byteOffset, bytes.length);
  }
  if (isAnyArrayBuffer(value)) return new BufferClass(value, encodingOrOffset, length);
  if (typeof value === "object" && value !== null) {
    if (ArrayBuffer.isView(value) || value.length !== undefined)
      return new BufferClass(/** @type {any} */ (value));
    if (value.type === "Buffer" && Array.isArray(value.data)) return new BufferClass(value.data);
    const primitive = value[Symbol.toPrimitive]?.("string") ?? value.valueOf?.();
    if (typeof primitive === "string") return from(primitive, encodingOrOffset);
  }
  throw invalidArgType(
    "first argument",
    ["string", "Buffer", "ArrayBuffer", "Array", "Array-like Object"],
    value,
  );
}

/**
 * @param {number} size
 * @param {unknown} [fill]
 * @param {string} [encoding]
 */
function alloc(size, fill, encoding) {
  validateNumber(size, "size", 0, Number.MAX_SAFE_INTEGER);
  const buffer = new BufferClass(size);
  return fill === undefined || size === 0 ? buffer : buffer.fill(fill, 0, buffer.length, encoding);
}

const statics = {
  from,
  alloc,
  /** @param {number} size */
  allocUnsafe: (size) => alloc(size),
  /** @param {number} size */
  allocUnsafeSlow: (size) => alloc(size),
  /** @param {...number} bytes */
  of: (...bytes) => new BufferClass(bytes),
  /** @type {(view: Uint8Array, offset?: number, length?: number) => Buffer} */
  copyBytesFrom(view, offset = 0, length = view.length) {
    const part = view.subarray(offset, offset + length);
    return new BufferClass(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  },
  /** @type {(value: unknown) => value is Buffer} */
  isBuffer: (value) => value instanceof BufferClass,
  /** @param {unknown} name */
  isEncoding: (name) => typeof name === "string" && name !== "" && normalizeEncoding(name) !== undefined,
  /** @type {(value: unknown, encoding?: string) => number} */
  byteLength(value, encoding) {
    if (typeof value === "string") return codecFor(normalizeEncoding(encoding)).encode(value).length;
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
    throw invalidArgType("string", ["string", "Buffer", "ArrayBuffer"], value);
  },
  /** @type {(left: Uint8Array, right: Uint8Array) => number} */
  compare(left, right) {
    validateBytes(left, "buf1");
    validateBytes(right, "buf2");
    return compareBytes(left, right);
  },
  /** @type {(list: Uint8Array[], length?: number) => Buffer} */
  concat(list, length) {
    validateArray(list, "list");
    list.forEach((part, index) => validateBytes(part, `list[${index}]`));
    if (length !== undefined) validateInteger(length, "length", 0);
    const whole = new BufferClass(length ?? list.reduce((sum, part) => sum + part.length, 0));
    let offset = 0;
    for (const part of list) {
      const fitting = part.length > whole.length - offset ? part.subarray(0, whole.length - offset) : part;
      whole.set(fitting, offset);
      offset += fitting.length;
    }
    return whole;
  },
  poolSize: 8192,
};

/**
 * The deprecated constructor, which works with or without `new`.
 * @type {typeof statics & (new (value: any, ...rest: any[]) => Buffer)}
 */
const Buffer = /** @type {any} */ (
  function Buffer(/** @type {any} */ value, /** @type {any[]} */ ...rest) {
    return typeof value === "number" ? alloc(value) : from(value, ...rest);
  }
);
Object.assign(Buffer, statics, { prototype: BufferClass.prototype });
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: BufferClass, configurable: true });
BufferClass.prototype.constructor = Buffer;

/** @param {ArrayBuffer | ArrayBufferView} input */
function bytesOf(input) {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (isAnyArrayBuffer(input)) return new Uint8Array(input);
  throw invalidArgType("input", ["ArrayBuffer", "Buffer", "TypedArray"], input);
}

module.exports = {
  Buffer,
  constants,
  kMaxLength: constants.MAX_LENGTH,
  kStringMaxLength: constants.MAX_STRING_LENGTH,
  /** @param {ArrayBuffer | ArrayBufferView} input */
  isUtf8: (input) => createDecoder("UTF-8", true, true)(bytesOf(input), true) !== undefined,
  /** @param {ArrayBuffer | ArrayBufferView} input */
  isAscii: (input) => bytesOf(input).every((byte) => byte < 0x80),
  get INSPECT_MAX_BYTES() {
    return limits.inspectedBytes;
  },
  set INSPECT_MAX_BYTES(count) {
    validateNumber(count, "INSPECT_MAX_BYTES", 0);
    limits.inspectedBytes = count;
  },
};
for (const name of ["atob", "btoa", "Blob", "File"])
  defineLazy(module.exports, name, () => Reflect.get(globalThis, name), true);
markAbsent(module.exports, "buffer", ["SlowBuffer", "transcode", "resolveObjectURL"]);

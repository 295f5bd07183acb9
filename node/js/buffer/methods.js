// What a Buffer has that a Uint8Array lacks. https://nodejs.org/api/buffer.html#class-buffer

const { codecFor, normalizeEncoding } = require("node/buffer/encodings");
const { addNumberMethods } = require("node/buffer/numbers");
const { codedError, invalidArgType, invalidArgValue, outOfRange } = require("node/errors");
const { validateInteger, validateString } = require("node/validators");

const { fill, indexOf, lastIndexOf, subarray } = Uint8Array.prototype;
const limits = { inspectedBytes: 50 };

/** @type {(value: unknown, name: string) => void} */
const validateBytes = (value, name) => {
  if (!(value instanceof Uint8Array)) throw invalidArgType(name, ["Buffer", "Uint8Array"], value);
};

/**
 * @param {Uint8Array} left
 * @param {Uint8Array} right
 */
function compareBytes(left, right) {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    if (left[index] !== right[index]) return left[index] < right[index] ? -1 : 1;
  }
  return Math.sign(left.length - right.length);
}

/**
 * @param {Uint8Array} bytes
 * @param {unknown} value
 * @param {unknown} offset
 * @param {unknown} encoding
 * @param {1 | -1} step
 */
function search(bytes, value, offset, encoding, step) {
  if (typeof offset === "string") [offset, encoding] = [undefined, offset];
  const needle =
    typeof value === "string"
      ? codecFor(encoding).encode(value)
      : typeof value === "number"
        ? Uint8Array.of(value)
        : value;
  if (!(needle instanceof Uint8Array)) {
    throw invalidArgType("value", ["number", "string", "Buffer", "Uint8Array"], value);
  }
  let at = Math.trunc(Number(offset));
  if (Number.isNaN(at)) at = step > 0 ? 0 : bytes.length;
  if (at < 0) at += bytes.length;
  if (needle.length === 0) return Math.min(Math.max(at, 0), bytes.length);
  if (step > 0) at = Math.max(at, 0);
  for (; at >= 0; at += step) {
    at = (step > 0 ? indexOf : lastIndexOf).call(bytes, needle[0], at);
    if (at < 0) break;
    let matched = 1;
    while (matched < needle.length && bytes[at + matched] === needle[matched]) matched++;
    if (matched === needle.length) return at;
  }
  return -1;
}

/**
 * @template {Uint8Array} Bytes
 * @param {Bytes} bytes
 * @param {number} size
 */
function swap(bytes, size) {
  if (bytes.length % size !== 0) {
    throw codedError(
      RangeError,
      "ERR_INVALID_BUFFER_SIZE",
      `Buffer size must be a multiple of ${size * 8}-bits`,
    );
  }
  for (let start = 0; start < bytes.length; start += size) bytes.subarray(start, start + size).reverse();
  return bytes;
}

/** @extends {Uint8Array<ArrayBuffer>} */
class Buffer extends Uint8Array {
  /**
   * @param {string} [encoding]
   * @param {number} [start]
   * @param {number} [end]
   */
  toString(encoding, start, end) {
    const { decode } = codecFor(encoding);
    if (start === undefined && end === undefined) return decode(this);
    return decode(subarray.call(this, Math.max(start ?? 0, 0), end === undefined ? end : Math.max(end, 0)));
  }

  toJSON() {
    return { type: "Buffer", data: [...this] };
  }

  /**
   * @param {string} text
   * @param {any} [offset]
   * @param {any} [length]
   * @param {string} [encoding]
   */
  write(text, offset = 0, length, encoding) {
    validateString(text, "argument");
    if (typeof offset === "string") [offset, encoding] = [0, offset];
    if (typeof length === "string") [length, encoding] = [undefined, length];
    validateInteger(offset, "offset", 0, this.length);
    if (length !== undefined) validateInteger(length, "length", 0, this.length);
    const bytes = codecFor(encoding).encode(text);
    let count = Math.min(bytes.length, length ?? Infinity, this.length - offset);
    // No character is written in part.
    if (normalizeEncoding(encoding) === "utf8") while ((bytes[count] & 0xc0) === 0x80) count--;
    if (normalizeEncoding(encoding) === "utf16le") count &= ~1;
    this.set(bytes.subarray(0, count), offset);
    return count;
  }

  /**
   * @param {any} value
   * @param {any} [offset]
   * @param {any} [end]
   * @param {string} [encoding]
   */
  fill(value, offset = 0, end = this.length, encoding) {
    if (typeof offset === "string") [offset, encoding] = [0, offset];
    if (typeof end === "string") [end, encoding] = [this.length, end];
    validateInteger(offset, "offset", 0);
    validateInteger(end, "end", 0, this.length);
    let pattern = value;
    if (typeof value === "string") pattern = value === "" ? 0 : codecFor(encoding).encode(value);
    if (!(pattern instanceof Uint8Array)) {
      fill.call(this, pattern, offset, end);
    } else if (pattern.length === 0) {
      throw invalidArgValue("value", value);
    } else if (offset < end) {
      this.set(pattern.subarray(0, end - offset), offset);
      for (let done = pattern.length; offset + done < end; done *= 2) {
        this.copyWithin(offset + done, offset, Math.min(offset + done, end - done));
      }
    }
    return this;
  }

  /** @param {Uint8Array} target */
  copy(target, targetStart = 0, sourceStart = 0, sourceEnd = this.length) {
    validateBytes(target, "target");
    if (targetStart < 0) throw outOfRange("targetStart", ">= 0", targetStart);
    if (sourceStart < 0 || sourceStart > this.length) {
      throw outOfRange("sourceStart", `>= 0 && <= ${this.length}`, sourceStart);
    }
    if (sourceEnd < 0) throw outOfRange("sourceEnd", ">= 0", sourceEnd);
    if (targetStart >= target.length) return 0;
    const part = subarray.call(this, sourceStart, sourceEnd).subarray(0, target.length - targetStart);
    target.set(part, targetStart);
    return part.length;
  }

  /**
   * Unlike a typed array's `slice`, it shares memory.
   * @param {number} [start]
   * @param {number} [end]
   */
  slice(start, end) {
    return this.subarray(start, end);
  }

  /**
   * @param {number} [start]
   * @param {number} [end]
   */
  subarray(start, end) {
    return /** @type {Buffer} */ (subarray.call(this, start, end));
  }

  /** @param {Uint8Array} other */
  equals(other) {
    validateBytes(other, "otherBuffer");
    return this.length === other.length && compareBytes(this, other) === 0;
  }

  /**
   * @param {Uint8Array} target
   * @param {number} [targetEnd]
   */
  compare(target, targetStart = 0, targetEnd, sourceStart = 0, sourceEnd = this.length) {
    validateBytes(target, "target");
    validateInteger(targetStart, "targetStart", 0);
    validateInteger(targetEnd ?? 0, "targetEnd", 0, target.length);
    validateInteger(sourceStart, "sourceStart", 0);
    validateInteger(sourceEnd, "sourceEnd", 0, this.length);
    return compareBytes(subarray.call(this, sourceStart, sourceEnd), target.subarray(targetStart, targetEnd));
  }

  /** @type {(value: unknown, offset?: number | string, encoding?: string) => number} */
  indexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, 1);
  }

  /** @type {(value: unknown, offset?: number | string, encoding?: string) => number} */
  lastIndexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, -1);
  }

  /** @type {(value: unknown, offset?: number | string, encoding?: string) => boolean} */
  includes(value, offset, encoding) {
    return search(this, value, offset, encoding, 1) >= 0;
  }

  swap16() {
    return swap(this, 2);
  }

  swap32() {
    return swap(this, 4);
  }

  swap64() {
    return swap(this, 8);
  }

  [Symbol.for("nodejs.util.inspect.custom")]() {
    const shown = this.toString("hex", 0, limits.inspectedBytes).replace(/..(?!$)/g, "$& ");
    const rest = this.length - limits.inspectedBytes;
    return `<Buffer ${shown}${rest > 0 ? ` ... ${rest} more byte${rest > 1 ? "s" : ""}` : ""}>`;
  }
}

Buffer.prototype.toLocaleString = /** @type {() => string} */ (Buffer.prototype.toString);
addNumberMethods(Buffer.prototype);

module.exports = { BufferClass: Buffer, compareBytes, limits, validateBytes };

// Decodes chunks without splitting a character. https://nodejs.org/api/string_decoder.html

const { codecFor, normalizeEncoding } = require("node/buffer/encodings");
const { invalidArgType, unknownEncoding } = require("node/errors");

/** The bytes that each decoder holds back. */
const pending = new WeakMap();
const NO_BYTES = new Uint8Array(0);

/**
 * How many bytes at the end must wait for the next chunk.
 * @param {Uint8Array} bytes
 * @param {string} encoding
 */
function incompleteTail(bytes, encoding) {
  const { length } = bytes;
  if (encoding.startsWith("base64")) return length % 3;
  if (encoding === "utf16le") {
    const odd = length % 2;
    const endsInHighSurrogate = (bytes[length - odd - 1] & 0xfc) === 0xd8;
    return odd + (endsInHighSurrogate ? 2 : 0);
  }
  if (encoding !== "utf8") return 0;
  for (let present = 1; present <= Math.min(3, length); present++) {
    const leadingOnes = Math.clz32(~(bytes[length - present] << 24));
    if (leadingOnes !== 1) return leadingOnes <= 4 && leadingOnes > present ? present : 0;
  }
  return 0;
}

/**
 * A plain function, because packages call it on their own objects.
 * @constructor
 * @param {string} [encoding]
 */
function StringDecoder(encoding) {
  const name = normalizeEncoding(encoding);
  if (!name) throw unknownEncoding(encoding);
  this.encoding = name;
}

/**
 * @param {string | ArrayBufferView} chunk
 * @returns {string}
 */
StringDecoder.prototype.write = function (chunk) {
  if (typeof chunk === "string") return chunk;
  if (!ArrayBuffer.isView(chunk)) throw invalidArgType("buf", ["Buffer", "TypedArray", "DataView"], chunk);
  let bytes = new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  const held = pending.get(this) ?? NO_BYTES;
  if (held.length > 0) {
    const joined = new Uint8Array(held.length + bytes.length);
    joined.set(held);
    joined.set(bytes, held.length);
    bytes = joined;
  }
  const complete = bytes.length - incompleteTail(bytes, this.encoding);
  pending.set(this, bytes.slice(complete));
  return codecFor(this.encoding).decode(bytes.subarray(0, complete));
};

/**
 * @param {string | ArrayBufferView} [chunk]
 * @returns {string}
 */
StringDecoder.prototype.end = function (chunk) {
  const text = chunk === undefined ? "" : this.write(chunk);
  const rest = codecFor(this.encoding).decode(pending.get(this) ?? NO_BYTES);
  pending.delete(this);
  return text + rest;
};

exports.StringDecoder = StringDecoder;

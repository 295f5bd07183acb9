// Sequences of bytes, and text that holds one byte in each character.

const { decodeUtf8 } = require("runtime/native");
const { Uint8Array, apply, fromCharCode, setBytes } = require("runtime/intrinsics");

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/**
 * Always a copy.
 * @type {(parts: Uint8Array[]) => Bytes}
 */
function concatenate(parts) {
  let length = 0;
  for (let i = 0; i < parts.length; i++) length += parts[i].length;
  const whole = new Uint8Array(length);
  for (let i = 0, offset = 0; i < parts.length; offset += parts[i++].length)
    setBytes(whole, parts[i], offset);
  return whole;
}

/** @type {(bytes: Bytes, start: number, end: number) => Bytes} */
const viewOf = (bytes, start, end) => new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);

/** Each byte is an argument of one call, and the engine limits those. */
const BYTES_PER_CALL = 8192;

/**
 * https://infra.spec.whatwg.org/#isomorphic-decode
 * @param {Bytes} bytes
 */
function isomorphicDecode(bytes) {
  let text = "";
  for (let start = 0; start < bytes.length; start += BYTES_PER_CALL) {
    const end = start + BYTES_PER_CALL < bytes.length ? start + BYTES_PER_CALL : bytes.length;
    text += apply(fromCharCode, undefined, viewOf(bytes, start, end));
  }
  return text;
}

/**
 * Drops a UTF-8 BOM, and heeds no other. https://encoding.spec.whatwg.org/#utf-8-decode
 * @param {Bytes} bytes
 */
function utf8Decode(bytes) {
  const hasBom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return decodeUtf8(hasBom ? viewOf(bytes, 3, bytes.length) : bytes);
}

module.exports = { concatenate, isomorphicDecode, utf8Decode, viewOf };

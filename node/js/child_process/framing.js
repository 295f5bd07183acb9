// How messages are written on a channel, and found again in what is read from it.

const { Buffer } = require("node/buffer");
const { decodeClone, encodeClone } = require("runtime/native");

/**
 * @typedef {object} Framing
 * @property {(message: unknown) => Uint8Array} encode
 * @property {() => (bytes: Uint8Array) => unknown[]} createReader Its function gives the messages that are now whole.
 */

const NEWLINE = 10;
const LENGTH_BYTES = 4;

/** @type {Framing} One line for each message, as in Node. */
const json = {
  encode: (message) => Buffer.from(`${JSON.stringify(message)}\n`),
  createReader() {
    /** @type {Uint8Array[]} */
    let parts = [];
    return (bytes) => {
      const end = bytes.lastIndexOf(NEWLINE);
      if (end < 0) {
        parts.push(bytes);
        return [];
      }
      const lines = Buffer.concat([...parts, bytes.subarray(0, end)]).toString();
      parts = [bytes.subarray(end + 1)];
      return lines.split("\n").map((/** @type {string} */ line) => JSON.parse(line));
    };
  },
};

/** @param {unknown} message The Buffers in it, which a structured clone would make plain arrays. */
function buffersIn(message) {
  const reached = new Set([message]);
  for (const value of reached) {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) continue;
    const inner =
      value instanceof Map ? [...value].flat() : value instanceof Set ? value : Object.values(value);
    for (const item of inner) if (typeof item === "object") reached.add(item);
  }
  return [...reached].filter((value) => Buffer.isBuffer(value));
}

/** @param {Uint8Array} bytes */
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset);

/** @type {Framing} A length and a structured clone, which is not in V8's format. */
const advanced = {
  encode(message) {
    const clone = encodeClone([message, buffersIn(message)]);
    const frame = Buffer.concat([Buffer.alloc(LENGTH_BYTES), clone]);
    viewOf(frame).setUint32(0, clone.length);
    return frame;
  },
  createReader() {
    /** @type {Uint8Array[]} */
    let parts = [];
    let [size, needed] = [0, LENGTH_BYTES];
    return (bytes) => {
      parts.push(bytes);
      if ((size += bytes.length) < needed) return [];
      const messages = [];
      let rest = Buffer.concat(parts);
      for (;;) {
        needed = LENGTH_BYTES + (rest.length < LENGTH_BYTES ? 0 : viewOf(rest).getUint32(0));
        if (rest.length < needed) break;
        const [message, buffers] = /** @type {any} */ (decodeClone(rest.subarray(LENGTH_BYTES, needed)));
        for (const buffer of buffers) Object.setPrototypeOf(buffer, Buffer.prototype);
        messages.push(message);
        rest = rest.subarray(needed);
      }
      [parts, size] = [[rest], rest.length];
      return messages;
    };
  },
};

module.exports = { advanced, json };

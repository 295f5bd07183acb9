// One compression or decompression with its options, which streams and the `Sync` functions share.

const { notImplemented } = require("node/absent");
const { outOfRange } = require("node/errors");
const { createCodec } = require("node/native");
const { validateNumber } = require("node/validators");
const constants = require("node/zlib/constants");

/** @typedef {{ name: string, compresses: boolean, container?: "gzip" | "zlib" | "raw" }} Format */

/** The C library takes the kind of header along with the window's size. */
const WINDOW_BITS = {
  raw: (/** @type {number} */ bits) => -bits,
  zlib: (/** @type {number} */ bits) => bits,
  gzip: (/** @type {number} */ bits) => bits + 16,
  either: (/** @type {number} */ bits) => bits + 32,
};

/** @type {(format: Format, options?: any) => Job} */
function createJob({ name, compresses, container }, options) {
  /** @type {(key: string, usual: number, min: number, max?: number) => number} */
  const option = (key, usual, min, max) => {
    const value = options?.[key] ?? usual;
    validateNumber(value, `options.${key}`);
    if (value >= min && value <= (max ?? Infinity)) return Math.trunc(value);
    throw outOfRange(`options.${key}`, max ? `>= ${min} and <= ${max}` : `>= ${min}`, value);
  };
  for (const key of ["dictionary", "info"])
    if (options?.[key]) throw notImplemented(`zlib's option '${key}'`);

  const { Z_DEFAULT_COMPRESSION, Z_DEFAULT_WINDOWBITS: widest } = constants;
  const level = option("level", Z_DEFAULT_COMPRESSION, Z_DEFAULT_COMPRESSION, constants.Z_BEST_COMPRESSION);
  const bits = compresses ? Math.max(9, option("windowBits", widest, 8, widest)) : widest;
  const chunkSize = option("chunkSize", constants.Z_DEFAULT_CHUNK, constants.Z_MIN_CHUNK, 2 ** 31 - 1);
  const windowBits = WINDOW_BITS[container ?? "either"](bits);
  const settings = { algorithm: "deflate", compresses, windowBits, level, memLevel: 8, strategy: 0 };
  const codec = createCodec(`zlib.${name}`, settings, chunkSize);
  /** @type {(piece: any, flush: number) => any} */
  const check = (piece, flush) =>
    flush === constants.Z_FINISH && !piece.hasEnded && !piece.hasMore && piece.errno === undefined
      ? { ...piece, errno: constants.Z_BUF_ERROR, message: "unexpected end of file" }
      : piece;
  return {
    flush: option("flush", constants.Z_NO_FLUSH, 0, constants.Z_BLOCK),
    finishFlush: option("finishFlush", constants.Z_FINISH, 0, constants.Z_BLOCK),
    maxOutputLength: option("maxOutputLength", Number.MAX_SAFE_INTEGER, 1),
    codec: (input, flush, callback) =>
      callback
        ? codec(input, flush, (piece) => callback(check(piece, flush)))
        : check(codec(input, flush), flush),
  };
}

/**
 * @typedef {object} Job
 * @property {number} flush
 * @property {number} finishFlush
 * @property {number} maxOutputLength
 * @property {import("node/native").Codec} codec
 */

/** @param {import("node/native").Piece} piece */
function errorOf({ errno, message }) {
  if (errno === undefined) return undefined;
  const code =
    errno > 0 ? "Z_NEED_DICT" : Object.entries(constants).find(([, value]) => value === errno)?.[0];
  return Object.assign(new Error(message), { errno, code });
}

module.exports = { createJob, errorOf };

// One compression or decompression with its options, which streams and the `Sync` functions share.

const { Buffer, kMaxLength } = require("node/buffer");
const { codedError } = require("node/errors");
const { createCodec } = require("node/native");
const constants = require("node/zlib/constants");
const { toNumberInRange, toSettings } = require("node/zlib/settings");
const { bindToContext } = require("runtime/async-context");

/** @typedef {import("node/native").Piece} Piece */

/** Each algorithm's numbers for a flush that ends the stream, for what `flush()` does, and for its last kind. */
const FLUSHES = {
  deflate: { finish: constants.Z_FINISH, full: constants.Z_FULL_FLUSH, last: constants.Z_BLOCK },
  brotli: {
    finish: constants.BROTLI_OPERATION_FINISH,
    full: constants.BROTLI_OPERATION_FLUSH,
    last: constants.BROTLI_OPERATION_EMIT_METADATA,
  },
  zstd: { finish: constants.ZSTD_e_end, full: constants.ZSTD_e_flush, last: constants.ZSTD_e_end },
};

/** zlib's results, from name to number and back. */
const codes = Object.freeze(
  Object.fromEntries(
    Object.entries(constants)
      .filter(([name]) => /^Z_(OK|STREAM_END|NEED_DICT|ERRNO|\w+_ERROR)$/.test(name))
      .flatMap(([name, number]) => [
        [name, number],
        [number, name],
      ]),
  ),
);

/** @param {string} prefix @param {number} number */
const nameOf = (prefix, number) =>
  Object.entries(constants).find(([name, value]) => name.startsWith(prefix) && value === number)?.[0];

/** @param {number} limit */
const tooLarge = (limit) =>
  codedError(RangeError, "ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${limit} bytes`);

class Job {
  #label;
  #codec;
  /** @type {number | undefined} A level that deflate has yet to take on. */
  #newLevel;
  /** The input that has been used. */
  bytesRead = 0;
  #unread = 0;

  /** @param {import("node/zlib/settings").Format} format @param {any} given */
  constructor(format, given) {
    const options = given ?? {};
    /** @type {(key: string, usual: number, min: number, max?: number) => number} */
    const option = (key, ...range) => toNumberInRange(options[key], `options.${key}`, ...range);
    this.settings = toSettings(format, options);
    this.flushes = FLUSHES[format.algorithm];
    this.chunkSize = Math.min(option("chunkSize", constants.Z_DEFAULT_CHUNK, constants.Z_MIN_CHUNK), 2 ** 30);
    this.flush = option("flush", 0, 0, this.flushes.last);
    this.finishFlush = option("finishFlush", this.flushes.finish, 0, this.flushes.last);
    this.maxOutputLength = option("maxOutputLength", kMaxLength, 1, Number.MAX_SAFE_INTEGER);
    this.#label = `zlib.${format.name}`;
    this.#codec = this.#createCodec();
  }

  #createCodec() {
    const codec = createCodec(this.#label, this.settings, this.chunkSize);
    if (codec) return codec;
    const message = this.settings.algorithm === "zstd" ? "Setting parameter failed" : "Initialization failed";
    throw codedError(Error, "ERR_ZLIB_INITIALIZATION_FAILED", message);
  }

  reset() {
    this.#codec = this.#createCodec();
  }

  /** @param {number} level */
  setLevel(level) {
    this.#newLevel = this.settings.level = level;
  }

  /**
   * Makes the next piece of output, from new input or from the last. With a callback, on the pool.
   * @param {Uint8Array | undefined} input
   * @param {number} flush
   * @param {(piece: Piece) => void} [callback]
   */
  step(input, flush, callback) {
    const level = this.#newLevel;
    this.#newLevel = undefined;
    if (input) this.#unread = input.length;
    return this.#codec(input, flush, callback && bindToContext(callback), level);
  }

  /** Counts a piece, and gives its error if it has one. @param {Piece} piece @param {number} flush */
  review({ errno, message, hasEnded, hasMore, unread }, flush) {
    this.bytesRead += this.#unread - unread;
    this.#unread = unread;
    if (errno !== undefined) return Object.assign(new Error(message), { errno, code: this.#codeOf(errno) });
    if (flush !== this.flushes.finish || hasEnded || hasMore) return undefined;
    return Object.assign(new Error("unexpected end of file"), {
      errno: constants.Z_BUF_ERROR,
      code: "Z_BUF_ERROR",
    });
  }

  /** @param {number} errno */
  #codeOf(errno) {
    const { algorithm, compresses } = this.settings;
    if (algorithm === "deflate") return codes[errno];
    if (algorithm === "zstd") return nameOf("ZSTD_error_", errno);
    if (compresses) return "ERR_BROTLI_COMPRESSION_FAILED";
    return nameOf("BROTLI_DECODER_ERROR", errno)?.replace("BROTLI_DECODER", "ERR_");
  }

  /** All of the output, made on this thread. @param {Uint8Array} input */
  convertNow(input, flush = this.finishFlush) {
    const pieces = [];
    let size = 0;
    for (let piece = this.step(input, flush); ; piece = this.step(undefined, flush)) {
      const error = this.review(piece, flush);
      if (error) throw error;
      if ((size += piece.output.length) > this.maxOutputLength) throw tooLarge(this.maxOutputLength);
      pieces.push(Buffer.from(piece.output.buffer));
      if (!piece.hasMore) return Buffer.concat(pieces);
    }
  }
}

module.exports = { Job, codes, tooLarge };

// One compression or decompression with its options, which streams and the `Sync` functions share.

const { notImplemented } = require("node/absent");
const { Buffer } = require("node/buffer");
const { outOfRange } = require("node/errors");
const { validateNumber } = require("node/validators");
const constants = require("node/zlib/constants");

const USUAL_LEVEL = 6;

/** @typedef {{ compresses: boolean, container?: "gzip" | "zlib" | "raw" }} Format */

class Job {
  #engine;
  #chunkSize;

  /**
   * @param {Format} format
   * @param {any} [options]
   */
  constructor({ compresses, container }, options) {
    /** @type {(name: string, usual: number, min: number, max?: number) => number} */
    const option = (name, usual, min, max) => {
      const value = options?.[name] ?? usual;
      validateNumber(value, `options.${name}`);
      if (value >= min && value <= (max ?? Infinity)) return Math.trunc(value);
      throw outOfRange(`options.${name}`, max ? `>= ${min} and <= ${max}` : `>= ${min}`, value);
    };
    const level = option("level", USUAL_LEVEL, constants.Z_DEFAULT_COMPRESSION, constants.Z_BEST_COMPRESSION);
    this.#chunkSize = option("chunkSize", constants.Z_DEFAULT_CHUNK, constants.Z_MIN_CHUNK);
    this.flush = option("flush", constants.Z_NO_FLUSH, 0, constants.Z_BLOCK);
    this.finishFlush = option("finishFlush", constants.Z_FINISH, 0, constants.Z_BLOCK);
    this.maxOutputLength = option("maxOutputLength", Number.MAX_SAFE_INTEGER, 1);
    for (const name of ["dictionary", "info"])
      if (options?.[name]) throw notImplemented(`zlib's option '${name}'`);
    // A reader with a smaller window could not follow our matches.
    if (compresses && options?.windowBits < constants.Z_DEFAULT_WINDOWBITS)
      throw notImplemented("Compressing with zlib's option 'windowBits' below 15");

    const around = /** @type {any} */ (container && require("node/zlib/containers")[container]);
    this.#engine = compresses
      ? new (require("node/zlib/deflater").Deflater)(around, level < 0 ? USUAL_LEVEL : level)
      : new (require("node/zlib/inflater").Inflater)(around, this.#chunkSize);
  }

  get hasLeftovers() {
    return this.#engine.hasLeftovers;
  }

  /**
   * @param {Uint8Array} bytes
   * @param {number} flush
   * @returns {Generator<Uint8Array, void>}
   */
  *process(bytes, flush) {
    for (const output of this.#engine.process(bytes, flush)) {
      for (let at = 0; at < output.length; at += this.#chunkSize)
        yield Buffer.from(output.buffer, at, Math.min(this.#chunkSize, output.length - at));
    }
    if (flush === constants.Z_FINISH && !this.#engine.isComplete) {
      const error = new Error("unexpected end of file");
      throw Object.assign(error, { errno: constants.Z_BUF_ERROR, code: "Z_BUF_ERROR" });
    }
  }
}

exports.Job = Job;

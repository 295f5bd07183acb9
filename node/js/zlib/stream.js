// https://nodejs.org/api/zlib.html#class-zlibzlibbase

const { markAbsent } = require("node/absent");
const { Buffer } = require("node/buffer");
const { nextTick } = require("node/process/next-tick");
const { Transform } = require("node/stream/transform");
const { Z_FULL_FLUSH } = require("node/zlib/constants");
const { createJob, errorOf } = require("node/zlib/job");

/** @typedef {(error?: unknown) => void} Callback */

/** `flush` writes an empty chunk, so that it waits its turn. This has the kind of flush for each. */
const flushes = new WeakMap();

class Zlib extends Transform {
  bytesWritten = 0;
  #job;
  /** @type {(() => void) | undefined} Goes on with a chunk whose output filled the readable side. */
  #resume;

  /**
   * @param {import("node/zlib/job").Format} format
   * @param {any} [options]
   */
  constructor(format, options) {
    // `flush` means something else to a Transform.
    super({ ...options, flush: undefined, encoding: undefined, objectMode: false });
    this.#job = createJob(format, options);
  }

  /** @type {(chunk: Uint8Array, encoding: string, callback: Callback) => void} */
  _transform(chunk, _encoding, callback) {
    const { ended, length } = this._writableState;
    const usual = ended && length === chunk.length ? this.#job.finishFlush : this.#job.flush;
    this.#process(chunk, flushes.get(chunk) ?? usual, callback);
  }

  /** @param {Callback} callback */
  _flush(callback) {
    this.#process(new Uint8Array(0), this.#job.finishFlush, callback);
  }

  /** As in Node, `finish` does not wait for the last of the output. @param {Callback} callback */
  _final(callback) {
    callback();
  }

  _read() {
    const resume = this.#resume;
    this.#resume = undefined;
    if (resume) resume();
    else super._read();
  }

  /**
   * Each piece of output takes a trip to the pool.
   * @type {(bytes: Uint8Array, flush: number, callback: Callback) => void}
   */
  #process(bytes, flush, callback) {
    const goOn = () => void this.#job.codec(undefined, flush, arrive);
    /** @param {import("node/native").Piece} piece */
    const arrive = (piece) => {
      if (this.destroyed) return callback();
      if (piece.errno !== undefined) return void this.destroy(errorOf(piece));
      const wantsMore = piece.output.length === 0 || this.push(Buffer.from(piece.output.buffer));
      if (piece.hasMore && !this.destroyed) return wantsMore ? goOn() : void (this.#resume = goOn);
      this.bytesWritten += bytes.length;
      if (piece.unread > 0 && !this._readableState.ended) this.push(null);
      callback();
    };
    this.#job.codec(bytes, flush, arrive);
  }

  /** @type {(kind?: any, callback?: any) => void} */
  flush(kind = Z_FULL_FLUSH, callback) {
    if (typeof kind === "function") [kind, callback] = [Z_FULL_FLUSH, kind];
    if (!this._writableState.ended) {
      const marker = Buffer.alloc(0);
      flushes.set(marker, kind);
      /** @type {any} */ (this).write(marker, callback);
    } else if (callback && this._writableState.finished) nextTick(callback);
    else if (callback) this.once("end", callback);
  }

  /** @param {Callback} [callback] */
  close(callback) {
    if (callback) require("node/stream/finished").finished(this, callback);
    this.destroy();
  }
}
markAbsent(Zlib.prototype, "zlib", ["params", "reset"]);

exports.Zlib = Zlib;

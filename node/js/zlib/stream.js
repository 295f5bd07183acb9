// https://nodejs.org/api/zlib.html#class-zlibzlibbase

const { markAbsent } = require("node/absent");
const { Buffer } = require("node/buffer");
const { emptyTrip } = require("node/fs/plan");
const { runOnPool } = require("node/native");
const { nextTick } = require("node/process/next-tick");
const { Transform } = require("node/stream/transform");
const { Z_FULL_FLUSH } = require("node/zlib/constants");
const { Job } = require("node/zlib/job");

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
    this.#job = new Job(format, options);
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
   * Node makes each piece of output on the pool. Here this thread makes it, after an empty trip
   * there, so that it still arrives in a poll phase of its own.
   * @type {(bytes: Uint8Array, flush: number, callback: Callback) => void}
   */
  #process(bytes, flush, callback) {
    const pieces = this.#job.process(bytes, flush);
    /** @type {Uint8Array | void} Made a trip early, which tells whether another trip is needed. */
    let ahead;
    const travel = () =>
      runOnPool(`zlib.${this.constructor.name}`, emptyTrip.operation, emptyTrip.args, arrive);
    const arrive = () => {
      if (this.destroyed) return callback();
      let piece, failure;
      try {
        piece = ahead ?? pieces.next().value;
        ahead = pieces.next().value;
      } catch (error) {
        failure = error;
      }
      if (failure) return void this.destroy(failure);
      const wantsMore = !piece || this.push(piece);
      if (ahead && !this.destroyed) return wantsMore ? travel() : void (this.#resume = travel);
      this.bytesWritten += bytes.length;
      if (this.#job.hasLeftovers && !this._readableState.ended) this.push(null);
      callback();
    };
    travel();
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

// https://nodejs.org/api/zlib.html#class-zlibzlibbase

const { Buffer } = require("node/buffer");
const { nextTick } = require("node/process/next-tick");
const { Transform } = require("node/stream/transform");
const { Z_SYNC_FLUSH } = require("node/zlib/constants");
const { Job } = require("node/zlib/job");
const { toLevel, toNumberInRange, toStrategy } = require("node/zlib/settings");

/** @typedef {(error?: unknown) => void} Callback */

/** `flush` writes an empty chunk, so that it waits its turn. This has the kind of flush for each. */
const flushes = new WeakMap();

class Zlib extends Transform {
  #job;
  /** @type {(() => void) | undefined} Goes on with a chunk whose output filled the readable side. */
  #resume;

  /**
   * @param {import("node/zlib/settings").Format} format
   * @param {any} [options]
   */
  constructor(format, options) {
    // `flush` means something else to a Transform.
    super({
      ...options,
      flush: undefined,
      encoding: undefined,
      objectMode: false,
      writableObjectMode: false,
    });
    this.#job = new Job(format, options);
    this._level = this.#job.settings.level;
    this._strategy = this.#job.settings.strategy;
    this._chunkSize = this.#job.chunkSize;
    this._maxOutputLength = this.#job.maxOutputLength;
    /** @type {Job | null} */
    this._handle = this.#job;
  }

  get _closed() {
    return !this._handle;
  }

  get bytesWritten() {
    return this.#job.bytesRead;
  }

  /** Packages such as minizlib use this to work synchronously. @param {Uint8Array} chunk @param {number} [flush] */
  _processChunk(chunk, flush) {
    return this.#job.convertNow(chunk, flush);
  }

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    this._handle = null;
    callback(error);
  }

  /** @type {(chunk: Uint8Array, encoding: string, callback: Callback) => void} */
  _transform(chunk, _encoding, callback) {
    const { ended, length } = this._writableState;
    const isLast = ended && length === chunk.length;
    this.#process(chunk, isLast ? this.#job.finishFlush : (flushes.get(chunk) ?? this.#job.flush), callback);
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
    const goOn = () => void this.#job.step(undefined, flush, arrive);
    /** @param {import("node/native").Piece} piece */
    const arrive = (piece) => {
      if (this.destroyed) return callback();
      const error = this.#job.review(piece, flush);
      if (error) return void this.destroy(error);
      const wantsMore = piece.output.length === 0 || this.push(Buffer.from(piece.output.buffer));
      if (piece.hasMore && !this.destroyed) return wantsMore ? goOn() : void (this.#resume = goOn);
      if (piece.unread > 0 && !this._readableState.ended) this.push(null);
      callback();
    };
    this.#job.step(bytes, flush, arrive);
  }

  /** @type {(kind?: any, callback?: any) => void} */
  flush(kind, callback) {
    if (typeof kind === "function") [kind, callback] = [undefined, kind];
    kind = toNumberInRange(kind, "kind", this.#job.flushes.full, 0, this.#job.flushes.last);
    if (!this._writableState.ended) {
      const marker = Buffer.alloc(0);
      flushes.set(marker, kind);
      /** @type {any} */ (this).write(marker, callback);
    } else if (callback && this._writableState.finished) nextTick(callback);
    else if (callback) this.once("end", callback);
  }

  /** Only deflate's level can change on the way. @type {(level: unknown, strategy: unknown, callback?: any) => void} */
  params(level, strategy, callback = () => {}) {
    const changed = { _level: toLevel(level, "level"), _strategy: toStrategy(strategy, "strategy") };
    if (changed._level === this._level && changed._strategy === this._strategy) return nextTick(callback);
    this.flush(Z_SYNC_FLUSH, () => {
      if (this.destroyed) return;
      this.#job.setLevel(changed._level);
      Object.assign(this, changed);
      callback();
    });
  }

  reset() {
    this.#job.reset();
  }

  /** @param {Callback} [callback] */
  close(callback) {
    if (callback) require("node/stream/finished").finished(this, callback);
    this.destroy();
  }
}

exports.Zlib = Zlib;

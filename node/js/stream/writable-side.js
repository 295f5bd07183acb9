// The queue between a producer's `write` and a sink's `_write`, which gets one chunk at a time.

const { Buffer } = require("node/buffer");
const { unknownEncoding } = require("node/errors");
const { nextTick } = require("node/process/next-tick");
const errors = require("node/stream/errors");
const { fail, recordError } = require("node/stream/lifecycle");
const { Side, asBuffer, invalidChunk } = require("node/stream/side");

/** @typedef {import("node/stream/errors").Callback} Callback */

function noCallback() {}

class WritableSide extends Side {
  /** @type {{chunk: any, encoding: string, callback: Callback}[]} */
  buffered = [];
  /**
   * False for the missing half of a duplex.
   * @type {boolean | undefined}
   */
  writable = undefined;
  corked = 0;
  /** The sink has a chunk and has not called back. */
  writing = false;
  needDrain = false;
  /** Callbacks and ticks that `finish` must wait for. */
  pendingcb = 0;
  // The steps from `end()` to the `finish` event.
  ending = false;
  ended = false;
  finalCalled = false;
  prefinished = false;
  finished = false;

  #stream;
  #sizeInFlight = 0;
  /** @type {Callback} */
  #callbackInFlight = noCallback;
  #isFlushing = false;
  #hasTickQueued = false;
  /**
   * Synchronous writes in a row with one callback share a tick.
   * @type {{callback: Callback, count: number} | null}
   */
  #batch = null;
  /** @type {Callback[]} */
  #endCallbacks = [];

  /** @param {any} stream @param {any} options @param {boolean} isDuplex */
  constructor(stream, options, isDuplex) {
    super(options, isDuplex ? "writable" : undefined);
    this.#stream = stream;
    this.decodeStrings = options?.decodeStrings !== false;
    /** @type {Callback} */
    this.onwrite = (error) => this.#onWritten(error);
  }

  get bufferedRequestCount() {
    return this.buffered.length;
  }

  getBuffer() {
    return this.buffered.slice();
  }

  revive() {
    super.revive();
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }

  onConstructed() {
    if (!this.writing) this.#flush();
    this.#finishIfDone(false);
  }

  onDestroy() {
    if (this.destroyed || this.buffered.length + this.#endCallbacks.length === 0) return;
    nextTick(() => this.#abandon());
  }

  // ---- Writing ----

  /**
   * @param {any} chunk
   * @param {any} encoding
   * @param {any} [callback]
   * @returns {boolean | Error} Whether more is welcome, or why the chunk was refused.
   */
  write(chunk, encoding, callback) {
    if (typeof callback !== "function") callback = noCallback;
    if (chunk === null) throw errors.nullValue();
    if (!this.objectMode) {
      if (!encoding) encoding = this.defaultEncoding;
      else if (encoding !== "buffer" && !Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
      if (ArrayBuffer.isView(chunk)) chunk = asBuffer(chunk);
      else if (typeof chunk !== "string") throw invalidChunk(chunk);
      else if (this.decodeStrings) chunk = Buffer.from(chunk, encoding);
      if (typeof chunk !== "string") encoding = "buffer";
    }
    if (this.ending || this.destroyed) {
      const error = this.ending ? errors.writeAfterEnd() : errors.destroyed("write");
      nextTick(callback, error);
      fail(this.#stream, error, true);
      return error;
    }

    this.pendingcb++;
    this.length += this.sizeOf(chunk);
    if (this.writing || this.corked || this.errored || !this.constructed) {
      this.buffered.push({ chunk, encoding, callback });
    } else this.#writeOne(chunk, encoding, callback);
    if (this.length >= this.highWaterMark && this.length > 0) {
      this.needDrain = true;
      return false;
    }
    return !this.destroyed && !this.errored;
  }

  uncork() {
    if (this.corked === 0) return;
    this.corked--;
    if (!this.writing) this.#flush();
  }

  /** @param {number} size @param {Callback} callback */
  #beginWrite(size, callback) {
    this.#sizeInFlight = size;
    this.#callbackInFlight = callback;
    this.writing = this.sync = true;
  }

  /** @param {any} chunk @param {string} encoding @param {Callback} callback */
  #writeOne(chunk, encoding, callback) {
    this.#beginWrite(this.sizeOf(chunk), callback);
    if (this.destroyed) this.onwrite(errors.destroyed("write"));
    else this.#stream._write(chunk, encoding, this.onwrite);
    this.sync = false;
  }

  #writeAllBuffered() {
    const entries = this.buffered.slice();
    /** @type {Callback} */
    const callEach = (error) => entries.forEach(({ callback }) => callback(error));
    this.pendingcb -= entries.length - 1;
    this.#beginWrite(
      this.length,
      entries.some(({ callback }) => callback !== noCallback) ? callEach : noCallback,
    );
    const allBuffers = entries.every(({ encoding }) => encoding === "buffer");
    this.#stream._writev(Object.assign(entries, { allBuffers }), this.onwrite);
    this.sync = false;
    this.buffered = this.buffered.slice(entries.length);
  }

  #flush() {
    if (this.buffered.length === 0 || this.corked || this.#isFlushing) return;
    if (this.destroyed || !this.constructed) return;
    this.#isFlushing = true;
    if (this.buffered.length > 1 && this.#stream._writev) this.#writeAllBuffered();
    else {
      const { buffered } = this;
      let taken = 0;
      do {
        const { chunk, encoding, callback } = buffered[taken++];
        this.#writeOne(chunk, encoding, callback);
      } while (taken < buffered.length && !this.writing);
      buffered.splice(0, taken);
    }
    this.#isFlushing = false;
  }

  /** @param {unknown} error */
  #onWritten(error) {
    if (!this.writing) return fail(this.#stream, errors.multipleCallback());
    const { sync } = this;
    const callback = this.#callbackInFlight;
    this.writing = false;
    this.length -= this.#sizeInFlight;
    if (error) {
      recordError(this.#stream, error);
      if (sync) nextTick(() => this.#onWriteFailed(error, callback));
      else this.#onWriteFailed(error, callback);
      return;
    }
    this.#flush();
    if (sync) this.#reportWriteSoon(callback);
    else this.#reportWrites(callback, 1);
  }

  /**
   * A write's callback never runs before `write` has returned.
   * @param {Callback} callback
   */
  #reportWriteSoon(callback) {
    if (callback !== noCallback) {
      if (this.#batch?.callback === callback) return void this.#batch.count++;
      const batch = (this.#batch = { callback, count: 1 });
      this.#hasTickQueued = true;
      return nextTick(() => {
        this.#batch = null;
        this.#reportWrites(callback, batch.count);
      });
    }
    // With no callback and no `drain` to give, Node saves the tick, though not in object mode.
    if (!this.#hasTickQueued && (this.objectMode || (this.needDrain && this.length === 0))) {
      this.#hasTickQueued = true;
      return nextTick(() => this.#reportWrites(callback, 1));
    }
    this.pendingcb--;
    this.#finishIfDone(true);
  }

  /** @param {Callback} callback @param {number} count */
  #reportWrites(callback, count) {
    this.#hasTickQueued = false;
    if (this.needDrain && this.length === 0 && !this.ending && !this.destroyed) {
      this.needDrain = false;
      this.#stream.emit("drain");
    }
    for (; count > 0; count--) {
      this.pendingcb--;
      callback(null);
    }
    if (this.destroyed) this.#abandon();
    this.#finishIfDone(true);
  }

  /** @param {unknown} error @param {Callback} callback */
  #onWriteFailed(error, callback) {
    this.pendingcb--;
    callback(error);
    this.#abandon();
    fail(this.#stream, error);
  }

  /** Fails the callbacks of the writes that are still queued. */
  #abandon() {
    if (this.writing) return;
    for (const { chunk, callback } of this.buffered) {
      this.length -= this.sizeOf(chunk);
      callback(this.errored ?? errors.destroyed("write"));
    }
    if (this.#endCallbacks.length > 0) this.#callEndCallbacks(this.errored ?? errors.destroyed("end"));
    this.buffered = [];
  }

  // ---- Ending ----

  /** @param {any} chunk @param {any} encoding @param {any} callback */
  end(chunk, encoding, callback) {
    const outcome = chunk == null ? true : this.write(chunk, encoding);
    /** @type {Error | undefined} */
    let error = typeof outcome === "boolean" ? undefined : outcome;
    if (this.corked) {
      this.corked = 1;
      this.#stream.uncork();
    }
    if (!error && !this.ending && !this.errored) {
      this.ending = true;
      this.#finishIfDone(true);
      this.ended = true;
    } else if (typeof callback === "function") {
      if (this.finished) error ??= errors.alreadyFinished("end");
      else if (this.destroyed) error ??= errors.destroyed("end");
    }
    if (typeof callback !== "function") return;
    if (error || this.errored || this.finished) nextTick(callback, error ?? this.errored);
    else this.#endCallbacks.push(callback);
  }

  #isDone() {
    if (!this.ending || this.finished || !this.constructed) return false;
    if (this.destroyed || this.errored || this.errorEmitted || this.closeEmitted) return false;
    return !this.writing && this.length === 0 && this.buffered.length === 0;
  }

  /** @param {boolean} onNextTick */
  #finishIfDone(onNextTick) {
    if (!this.#isDone()) return;
    if (!this.finalCalled) this.#callFinal();
    if (this.pendingcb > 0) return;
    this.pendingcb++;
    const finish = () => (this.#isDone() ? this.#finish() : this.pendingcb--);
    if (onNextTick) nextTick(finish);
    else finish();
  }

  #callFinal() {
    const stream = this.#stream;
    this.finalCalled = true;
    if (typeof stream._final !== "function") {
      this.prefinished = true;
      return void stream.emit("prefinish");
    }
    this.sync = true;
    this.pendingcb++;
    try {
      stream._final((/** @type {unknown} */ error) => this.#onFinal(error));
    } catch (error) {
      this.#onFinal(error);
    }
    this.sync = false;
  }

  /** @param {unknown} error */
  #onFinal(error) {
    if (this.prefinished) return fail(this.#stream, error ?? errors.multipleCallback());
    this.pendingcb--;
    if (error) {
      this.#callEndCallbacks(error);
      fail(this.#stream, error, this.sync);
    } else if (this.#isDone()) {
      this.prefinished = true;
      this.#stream.emit("prefinish");
      this.pendingcb++;
      nextTick(() => this.#finish());
    }
  }

  #finish() {
    const stream = this.#stream;
    this.pendingcb--;
    this.finished = true;
    this.#callEndCallbacks(null);
    stream.emit("finish");
    if (!this.autoDestroy) return;
    const other = stream._readableState;
    if (!other || (other.autoDestroy && (other.endEmitted || other.readable === false))) stream.destroy();
  }

  /** @param {unknown} error */
  #callEndCallbacks(error) {
    for (const callback of this.#endCallbacks.splice(0)) callback(error);
  }
}

module.exports = { WritableSide };

// https://nodejs.org/api/stream.html#class-streamtransform

const { nextTick } = require("node/process/next-tick");
const { Duplex } = require("node/stream/duplex");
const errors = require("node/stream/errors");

/** @typedef {(error?: any, output?: any) => void} Callback */

class Transform extends Duplex {
  /**
   * The callback of a write whose output filled the readable side. The next `_read` calls it.
   * @type {Callback | null}
   */
  #heldWrite = null;

  /** @param {any} [options] */
  constructor(options) {
    // A readable side that buffers nothing asks the same of the writable side.
    const isUnbuffered = (options?.highWaterMark ?? options?.readableHighWaterMark) === 0;
    const writableHighWaterMark = options?.writableHighWaterMark || 0;
    const marks = { highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
    super(isUnbuffered ? { ...options, ...marks } : options);
    this._readableState.sync = false;
    const self = /** @type {any} */ (this);
    if (typeof options?.transform === "function") self._transform = options.transform;
    if (typeof options?.flush === "function") self._flush = options.flush;
    // The output must end even where `_final` has been replaced.
    this.on("prefinish", () => this._final !== Transform.prototype._final && flush(this));
  }

  /** @param {any} _chunk @param {string} _encoding @param {Callback} _callback @returns {void} */
  _transform(_chunk, _encoding, _callback) {
    throw errors.notImplemented("_transform()");
  }

  /** @param {any} chunk @param {string} encoding @param {Callback} callback */
  _write(chunk, encoding, callback) {
    const readable = this._readableState;
    const lengthBefore = readable.length;
    this._transform(chunk, encoding, (error, output) => {
      if (error) return callback(error);
      if (output != null) this.push(output);
      if (readable.ended) return nextTick(callback);
      const isBackedUp = readable.length !== lengthBefore && readable.length >= readable.highWaterMark;
      if (isBackedUp && !this._writableState.ended) this.#heldWrite = callback;
      else callback();
    });
  }

  _read() {
    const callback = this.#heldWrite;
    this.#heldWrite = null;
    callback?.();
  }

  /** @param {Callback} callback */
  _final(callback) {
    flush(this, callback);
  }
}

/** @param {any} stream @param {Callback} [callback] */
function flush(stream, callback) {
  /** @type {Callback} */
  function onFlushed(error, output) {
    if (error) return callback ? callback(error) : stream.destroy(error);
    if (output != null) stream.push(output);
    stream.push(null);
    callback?.();
  }
  if (typeof stream._flush === "function" && !stream.destroyed) stream._flush(onFlushed);
  else onFlushed();
}

class PassThrough extends Transform {
  /** @param {any} chunk @param {string} _encoding @param {Callback} callback */
  _transform(chunk, _encoding, callback) {
    callback(null, chunk);
  }
}

module.exports = { PassThrough, Transform };

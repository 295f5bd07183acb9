// https://nodejs.org/api/stream.html#class-streamwritable

const { Buffer } = require("node/buffer");
const { unknownEncoding } = require("node/errors");
const EventEmitter = require("node/events");
const { Stream, reserveEvents } = require("node/stream/base");
const errors = require("node/stream/errors");
const { begin, destroy, dispose, fail, undestroy } = require("node/stream/lifecycle");
const { WritableSide } = require("node/stream/writable-side");

/** @typedef {import("node/stream/errors").Callback} Callback */

const EVENTS = ["close", "error", "prefinish", "finish", "drain"];

class Writable extends Stream {
  /** @param {any} [options] */
  constructor(options) {
    super(options);
    reserveEvents(this, EVENTS);
    /** @type {WritableSide} */
    this._writableState = new WritableSide(this, options, false);
    begin(this, options, ["write", "writev", "final", "destroy", "construct"]);
  }

  /**
   * A duplex inherits from Readable, yet counts as a Writable too.
   * @param {any} value
   */
  static [Symbol.hasInstance](value) {
    if (Function.prototype[Symbol.hasInstance].call(this, value)) return true;
    return this.prototype === Writable.prototype && value?._writableState instanceof WritableSide;
  }

  /** @param {any} stream @param {any} [options] @returns {Writable} */
  static fromWeb(stream, options) {
    return require("node/stream/adapters").writableFromWeb(stream, options);
  }

  /** @param {any} stream @returns {any} */
  static toWeb(stream) {
    return require("node/stream/adapters").writableToWeb(stream);
  }

  /** @this {any} @param {any} chunk @param {string} encoding @param {Callback} callback */
  _write(chunk, encoding, callback) {
    if (!this._writev) throw errors.notImplemented("_write()");
    this._writev([{ chunk, encoding }], callback);
  }

  /** @param {any} error @param {Callback} callback */
  _destroy(error, callback) {
    callback(error);
  }

  /** @param {any} chunk @param {any} [encoding] @param {Callback} [callback] */
  write(chunk, encoding, callback) {
    if (typeof encoding === "function") return this._writableState.write(chunk, null, encoding) === true;
    return this._writableState.write(chunk, encoding, callback) === true;
  }

  /** @param {any} [chunk] @param {any} [encoding] @param {Callback} [callback] */
  end(chunk, encoding, callback) {
    if (typeof chunk === "function") this._writableState.end(null, null, chunk);
    else if (typeof encoding === "function") this._writableState.end(chunk, null, encoding);
    else this._writableState.end(chunk, encoding, callback);
    return this;
  }

  cork() {
    this._writableState.corked++;
  }

  uncork() {
    this._writableState.uncork();
  }

  /** @param {any} encoding */
  setDefaultEncoding(encoding) {
    if (!Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
    this._writableState.defaultEncoding = encoding.toLowerCase();
    return this;
  }

  /** @param {unknown} [error] @param {Callback} [callback] */
  destroy(error, callback) {
    this._writableState.onDestroy();
    destroy(this, error, callback);
    return this;
  }

  _undestroy() {
    undestroy(this);
  }

  pipe() {
    fail(this, errors.cannotPipe());
  }

  async [Symbol.asyncDispose]() {
    await dispose(this, this.writableFinished);
  }

  get writable() {
    const side = this._writableState;
    return (
      Boolean(side) &&
      side.writable !== false &&
      !(side.ending || side.ended || side.destroyed || side.errored)
    );
  }
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  }
  get destroyed() {
    return this._writableState?.destroyed ?? false;
  }
  set destroyed(value) {
    if (this._writableState) this._writableState.destroyed = value;
  }
  get closed() {
    return this._writableState?.closed ?? false;
  }
  get errored() {
    return this._writableState?.errored ?? null;
  }
  get writableAborted() {
    const side = this._writableState;
    return side.writable !== false && Boolean(side.destroyed || side.errored) && !side.finished;
  }
  get writableBuffer() {
    return this._writableState?.getBuffer();
  }
  get writableCorked() {
    return this._writableState?.corked ?? 0;
  }
  get writableEnded() {
    return this._writableState?.ending ?? false;
  }
  get writableFinished() {
    return this._writableState?.finished ?? false;
  }
  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  }
  get writableLength() {
    return this._writableState?.length;
  }
  get writableNeedDrain() {
    const side = this._writableState;
    return Boolean(side) && side.needDrain && !side.destroyed && !side.ending;
  }
  get writableObjectMode() {
    return this._writableState?.objectMode ?? false;
  }
}

/** @type {any} */
const prototype = Writable.prototype;
prototype[EventEmitter.captureRejectionSymbol] = function (/** @type {unknown} */ error) {
  this.destroy(error);
};

module.exports = { Writable };

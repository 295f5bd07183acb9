// https://nodejs.org/api/stream.html#class-streamreadable

const EventEmitter = require("node/events");
const { Stream, reserveEvents } = require("node/stream/base");
const errors = require("node/stream/errors");
const { begin, destroy, dispose, fail, undestroy } = require("node/stream/lifecycle");
const { ReadableSide } = require("node/stream/readable-side");
const { defineLazy } = require("runtime/webidl");

/** @typedef {import("node/stream/errors").Callback} Callback */

/** Set on Duplex's prototype, whose constructor finishes the work once both sides are there. */
const hasTwoSides = Symbol("hasTwoSides");

const EVENTS = ["close", "error", "data", "end", "readable"];
const DUPLEX_EVENTS = ["close", "error", "prefinish", "finish", "drain", "data", "end", "readable"];

class Readable extends Stream {
  /** @param {any} [options] */
  constructor(options) {
    super(options);
    const isDuplex = hasTwoSides in this;
    reserveEvents(this, isDuplex ? DUPLEX_EVENTS : EVENTS);
    /** @type {ReadableSide} */
    this._readableState = new ReadableSide(this, options, isDuplex);
    if (!isDuplex) begin(this, options, ["read", "destroy", "construct"]);
  }

  /** @param {any} iterable @param {any} [options] @returns {Readable} */
  static from(iterable, options) {
    return require("node/stream/from").from(Readable, iterable, options);
  }

  /** @param {any} stream @param {any} [options] @returns {Readable} */
  static fromWeb(stream, options) {
    return require("node/stream/adapters").readableFromWeb(stream, options);
  }

  /** @param {any} stream @param {any} [options] @returns {any} */
  static toWeb(stream, options) {
    return require("node/stream/adapters").readableToWeb(stream, options);
  }

  /** @param {number} _size @returns {void} */
  _read(_size) {
    throw errors.notImplemented("_read()");
  }

  /** @param {any} error @param {Callback} callback */
  _destroy(error, callback) {
    callback(error);
  }

  /** @param {any} chunk @param {string} [encoding] */
  push(chunk, encoding) {
    return this._readableState.push(chunk, encoding);
  }

  /** @param {any} chunk @param {string} [encoding] */
  unshift(chunk, encoding) {
    return this._readableState.unshift(chunk, encoding);
  }

  /** @param {any} [size] */
  read(size) {
    if (size === undefined) return this._readableState.read(NaN);
    return this._readableState.read(Number.isInteger(size) ? size : Number.parseInt(size, 10));
  }

  /** @param {string} encoding */
  setEncoding(encoding) {
    this._readableState.setEncoding(encoding);
    return this;
  }

  pause() {
    this._readableState.pause();
    return this;
  }

  resume() {
    this._readableState.resume();
    return this;
  }

  isPaused() {
    return this._readableState.paused === true || this._readableState.flowing === false;
  }

  /** @param {any} destination @param {{end?: boolean}} [options] */
  pipe(destination, options) {
    require("node/stream/pipe").pipe(this, destination, options);
    return destination;
  }

  /** @param {any} [destination] */
  unpipe(destination) {
    require("node/stream/pipe").unpipe(this, destination);
    return this;
  }

  /**
   * Takes its data from a stream that has only `data` events.
   * @param {any} old
   */
  wrap(old) {
    let isHeld = false;
    old.on("data", (/** @type {unknown} */ chunk) => {
      if (this.push(chunk) || !old.pause) return;
      isHeld = true;
      old.pause();
    });
    old.on("end", () => this.push(null));
    old.on("error", (/** @type {unknown} */ error) => fail(this, error));
    old.on("close", () => this.destroy());
    old.on("destroy", () => this.destroy());
    for (const [name, member] of Object.entries(old)) {
      if (typeof member === "function" && !(name in this)) Reflect.set(this, name, member.bind(old));
    }
    this._read = () => {
      if (!isHeld) return;
      isHeld = false;
      old.resume?.();
    };
    return this;
  }

  /** @param {unknown} [error] @param {Callback} [callback] */
  destroy(error, callback) {
    destroy(this, error, callback);
    return this;
  }

  _undestroy() {
    undestroy(this);
  }

  /** @param {string | symbol} event @param {any} listener */
  on(event, listener) {
    super.on(event, listener);
    if (event === "data") this._readableState.onDataListener();
    else if (event === "readable") this._readableState.onReadableListener();
    return this;
  }

  /** @param {string | symbol} event @param {any} listener */
  removeListener(event, listener) {
    super.removeListener(event, listener);
    if (event === "readable") this._readableState.onReadableListenerRemoved();
    else if (event === "data") this._readableState.dataListening = this.listenerCount("data") > 0;
    return this;
  }

  /** @param {[event?: string | symbol]} args */
  removeAllListeners(...args) {
    super.removeAllListeners(...args);
    if (args[0] === "readable" || args[0] === undefined) this._readableState.onReadableListenerRemoved();
    return this;
  }

  /** @param {{destroyOnReturn?: boolean}} [options] @returns {AsyncGenerator<any>} */
  iterator(options) {
    if (options !== undefined) require("node/validators").validateObject(options, "options");
    return require("node/stream/iterate").iterate(this, options);
  }

  /** @returns {AsyncGenerator<any>} */
  [Symbol.asyncIterator]() {
    return require("node/stream/iterate").iterate(this);
  }

  async [Symbol.asyncDispose]() {
    await dispose(this, this.readableEnded);
  }

  get readable() {
    const side = this._readableState;
    return (
      Boolean(side) && side.readable !== false && !(side.destroyed || side.errorEmitted || side.endEmitted)
    );
  }
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  }
  get destroyed() {
    return this._readableState?.destroyed ?? false;
  }
  set destroyed(value) {
    if (this._readableState) this._readableState.destroyed = value;
  }
  get readableFlowing() {
    return this._readableState.flowing;
  }
  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  }
  get closed() {
    return this._readableState?.closed ?? false;
  }
  get errored() {
    return this._readableState?.errored ?? null;
  }
  get readableAborted() {
    const side = this._readableState;
    return side.readable !== false && Boolean(side.destroyed || side.errored) && !side.endEmitted;
  }
  get readableBuffer() {
    return this._readableState?.buffer;
  }
  get readableDidRead() {
    return this._readableState.dataEmitted;
  }
  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  }
  get readableEnded() {
    return this._readableState?.endEmitted ?? false;
  }
  get readableHighWaterMark() {
    return this._readableState.highWaterMark;
  }
  get readableLength() {
    return this._readableState.length;
  }
  get readableObjectMode() {
    return this._readableState?.objectMode ?? false;
  }
}

/** @type {any} */
const prototype = Readable.prototype;
Object.defineProperties(prototype, {
  addListener: { value: prototype.on, writable: true, configurable: true },
  off: { value: prototype.removeListener, writable: true, configurable: true },
});
prototype[EventEmitter.captureRejectionSymbol] = function (/** @type {unknown} */ error) {
  this.destroy(error);
};
for (const name of "compose drop every filter find flatMap forEach map reduce some take toArray".split(" ")) {
  defineLazy(prototype, name, () => /** @type {any} */ (require("node/stream/operators"))[name]);
}

module.exports = { Readable, hasTwoSides };

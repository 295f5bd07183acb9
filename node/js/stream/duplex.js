// https://nodejs.org/api/stream.html#class-streamduplex

const { begin, mark } = require("node/stream/lifecycle");
const { Readable, hasTwoSides } = require("node/stream/readable");
const { Writable } = require("node/stream/writable");
const { WritableSide } = require("node/stream/writable-side");

/**
 * A class has one parent, so Writable's members are copied in below.
 * @typedef {Pick<Writable, "cork" | "uncork" | "writable" | "writableCorked" | "writableEnded"
 *   | "writableFinished" | "writableHighWaterMark" | "writableLength" | "writableNeedDrain">} Copied
 * @typedef {{write(chunk: any, encoding?: any, callback?: any): boolean,
 *   end(chunk?: any, encoding?: any, callback?: any): any}} CopiedMethods
 */

/** @type {new (options: any) => Readable & Copied & CopiedMethods} */
const Parent = /** @type {any} */ (Readable);

class Duplex extends Parent {
  /** @param {any} [options] */
  constructor(options) {
    super(options);
    /** @type {WritableSide} */
    this._writableState = new WritableSide(this, options, true);
    this.allowHalfOpen = options?.allowHalfOpen !== false;
    if (options?.readable === false) {
      Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
    }
    if (options?.writable === false) {
      Object.assign(this._writableState, { writable: false, ending: true, ended: true, finished: true });
    }
    begin(this, options, ["read", "write", "writev", "final", "destroy", "construct"]);
  }

  /** @param {any} body @returns {Duplex} */
  static from(body) {
    return require("node/stream/duplex-from").duplexFrom(body, "body");
  }

  /** @param {any} pair @param {any} [options] @returns {Duplex} */
  static fromWeb(pair, options) {
    const readable = Readable.fromWeb(pair.readable, options);
    return Duplex.from({ readable, writable: Writable.fromWeb(pair.writable, options) });
  }

  /** @param {any} duplex @param {{readableType?: string, type?: string}} [options] */
  static toWeb(duplex, options) {
    if (options?.type !== undefined && options.readableType === undefined) {
      const message =
        "Passing 'options.type' to Duplex.toWeb() is deprecated. To specify the ReadableStream type, use 'options.readableType'.";
      require("node/process/warnings").emitWarning(message, "DeprecationWarning", "DEP0201");
    }
    return {
      readable: Readable.toWeb(duplex, { type: options?.readableType ?? options?.type }),
      writable: Writable.toWeb(duplex),
    };
  }

  /** @param {unknown} [error] @param {(error?: any) => void} [callback] */
  destroy(error, callback) {
    this._writableState.onDestroy();
    return super.destroy(error, callback);
  }

  get destroyed() {
    return Boolean(this._readableState?.destroyed && this._writableState?.destroyed);
  }
  set destroyed(value) {
    mark(this, "destroyed", value);
  }
}

Object.defineProperty(Duplex.prototype, hasTwoSides, { value: true });
for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
  if (!(name in Duplex.prototype)) Object.defineProperty(Duplex.prototype, name, member);
}

module.exports = { Duplex };

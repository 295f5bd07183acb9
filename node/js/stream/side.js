// What the readable and the writable side of a stream have in common. The sides are the objects
// `_readableState` and `_writableState`; packages look into them, so their fields have Node's names.

const { Buffer } = require("node/buffer");
const { invalidArgType, invalidArgValue, unknownEncoding } = require("node/errors");
const { validateInteger } = require("node/validators");

const defaultMarks = { bytes: 64 * 1024, objects: 16 };

/** @param {boolean} objectMode */
function getDefaultHighWaterMark(objectMode) {
  return defaultMarks[objectMode ? "objects" : "bytes"];
}

/** @param {boolean} objectMode @param {number} value */
function setDefaultHighWaterMark(objectMode, value) {
  validateInteger(value, "value", 0);
  defaultMarks[objectMode ? "objects" : "bytes"] = value;
}

class Side {
  /** How much is buffered: in bytes, characters or objects. */
  length = 0;
  /** False while `_construct` is at work. */
  constructed = true;
  destroyed = false;
  /** `_destroy` has called back. */
  closed = false;
  closeEmitted = false;
  /** @type {any} */
  errored = null;
  errorEmitted = false;
  /** The stream's own `_read` or `_write` is on the stack, so events must wait for a tick. */
  sync = true;

  /**
   * @param {any} options
   * @param {"readable" | "writable" | undefined} duplexPrefix Names a duplex's options for this side.
   */
  constructor(options, duplexPrefix) {
    this.objectMode = Boolean(
      options?.objectMode || (duplexPrefix && options?.[`${duplexPrefix}ObjectMode`]),
    );
    const key =
      duplexPrefix && options?.highWaterMark == null ? `${duplexPrefix}HighWaterMark` : "highWaterMark";
    /** @type {number} */
    this.highWaterMark = options?.[key] ?? getDefaultHighWaterMark(this.objectMode);
    if (!Number.isInteger(this.highWaterMark) || this.highWaterMark < 0) {
      throw invalidArgValue(`options.${key}`, this.highWaterMark);
    }
    this.emitClose = options?.emitClose !== false;
    this.autoDestroy = options?.autoDestroy !== false;
    /** @type {any} */
    this.defaultEncoding = options?.defaultEncoding ?? "utf8";
    if (this.defaultEncoding !== "utf8" && !Buffer.isEncoding(this.defaultEncoding)) {
      throw unknownEncoding(this.defaultEncoding);
    }
  }

  /** Makes a destroyed side usable again, as a socket that reconnects needs. */
  revive() {
    this.constructed = true;
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.errored = null;
  }

  /** @param {any} chunk */
  sizeOf(chunk) {
    return this.objectMode ? 1 : chunk.length;
  }
}

/**
 * A Buffer over the same memory.
 * @param {ArrayBufferView} view
 * @returns {any}
 */
function asBuffer(view) {
  return view instanceof Buffer ? view : Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

/** @param {unknown} chunk */
function invalidChunk(chunk) {
  return invalidArgType("chunk", ["string", "Buffer", "TypedArray", "DataView"], chunk);
}

module.exports = { Side, asBuffer, getDefaultHighWaterMark, invalidChunk, setDefaultHighWaterMark };

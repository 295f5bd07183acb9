// `fs.ReadStream` and `fs.WriteStream`. They call the `fs` module's own properties, as a program would.

const { Buffer } = require("node/buffer");
const { invalidArgType, outOfRange } = require("node/errors");
const { toDescriptor, toOptions, toPath } = require("node/fs/arguments");
const { nextTick } = require("node/process/next-tick");
const errors = require("node/stream/errors");
const { fail } = require("node/stream/lifecycle");
const { Readable } = require("node/stream/readable");
const { Writable } = require("node/stream/writable");
const { validateInteger } = require("node/validators");

/** @typedef {import("node/stream/errors").Callback} Callback */

/**
 * Runs before a stream's `super()`, which queues the opening.
 * @param {unknown} path
 * @param {any} options
 */
function validateFile(path, { fd, start }) {
  if (fd == null) toPath(path);
  else if (typeof fd === "number") toDescriptor(fd);
  else if (!(fd instanceof require("node/fs/file-handle").FileHandle)) {
    throw invalidArgType("options.fd", ["number", "FileHandle"], fd);
  }
  if (start !== undefined) validateInteger(start, "start", 0);
}

/** What both kinds of stream do with their file: open it, use it, and close it once it is idle. */
class StreamedFile {
  #stream;
  #isBusy = false;
  /** @type {Callback | undefined} */
  #onIdle;

  /** @param {any} stream @param {unknown} path @param {any} options @param {string} flags */
  constructor(stream, path, options, flags) {
    this.#stream = stream;
    /** @type {any} */
    this.calls = options.fs ?? require("node/fs");
    const { fd, start } = options;
    if (fd == null) {
      Object.assign(stream, {
        fd: null,
        path: toPath(path),
        flags: options.flags ?? flags,
        mode: options.mode ?? 0o666,
      });
    } else if (typeof fd === "number") stream.fd = fd;
    else {
      stream.fd = fd.fd;
      fd.on("close", () => stream.close());
      /** @param {number} _fd @param {Callback} callback */
      const close = (_fd, callback) => fd.close().then(() => callback(), callback);
      this.calls = { __proto__: this.calls, close };
    }
    stream.start = stream.pos = start;
  }

  /** @param {Callback} callback */
  open(callback) {
    const stream = this.#stream;
    if (typeof stream.fd === "number") return callback();
    this.calls.open(
      stream.path,
      stream.flags,
      stream.mode,
      (/** @type {unknown} */ error, /** @type {number} */ fd) => {
        if (error) return callback(error);
        stream.fd = fd;
        callback();
        stream.emit("open", fd);
        stream.emit("ready");
      },
    );
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   * @param {(error: unknown, count: number) => void} callback
   */
  transfer(name, args, callback) {
    this.#isBusy = true;
    this.calls[name](
      this.#stream.fd,
      ...args,
      (/** @type {unknown} */ error, /** @type {number} */ count) => {
        this.#isBusy = false;
        callback(error, count);
        if (!this.#isBusy) this.#onIdle?.(error);
      },
    );
  }

  /** @param {unknown} reason @param {boolean} syncsFirst @param {Callback} callback */
  close(reason, syncsFirst, callback) {
    const stream = this.#stream;
    const { fd } = stream;
    if (this.#isBusy) this.#onIdle = (error) => this.close(reason || error, syncsFirst, callback);
    else if (fd === null) callback(reason);
    else if (syncsFirst)
      this.calls.fsync(fd, (/** @type {unknown} */ error) => this.close(reason || error, false, callback));
    else {
      stream.fd = null;
      this.calls.close(fd, (/** @type {unknown} */ error) => callback(error || reason));
    }
  }
}

class ReadStream extends Readable {
  /** @type {number | null} */
  fd = null;
  /** @type {number | undefined} */
  pos;
  bytesRead = 0;
  #file;

  /** @param {unknown} path @param {any} [options] */
  constructor(path, options) {
    options = toOptions(options);
    const { autoClose = true, start, end = Infinity } = options;
    if (end !== Infinity) validateInteger(end, "end", 0);
    if (start > end) throw outOfRange("start", `<= "end" (here: ${end})`, start);
    validateFile(path, options);
    super({ ...options, highWaterMark: options.highWaterMark ?? 64 * 1024, autoDestroy: autoClose });
    this.#file = new StreamedFile(this, path, options, "r");
    /**
     * The position of the last byte to read.
     * @type {number}
     */
    this.end = end;
  }

  get pending() {
    return this.fd === null;
  }

  get autoClose() {
    return this._readableState.autoDestroy;
  }

  /** @param {Callback} callback */
  _construct(callback) {
    this.#file.open(callback);
  }

  /** @param {number} size */
  _read(size) {
    size = Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead));
    if (size <= 0) return void this.push(null);
    const buffer = Buffer.alloc(size);
    this.#file.transfer("read", [buffer, 0, size, this.pos], (error, count) => {
      if (this.destroyed) return;
      if (error) return fail(this, error);
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      // A short read is copied, so that it does not keep the whole buffer alive.
      this.push(count === 0 ? null : count === size ? buffer : Buffer.from(buffer.subarray(0, count)));
    });
  }

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    this.#file.close(error, false, callback);
  }

  /** @param {Callback} [callback] */
  close(callback) {
    if (typeof callback === "function") require("node/stream/finished").finished(this, {}, callback);
    this.destroy();
  }
}

class WriteStream extends Writable {
  /** @type {number | null} */
  fd = null;
  /** @type {number | undefined} */
  pos;
  bytesWritten = 0;
  #file;

  /** @param {unknown} path @param {any} [options] */
  constructor(path, options) {
    options = toOptions(options);
    validateFile(path, options);
    super({ ...options, decodeStrings: true, autoDestroy: options.autoClose ?? true });
    this.#file = new StreamedFile(this, path, options, "w");
    this.flush = Boolean(options.flush);
    if (options.encoding) this.setDefaultEncoding(options.encoding);
  }

  get pending() {
    return this.fd === null;
  }

  get autoClose() {
    return this._writableState.autoDestroy;
  }

  /** @param {Callback} callback */
  _construct(callback) {
    this.#file.open(callback);
  }

  /** @param {Uint8Array} bytes @param {string} encoding @param {Callback} callback */
  _write(bytes, encoding, callback) {
    this.#file.transfer("write", [bytes, 0, bytes.length, this.pos], (error, count) => {
      if (error || this.destroyed) return callback(error ?? errors.destroyed("write"));
      if (this.pos !== undefined) this.pos += count;
      this.bytesWritten += count;
      if (count < bytes.length) this._write(bytes.subarray(count), encoding, callback);
      else callback();
    });
  }

  /** @param {{chunk: Uint8Array}[]} entries @param {Callback} callback */
  _writev(entries, callback) {
    this._write(Buffer.concat(entries.map(({ chunk }) => chunk)), "buffer", callback);
  }

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    this.#file.close(error, this.flush, callback);
  }

  /** @param {Callback} [callback] */
  close(callback) {
    if (callback && this.closed) return nextTick(callback);
    if (callback) this.on("close", callback);
    if (!this.autoClose) this.on("finish", () => this.destroy());
    this.end();
  }

  destroySoon() {
    this.end();
  }
}

module.exports = { ReadStream, WriteStream };

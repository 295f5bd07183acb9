// `fs.ReadStream` and `fs.WriteStream`. They call the `fs` module's own properties, as a program would.

const { Buffer } = require("node/buffer");
const { codedError, invalidArgType, invalidThis, outOfRange } = require("node/errors");
const { toDescriptor, toOptions, toPath } = require("node/fs/arguments");
const { nextTick } = require("node/process/next-tick");
const { addAbortSignal } = require("node/stream/abort");
const errors = require("node/stream/errors");
const { fail } = require("node/stream/lifecycle");
const { Readable } = require("node/stream/readable");
const { Writable } = require("node/stream/writable");
const { validateBoolean, validateFunction, validateInteger } = require("node/validators");

/** @typedef {import("node/stream/errors").Callback} Callback */

const MOST_RETRIES = 5;

/**
 * Runs before a stream's `super()`, which queues the opening.
 * @param {unknown} path
 * @param {any} options
 * @param {string[]} transfers The functions of `options.fs`, of which the stream needs one.
 */
function validateFile(path, { autoClose = true, fd, flush, fs, start }, transfers) {
  if (fs && typeof fd === "object" && fd !== null) throw errors.notImplemented("FileHandle with fs");
  if (fs) {
    const given = transfers.filter((name) => fs[name]);
    const needed = [
      fd == null && "open",
      ...(given.length > 0 ? given : [transfers[0]]),
      autoClose && "close",
      flush && "fsync",
    ];
    for (const name of needed) if (name) validateFunction(fs[name], `options.fs.${name}`);
  }
  if (fd == null) toPath(path);
  else if (typeof fd === "number") toDescriptor(fd);
  else if (!(fd instanceof require("node/fs/file-handle").FileHandle)) {
    throw invalidArgType("options.fd", ["number", "FileHandle"], fd);
  }
  if (start !== undefined) validateInteger(start, "start", 0);
}

/** A FileHandle's methods, in the form of `fs` functions. @param {any} handle */
function callsOf(handle) {
  /** @param {string} method @param {string} [count] */
  const adapt =
    (method, count) =>
    (/** @type {number} */ _fd, /** @type {any[]} */ ...args) => {
      const callback = args.pop();
      handle[method](...args).then(
        (/** @type {any} */ result) => callback(null, count && result[count]),
        callback,
      );
    };
  return {
    close: adapt("close"),
    fsync: adapt("sync"),
    read: adapt("read", "bytesRead"),
    write: adapt("write", "bytesWritten"),
    writev: adapt("writev", "bytesWritten"),
  };
}

/** `autoClose` is another name for `autoDestroy`. @param {Function} Class @param {string} side */
function defineAutoClose(Class, side) {
  /** @param {any} stream */
  const sideOf = (stream) => {
    if (!stream[side]) throw invalidThis(Class.name);
    return stream[side];
  };
  Object.defineProperty(Class.prototype, "autoClose", {
    configurable: true,
    get() {
      return sideOf(this).autoDestroy;
    },
    set(value) {
      sideOf(this).autoDestroy = value;
    },
  });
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
      this.calls = callsOf(fd);
    }
    stream.start = stream.pos = start;
  }

  /** @param {Callback} callback */
  open(callback) {
    const stream = this.#stream;
    if (typeof stream.fd === "number") return callback();
    // graceful-fs and others bring an `open` of their own, which only emits its result.
    if (typeof stream.open === "function") return this.#openAsPatched(callback);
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

  /** @param {Callback} callback */
  #openAsPatched(callback) {
    const stream = this.#stream;
    const { emit } = stream;
    stream.emit = (/** @type {string} */ event, /** @type {unknown[]} */ ...args) => {
      if (event === "open" || event === "error") {
        stream.emit = emit;
        callback(event === "error" ? args[0] : undefined);
      }
      return event === "error" || emit.call(stream, event, ...args);
    };
    stream.open();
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
      this.calls.close(fd, (/** @type {unknown} */ error) => callback(error || reason));
      stream.fd = null;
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
    validateFile(path, options, ["read"]);
    super({
      ...options,
      highWaterMark: options.highWaterMark ?? 64 * 1024,
      autoDestroy: autoClose,
      signal: undefined,
    });
    this.#file = new StreamedFile(this, path, options, "r");
    /**
     * The position of the last byte to read.
     * @type {number}
     */
    this.end = end;
    if (options.signal) addAbortSignal(options.signal, this);
  }

  get pending() {
    return this.fd === null;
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
    validateBoolean(options.flush ?? false, "options.flush");
    validateFile(path, options, ["write", "writev"]);
    super({ ...options, decodeStrings: true, autoDestroy: options.autoClose ?? true, signal: undefined });
    this.#file = new StreamedFile(this, path, options, "w");
    this.flush = Boolean(options.flush);
    if (options.encoding) this.setDefaultEncoding(options.encoding);
    if (options.signal) addAbortSignal(options.signal, this);
  }

  get pending() {
    return this.fd === null;
  }

  /** @param {Callback} callback */
  _construct(callback) {
    this.#file.open(callback);
  }

  /** @param {Uint8Array} bytes @param {string} _encoding @param {Callback} callback */
  _write(bytes, _encoding, callback) {
    this.#writeAll([bytes], callback);
  }

  /** @param {{chunk: Uint8Array}[]} entries @param {Callback} callback */
  _writev(entries, callback) {
    this.#writeAll(
      entries.map(({ chunk }) => chunk),
      callback,
    );
  }

  /** @param {Uint8Array[]} pieces @param {Callback} callback @param {number} fruitless Tries in a row that wrote nothing. */
  #writeAll(pieces, callback, fruitless = 0) {
    const { calls } = this.#file;
    const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
    const whole = () => (pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
    const isVectored = calls.writev && (pieces.length > 1 || !calls.write);
    const args = isVectored ? [pieces, this.pos] : [whole(), 0, size, this.pos];
    this.#file.transfer(isVectored ? "writev" : "write", args, (/** @type {any} */ error, count) => {
      if (error?.code === "EAGAIN") [error, count] = [null, 0];
      if (error || this.destroyed) return callback(error ?? errors.destroyed("write"));
      if (this.pos !== undefined) this.pos += count;
      this.bytesWritten += count;
      if (count >= size) callback();
      else if (count === 0 && fruitless >= MOST_RETRIES)
        callback(codedError(Error, "ERR_SYSTEM_ERROR", "write failed"));
      else this.#writeAll([whole().subarray(count)], callback, count === 0 ? fruitless + 1 : 0);
    });
  }

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    this.#file.close(error, this.flush, callback);
  }

  /** @param {Callback} [callback] */
  close(callback) {
    if (callback && this.closed) return nextTick(callback);
    if (callback) this.on("close", callback);
    if (!this._writableState.autoDestroy) this.on("finish", () => this.destroy());
    this.end();
  }

  destroySoon() {
    this.end();
  }
}

defineAutoClose(ReadStream, "_readableState");
defineAutoClose(WriteStream, "_writableState");

module.exports = { ReadStream, WriteStream };

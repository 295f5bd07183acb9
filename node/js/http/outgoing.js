// https://nodejs.org/api/http.html#class-httpoutgoingmessage
// It looks like a Writable but is none: it frames what it is given and hands that to its socket.

const { Buffer } = require("node/buffer");
const { codedError, invalidArgType } = require("node/errors");
const { captureRejectionSymbol } = require("node/events/emitter");
const { HeadStore } = require("node/http/head-store");
const { nextTick } = require("node/process/next-tick");
const errors = require("node/stream/errors");
const { getDefaultHighWaterMark } = require("node/stream/side");

/** @typedef {import("node/stream/errors").Callback} Callback */

/** @param {unknown} chunk */
function validateChunk(chunk) {
  if (chunk === null) throw errors.nullValue();
  if (typeof chunk !== "string" && !(chunk instanceof Uint8Array)) {
    throw invalidArgType("chunk", ["string", "Buffer", "Uint8Array"], chunk);
  }
}

class OutgoingMessage extends HeadStore {
  /** @type {any} */
  socket = null;
  writable = true;
  destroyed = false;
  /** `end` was called. */
  finished = false;
  strictContentLength = false;
  /** @type {unknown} */
  errored = null;
  closed = false;
  /**
   * What was written before the socket became this message's.
   * @type {[data: any, encoding: any, callback: any][]}
   */
  outputData = [];
  outputSize = 0;
  _headerSent = false;

  #highWaterMark;
  #refusesNeedlessBody;
  #needsDrain = false;
  #corks = 0;
  /**
   * While corked, writes are gathered into one chunk.
   * @type {{bytes: Uint8Array, callback: any}[]}
   */
  #gathered = [];
  #bodyLength = 0;

  /** @param {{highWaterMark?: number, rejectNonStandardBodyWrites?: boolean, uniqueHeaders?: string[]}} [options] */
  constructor(options) {
    super();
    this.#highWaterMark = options?.highWaterMark ?? getDefaultHighWaterMark(false);
    this.#refusesNeedlessBody = options?.rejectNonStandardBodyWrites;
    if (Array.isArray(options?.uniqueHeaders))
      this._uniqueHeaders = options.uniqueHeaders.map((name) => name.toLowerCase());
  }

  /** @param {unknown} error */
  [captureRejectionSymbol](error) {
    this.destroy(error);
  }

  /**
   * Settles the head when the body begins before the program has done so.
   * @returns {void}
   */
  _implicitHeader() {
    throw errors.notImplemented("_implicitHeader()");
  }

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    this._send("", "latin1");
  }

  /** @param {any} chunk @param {any} [encoding] @param {any} [callback] */
  write(chunk, encoding, callback) {
    if (typeof encoding === "function") [encoding, callback] = [undefined, encoding];
    validateChunk(chunk);
    const hasRoom = this.#writeBody(chunk, encoding, callback, false);
    if (!hasRoom) this.#needsDrain = true;
    return hasRoom;
  }

  /** @param {any} chunk @param {any} encoding @param {any} callback @param {boolean} isLast */
  #writeBody(chunk, encoding, callback, isLast) {
    if (typeof callback !== "function") callback = undefined;
    if (this.finished || this.destroyed) {
      this.#refuse(this.finished ? errors.writeAfterEnd() : errors.destroyed("write"), callback);
      return false;
    }
    const size = typeof chunk === "string" ? Buffer.byteLength(chunk, encoding ?? undefined) : chunk.length;
    if (!this._header) {
      if (isLast) this._contentLength = size;
      this._implicitHeader();
    }
    this.#checkLength(this.#bodyLength + size, isLast);
    this.#bodyLength += size;
    if (!this._hasBody) {
      if (this.#refusesNeedlessBody) {
        const message = "Adding content for this request method or response status is not allowed.";
        throw codedError(Error, "ERR_HTTP_BODY_NOT_ALLOWED", message);
      }
      if (callback) nextTick(callback);
      return true;
    }
    const { socket } = this;
    if (!isLast && socket && !socket.writableCorked) {
      // All the writes of this tick leave in one packet.
      socket.cork();
      nextTick(() => socket.uncork());
    }
    if (!this.chunkedEncoding || size === 0) return this._send(chunk, encoding, callback);
    if (this.#corks === 0 || !this._headerSent) return this.#sendChunk(chunk, encoding, size, callback);
    this.#gathered.push({
      bytes: typeof chunk === "string" ? Buffer.from(chunk, encoding ?? undefined) : chunk,
      callback,
    });
    return this.writableLength < this.#highWaterMark;
  }

  /** @param {Error} error @param {Callback | undefined} callback */
  #refuse(error, callback) {
    const emits = !this.destroyed;
    nextTick(() => {
      callback?.(error);
      if (emits && !this.closed) this.emit("error", error);
    });
  }

  /** @param {number} actual @param {boolean} isWhole */
  #checkLength(actual, isWhole) {
    const promised = this._contentLength;
    if (!this.strictContentLength || !this._hasBody || this.chunkedEncoding || promised === null) return;
    if (isWhole ? actual === promised : actual <= promised) return;
    const message = `Response body's content-length of ${actual} byte(s) does not match the content-length of ${promised} byte(s) set in header`;
    throw codedError(Error, "ERR_HTTP_CONTENT_LENGTH_MISMATCH", message);
  }

  /** @param {any} chunk @param {any} encoding @param {number} size @param {Callback} [callback] */
  #sendChunk(chunk, encoding, size, callback) {
    this._send(size.toString(16), "latin1");
    this._send("\r\n", "latin1");
    this._send(chunk, encoding);
    return this._send("\r\n", "latin1", callback);
  }

  #sendGathered() {
    const writes = this.#gathered.splice(0);
    if (writes.length === 0) return;
    const bytes = Buffer.concat(writes.map((write) => write.bytes));
    const hasRoom = this.#sendChunk(bytes, undefined, bytes.length, (error) =>
      writes.forEach(({ callback }) => callback?.(error)),
    );
    if (hasRoom) this._onDrain();
  }

  /** @param {any} [chunk] @param {any} [encoding] @param {any} [callback] */
  end(chunk, encoding, callback) {
    if (typeof chunk === "function") [chunk, callback] = [undefined, chunk];
    else if (typeof encoding === "function") [encoding, callback] = [undefined, encoding];
    if (typeof callback !== "function") callback = undefined;
    if (chunk && !this.finished) validateChunk(chunk);
    if (this.finished) {
      if (chunk && this.destroyed) return this;
      if (chunk) this.#refuse(errors.writeAfterEnd(), callback);
      else if (this.writableFinished) callback?.(errors.alreadyFinished("end"));
      else if (callback) this.on("finish", callback);
      return this;
    }

    const { socket } = this;
    socket?.cork();
    if (chunk) this.#writeBody(chunk, encoding, undefined, true);
    else if (!this._header) {
      this._contentLength = 0;
      this._implicitHeader();
    }
    if (callback) this.once("finish", callback);
    this.#checkLength(this.#bodyLength, true);
    this.#needsDrain = false;
    this.#corks = 0;
    this.#sendGathered();

    const finish = () => this.socket?._hadError || this.emit("finish");
    if (this.chunkedEncoding) this._send(`0\r\n${this._trailer}\r\n`, "latin1", finish);
    else if (chunk || !this._headerSent || this.writableLength > 0) this._send("", "latin1", finish);
    else nextTick(finish);
    while (socket?.writableCorked) socket.uncork();
    this.finished = true;
    if (this.outputData.length === 0 && socket?._httpMessage === this) this.emit("prefinish");
    return this;
  }

  /**
   * The head goes out with the first bytes after it.
   * @param {any} data
   * @param {string} [encoding]
   * @param {any} [callback]
   */
  _send(data, encoding, callback) {
    if (this._header && !this._headerSent) {
      this._headerSent = true;
      // The head is Latin-1, which agrees with UTF-8 only on ASCII.
      const isJoinable =
        encoding === "latin1" || ((encoding ?? "utf8") === "utf8" && !/[\x80-\xff]/.test(this._header));
      if (typeof data === "string" && isJoinable) data = this._header + data;
      else this._writeRaw(this._header, "latin1");
    }
    return this._writeRaw(data, encoding, callback);
  }

  /** @param {any} data @param {string} [encoding] @param {any} [callback] @returns {boolean} */
  _writeRaw(data, encoding, callback) {
    const { socket } = this;
    if (socket?.destroyed) return false;
    if (socket?._httpMessage === this && socket.writable) {
      this.#flushOutput();
      return socket.write(data, encoding, callback);
    }
    this.outputData.push([data, encoding, callback]);
    this.outputSize += data.length;
    return this.outputSize < this.#highWaterMark;
  }

  #flushOutput() {
    if (this.outputData.length === 0) return false;
    let hasRoom = false;
    this.socket.cork();
    for (const write of this.outputData.splice(0)) hasRoom = this.socket.write(...write);
    this.outputSize = 0;
    this.socket.uncork();
    return hasRoom;
  }

  /** The socket has become this message's. */
  _flush() {
    if (!this.socket?.writable) return;
    const hasRoom = this.#flushOutput();
    if (this.finished) this.emit("prefinish");
    else if (hasRoom) this._onDrain();
  }

  _onDrain() {
    if (!this.#needsDrain || this.finished) return;
    this.#needsDrain = false;
    this.emit("drain");
  }

  _emitClose() {
    if (this.closed) return;
    this.destroyed = this.closed = true;
    this.emit("close");
  }

  cork() {
    this.#corks++;
    this.socket?.cork();
  }

  uncork() {
    if (this.#corks > 0 && --this.#corks === 0) this.#sendGathered();
    this.socket?.uncork();
  }

  /** @param {unknown} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.errored = error;
    this._withSocket((socket) => socket.destroy(error));
    return this;
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    if (callback) this.on("timeout", callback);
    this._withSocket((socket) => socket.setTimeout(ms));
    return this;
  }

  /** @param {(socket: any) => void} use */
  _withSocket(use) {
    if (this.socket) use(this.socket);
    else this.once("socket", use);
  }

  pipe() {
    this.emit("error", errors.cannotPipe());
  }

  get connection() {
    return this.socket;
  }
  set connection(socket) {
    this.socket = socket;
  }
  get writableCorked() {
    return this.#corks;
  }
  get writableEnded() {
    return this.finished;
  }
  get writableFinished() {
    return this.finished && this.writableLength === 0;
  }
  get writableHighWaterMark() {
    return this.socket?.writableHighWaterMark ?? this.#highWaterMark;
  }
  /** @returns {number} */
  get writableLength() {
    const unsent = this.outputSize + (this.socket?.writableLength ?? 0);
    return this.#gathered.reduce((sum, { bytes }) => sum + bytes.length, unsent);
  }
  get writableNeedDrain() {
    return this.#needsDrain && !this.finished && !this.destroyed;
  }
  get writableObjectMode() {
    return false;
  }
}

module.exports = { OutgoingMessage };

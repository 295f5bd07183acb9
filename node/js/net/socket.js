// https://nodejs.org/api/net.html#class-netsocket

const { Buffer } = require("node/buffer");
const {
  codedError,
  invalidArgType,
  invalidArgValue,
  isFailure,
  missingArgs,
  networkError,
  outOfRange,
} = require("node/errors");
const native = require("node/native");
const { toOptionsAndCallback } = require("node/net/arguments");
const { Handle } = require("node/net/handle");
const { nextTick } = require("node/process/next-tick");
const { Duplex } = require("node/stream/duplex");
const { asBuffer } = require("node/stream/side");
const timers = require("node/timers");
const { validateFunction, validateInteger, validateNumber, validateString } = require("node/validators");

/** @typedef {import("node/stream/errors").Callback} Callback */

const LONGEST_TIMEOUT = 2 ** 31 - 1;

const closedError = () => codedError(Error, "ERR_SOCKET_CLOSED", "Socket is closed");

/** @param {unknown} ms @param {string} name @returns {number} */
function toDuration(ms, name) {
  validateNumber(ms, name);
  if (!Number.isFinite(ms) || Number(ms) < 0) throw outOfRange(name, "a non-negative finite number", ms);
  if (Number(ms) <= LONGEST_TIMEOUT) return Number(ms);
  const warning = `${ms} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${LONGEST_TIMEOUT}.`;
  require("node/process").emitWarning(warning, "TimeoutOverflowWarning");
  return LONGEST_TIMEOUT;
}

/** @param {number} fd */
function openDescriptor(fd) {
  validateInteger(fd, "fd", 0, 2 ** 31 - 1);
  const handle = Handle.open(fd, "stream");
  if (!isFailure(handle)) return handle;
  const type = handle.code === "EPERM" ? "FILE" : "UNKNOWN";
  throw codedError(TypeError, "ERR_INVALID_FD_TYPE", `Unsupported fd type: ${type}`);
}

class Socket extends Duplex {
  connecting = false;
  #isReferenced = true;
  /** @type {Handle | null} */
  _handle = null;
  /** @type {any} */
  server = null;
  /**
   * The server that accepted this socket, and counts it.
   * @type {any}
   */
  _server = null;
  /**
   * Gets each read before the stream does, and returns true to keep it.
   * @type {((data: any) => boolean) | null}
   */
  _intercept = null;
  /** True once a TLS socket reads in its place. */
  _isWrapped = false;
  /** @type {string | null} The name that was looked up. */
  _host = null;
  /** @type {import("node/net/block-list").BlockList | undefined} */
  _blockList;
  /** @type {string[] | undefined} */
  autoSelectFamilyAttemptedAddresses;
  bytesRead = 0;
  /** @type {number | undefined} */
  timeout;

  #bytesSent = 0;
  /** Whether the peer's end has ended this side too. */
  #refusesWrites = false;
  #typeOfService = 0;
  /** @type {import("node/net/own-buffer").OwnBuffer | undefined} */
  #ownBuffer;
  /** @type {any} */
  #idleTimer;
  /**
   * Kept, so that it can still be asked for after the close.
   * @type {import("node/net/handle").Endpoint | undefined}
   */
  #peer;
  /** @type {Map<string, (id: number) => void>} */
  #settings = new Map();

  /** @param {any} [options] */
  constructor(options) {
    for (const name of ["objectMode", "readableObjectMode", "writableObjectMode"]) {
      if (options?.[name]) throw invalidArgValue(`options.${name}`, options[name], "is not supported");
    }
    if (options?.keepAliveInitialDelay !== undefined) {
      validateNumber(options.keepAliveInitialDelay, "options.keepAliveInitialDelay");
    }
    // `close` is not the stream's here: it comes from the loop's close phase.
    const fixed = { signal: undefined, emitClose: false, autoDestroy: true, decodeStrings: false };
    super({ ...options, ...fixed, allowHalfOpen: Boolean(options?.allowHalfOpen) });
    if (options?.noDelay) this.setNoDelay();
    if (options?.keepAlive) this.setKeepAlive(true, options.keepAliveInitialDelay);
    if (options?.typeOfService !== undefined) this.setTypeOfService(options.typeOfService);
    if (options?.blockList)
      this._blockList = require("node/net/block-list").validateBlockList(options.blockList);
    if (options?.onread) this.#ownBuffer = require("node/net/own-buffer").ownBufferFor(this, options.onread);
    // Node's socket has one listener for `end`, and packages count on that.
    this.on("end", this.#onEnd);
    if (options?.signal) require("node/stream/abort").addAbortSignal(options.signal, this);
    const handle = options?.handle ?? (options?.fd === undefined ? undefined : openDescriptor(options.fd));
    if (!handle) return;
    this._attach(handle);
    if (options.pauseOnCreate) this.readableFlowing = false;
    else if (options.readable !== false) this.read(0);
  }

  /** @param {Handle} handle */
  _attach(handle) {
    this._handle = handle;
    handle.system?.setOwner(this);
    for (const [name, apply] of this.#settings) handle.configure(name, apply);
    if (!this.#isReferenced) handle.setReferenced(false);
  }

  _createHandle() {
    return new Handle();
  }

  /** @param {string} name @param {(id: number) => void} apply */
  #configure(name, apply) {
    this.#settings.set(name, apply);
    this._handle?.configure(name, apply);
    return this;
  }

  /** @param {any[]} args */
  connect(...args) {
    const [options, callback] = toOptionsAndCallback(args);
    const { path } = options;
    if (options.port === undefined && path == null) throw missingArgs(["options", "port", "path"]);
    if (path) validateString(path, "options.path");
    const { connectToPath, lookUpAndConnect, toTarget } = require("node/net/connecting");
    const target = path ? undefined : toTarget(options);
    if (callback) this.once("connect", callback);
    if (!this._handle) {
      this._undestroy();
      this._attach(this._createHandle());
    }
    this.#noteActivity();
    this.connecting = true;
    if (target) lookUpAndConnect(this, target);
    else connectToPath(this, path);
    return this;
  }

  _undestroy() {
    if (!this.destroyed) return;
    this._readableState.revive();
    this._writableState.revive();
    this.#peer = undefined;
    this.#bytesSent = this.bytesRead = 0;
    this.#refusesWrites = false;
  }

  _onConnected() {
    this.connecting = false;
    this.#noteActivity();
    this.emit("connect");
    this.emit("ready");
    if (!this.isPaused()) this.read(0);
  }

  // ---- Reading ----

  _read() {
    if (this.connecting || !this._handle) this.once("connect", () => this._read());
    else this._setReading(true);
  }

  /** @param {boolean} isReading */
  _setReading(isReading) {
    if (!this._isWrapped) this._handle?.read(isReading ? (data) => this._onRead(data) : undefined);
  }

  pause() {
    if (!this.connecting) this.#ownBuffer?.pause();
    return super.pause();
  }

  resume() {
    if (!this.connecting) this.#ownBuffer?.resume();
    return super.resume();
  }

  /** @param {Uint8Array | null | import("node/native").SystemFailure} data */
  _onRead(data) {
    this.#noteActivity();
    if (isFailure(data)) return void this.destroy(networkError(data, "read"));
    if (data) this.bytesRead += data.length;
    if (this.#ownBuffer) this.#ownBuffer.take(data);
    else this._deliver(data);
  }

  /** @param {Uint8Array | null} data */
  _deliver(data) {
    if (data === null) {
      this._setReading(false);
      this.push(null);
      return void this.read(0);
    }
    const chunk = asBuffer(data);
    if (!this._intercept?.(chunk) && !this.push(chunk)) this._setReading(false);
  }

  #onEnd() {
    this.#refusesWrites = !this.allowHalfOpen;
  }

  // ---- Writing ----

  /** @param {any} chunk @param {any} [encoding] @param {any} [callback] */
  write(chunk, encoding, callback) {
    if (!this.#refusesWrites || !this.writableEnded) return super.write(chunk, encoding, callback);
    const error = Object.assign(new Error("This socket has been ended by the other party"), {
      code: "EPIPE",
    });
    const report = typeof encoding === "function" ? encoding : callback;
    if (typeof report === "function") nextTick(report, error);
    this.destroy(error);
    return false;
  }

  /** @param {any} chunk @param {any} encoding @param {Callback} callback */
  _write(chunk, encoding, callback) {
    this.#send(typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk, callback);
  }

  /** @param {{chunk: any, encoding: any}[]} entries @param {Callback} callback */
  _writev(entries, callback) {
    const parts = entries.map(({ chunk, encoding }) =>
      typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk,
    );
    this.#send(Buffer.concat(parts), callback);
  }

  /** @param {Uint8Array} bytes @param {Callback} callback */
  #send(bytes, callback) {
    this.#bytesSent += bytes.length;
    if (!this.connecting) return this.#sendNow(bytes, callback);
    const message = "Socket closed before the connection was established";
    const onClose = () => callback(codedError(Error, "ERR_SOCKET_CLOSED_BEFORE_CONNECTION", message));
    this.once("connect", () => this.off("close", onClose).#sendNow(bytes, callback));
    this.once("close", onClose);
  }

  /** @param {Uint8Array} bytes @param {Callback} callback */
  #sendNow(bytes, callback) {
    this.#noteActivity();
    const outcome = this._handle?.write(bytes, (failure) => {
      this.#noteActivity();
      callback(failure && networkError(failure, "write"));
    });
    if (outcome === undefined) callback(closedError());
    else if (isFailure(outcome)) callback(networkError(outcome, "write"));
    else if (outcome) callback();
  }

  /** @param {Callback} callback */
  _final(callback) {
    if (this.connecting) this.once("connect", () => this._final(callback));
    else if (this._handle) this._handle.shutdown(callback);
    else callback();
  }

  // ---- Closing ----

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    const handle = this._handle;
    this.connecting = false;
    this._handle = null;
    timers.clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    handle?.close(() => this.emit("close", Boolean(error)));
    callback(error);
    if (!handle) nextTick(() => this.emit("close"));
    this._server?._onConnectionClosed();
  }

  /** Gives the connection up, to a process that has got a copy of it. */
  _handOver() {
    this.setTimeout(0);
    this._handle?.close();
    this._handle = this._server = null;
  }

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once("finish", this.destroy);
  }

  resetAndDestroy() {
    const id = this._handle?.id;
    if (this._handle && (this._handle.system !== this._handle || this._handle.kind === "PipeWrap")) {
      throw codedError(TypeError, "ERR_INVALID_HANDLE_TYPE", "This handle type cannot be sent");
    }
    if (this.connecting) return this.once("connect", () => this.resetAndDestroy());
    if (id === undefined) return this.destroy(closedError());
    native.resetOnClose(id);
    return this.destroy();
  }

  // ---- Settings ----

  /** @param {number} ms @param {any} [callback] */
  setTimeout(ms, callback) {
    if (this.destroyed) return this;
    const duration = toDuration((this.timeout = ms), "msecs");
    if (callback !== undefined) validateFunction(callback, "callback");
    timers.clearTimeout(this.#idleTimer);
    this.#idleTimer = duration > 0 ? timers.setTimeout(() => this._onTimeout(), duration).unref() : undefined;
    if (callback) this[duration > 0 ? "once" : "removeListener"]("timeout", callback);
    return this;
  }

  _onTimeout() {
    this.emit("timeout");
  }

  #noteActivity() {
    this.#idleTimer?.refresh();
  }

  setNoDelay(on = true) {
    return this.#configure("noDelay", (id) => native.setNoDelay(id, Boolean(on)));
  }

  setKeepAlive(on = false, delayMs = 0) {
    const seconds = Math.max((delayMs / 1000) | 0, 0);
    return this.#configure("keepAlive", (id) => native.setKeepAlive(id, Boolean(on), seconds));
  }

  /** @param {number} value */
  setTypeOfService(value) {
    if (Number.isNaN(value)) throw invalidArgType("tos", "number", value);
    validateInteger(value, "tos", 0, 255);
    this.#typeOfService = value;
    return this.#configure("typeOfService", (id) => native.typeOfService(id, value));
  }

  getTypeOfService() {
    const id = this._handle?.system?.id;
    return (id === undefined ? undefined : native.typeOfService(id)) ?? this.#typeOfService;
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  /** @param {boolean} isReferenced */
  #setReferenced(isReferenced) {
    this.#isReferenced = isReferenced;
    this._handle?.setReferenced(isReferenced);
    return this;
  }

  // ---- State ----

  address() {
    return this._handle?.endpoint(false) ?? {};
  }

  #remote() {
    return this.connecting ? undefined : (this.#peer ??= this._handle?.endpoint(true));
  }

  get remoteAddress() {
    return this.#remote()?.address;
  }
  get remoteFamily() {
    return this.#remote()?.family;
  }
  get remotePort() {
    return this.#remote()?.port;
  }
  get localAddress() {
    return this._handle?.endpoint(false)?.address;
  }
  get localFamily() {
    return this._handle?.endpoint(false)?.family;
  }
  get localPort() {
    return this._handle?.endpoint(false)?.port;
  }
  get _connecting() {
    return this.connecting;
  }
  get pending() {
    return !this._handle || this.connecting;
  }
  get readyState() {
    if (this.connecting) return "opening";
    if (this.readable) return this.writable ? "open" : "readOnly";
    return this.writable ? "writeOnly" : "closed";
  }
  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  }
  get bytesWritten() {
    if (!(#bytesSent in this)) return undefined;
    const { buffered } = this._writableState;
    return buffered.reduce(
      (sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding),
      this.#bytesSent,
    );
  }
}

/** @param {any[]} args */
function connect(...args) {
  const [options, callback] = toOptionsAndCallback(args);
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect([options, callback]);
}

module.exports = { Socket, connect, toDuration };

// https://nodejs.org/api/net.html#class-netserver

const { notImplemented } = require("node/absent");
const { codedError, invalidArgType, invalidArgValue, isFailure, networkError } = require("node/errors");
const EventEmitter = require("node/events");
const native = require("node/native");
const { toOptionsAndCallback } = require("node/net/arguments");
const { Handle } = require("node/net/handle");
const { Socket } = require("node/net/socket");
const { nextTick } = require("node/process/next-tick");
const { validateAbortSignal, validatePort } = require("node/validators");

class Server extends EventEmitter {
  /** @type {Handle | null} */
  _handle = null;
  _connections = 0;
  /** @type {number | undefined} */
  maxConnections;
  #isReferenced = true;
  /** Tells a look-up that ends after `close` or another `listen` that it is no longer wanted. */
  #generation = 0;

  /** @param {any} [options] @param {any} [onConnection] */
  constructor(options, onConnection) {
    super();
    if (typeof options === "function") [options, onConnection] = [{}, options];
    else if (typeof (options ??= {}) !== "object") throw invalidArgType("options", "Object", options);
    if (typeof onConnection === "function") this.on("connection", onConnection);
    this.allowHalfOpen = Boolean(options.allowHalfOpen);
    this.pauseOnConnect = Boolean(options.pauseOnConnect);
    this.noDelay = Boolean(options.noDelay);
    this.keepAlive = Boolean(options.keepAlive);
    this.keepAliveInitialDelay = options.keepAliveInitialDelay ?? 0;
    this.highWaterMark = options.highWaterMark;
  }

  /** @param {any[]} args */
  listen(...args) {
    const [options, callback] = toOptionsAndCallback(args);
    if (this._handle) {
      const message = "Listen method has been called more than once without closing.";
      throw codedError(Error, "ERR_SERVER_ALREADY_LISTEN", message);
    }
    if (options.fd !== undefined) throw notImplemented("Listening on a file descriptor");
    if (!("port" in options))
      throw invalidArgValue("options", options, 'must have the property "port" or "path"');
    const port = validatePort(options.port ?? 0, "options.port");
    if (callback) this.once("listening", callback);
    this.#closeOnAbort(options.signal);

    const generation = ++this.#generation;
    if (!options.host) this.#bind(undefined, port);
    else {
      require("node/dns").lookup(
        options.host,
        (/** @type {unknown} */ error, /** @type {string} */ address) => {
          if (generation !== this.#generation) return;
          if (error) this.emit("error", error);
          else this.#bind(address, port);
        },
      );
    }
    return this;
  }

  /** @param {any} signal */
  #closeOnAbort(signal) {
    validateAbortSignal(signal, "options.signal");
    const close = () => this.close();
    if (signal?.aborted) nextTick(close);
    else if (signal) {
      signal.addEventListener("abort", close);
      this.once("close", () => signal.removeEventListener("abort", close));
    }
  }

  /**
   * With no address, IPv6's wildcard serves both families.
   * @param {string | undefined} address
   * @param {number} port
   */
  #bind(address, port) {
    let host = address ?? "::";
    const accept = (/** @type {number} */ id) => this.#accept(new Handle(id));
    let id = native.listen(host, port, accept);
    if (isFailure(id) && address === undefined && id.code !== "EADDRINUSE") {
      id = native.listen((host = "0.0.0.0"), port, accept);
    }
    if (isFailure(id)) {
      const error = networkError(id, "listen", host, port);
      return nextTick(() => this.emit("error", error));
    }
    this._handle = new Handle(id, "TCPServerWrap");
    if (!this.#isReferenced) this.unref();
    nextTick(() => this._handle && this.emit("listening"));
  }

  /** @param {Handle} handle */
  #accept(handle) {
    if (this.maxConnections != null && this._connections >= this.maxConnections) {
      const [local, remote] = [handle.endpoint(false), handle.endpoint(true)];
      this.emit("drop", {
        __proto__: null,
        localAddress: local?.address,
        localPort: local?.port,
        localFamily: local?.family,
        remoteAddress: remote?.address,
        remotePort: remote?.port,
        remoteFamily: remote?.family,
      });
      return handle.close();
    }
    const { allowHalfOpen, highWaterMark, keepAlive, keepAliveInitialDelay, noDelay } = this;
    const inherited = { allowHalfOpen, highWaterMark, keepAlive, keepAliveInitialDelay, noDelay };
    const socket = new Socket({ ...inherited, handle, pauseOnCreate: this.pauseOnConnect });
    socket.server = socket._server = this;
    this._connections++;
    this.emit("connection", socket);
  }

  _onConnectionClosed() {
    this._connections--;
    this.#emitCloseIfEmpty();
  }

  #emitCloseIfEmpty() {
    if (!this._handle && this._connections === 0) nextTick(() => this.emit("close"));
  }

  /**
   * Stops accepting. `close` is emitted when the last connection has ended.
   * @param {any} [callback]
   */
  close(callback) {
    this.#generation++;
    if (typeof callback === "function") {
      const refuse = () => callback(codedError(Error, "ERR_SERVER_NOT_RUNNING", "Server is not running."));
      this.once("close", this._handle ? callback : refuse);
    }
    this._handle?.close();
    this._handle = null;
    this.#emitCloseIfEmpty();
    return this;
  }

  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  }

  get listening() {
    return this._handle !== null;
  }

  address() {
    return this._handle?.endpoint(false) ?? null;
  }

  /** @param {(error: null, count: number) => void} callback */
  getConnections(callback) {
    nextTick(callback, null, this._connections);
    return this;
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
}

module.exports = { Server };

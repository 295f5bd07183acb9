// https://nodejs.org/api/net.html#class-netserver

const { codedError, invalidArgType, invalidArgValue, isFailure, networkError } = require("node/errors");
const EventEmitter = require("node/events");
const native = require("node/native");
const { toOptionsAndCallback } = require("node/net/arguments");
const { Handle } = require("node/net/handle");
const { Socket } = require("node/net/socket");
const { nextTick } = require("node/process/next-tick");
const { validateAbortSignal, validateNumber, validatePort } = require("node/validators");

/**
 * @typedef {import("node/native").ListenOptions & { address?: string, port?: number }} Place
 * With no port, the address is a path.
 */

const [READABLE_BY_ALL, WRITABLE_BY_ALL] = [0o444, 0o222];

/** @type {{ share?: (server: Server, place: Place, done: (outcome: Handle | Error) => void) => void }} */
const cluster = {};

/**
 * With no address, IPv6's wildcard serves both families.
 * @param {Place} place
 * @param {(id: number) => void} accept
 */
function bind({ address, port, ...options }, accept) {
  let host = address ?? "::";
  let id = native.listen(host, port, accept, options);
  if (isFailure(id) && address === undefined && id.code !== "EADDRINUSE") {
    id = native.listen((host = "0.0.0.0"), port, accept, options);
  }
  if (!isFailure(id)) return new Handle(id, port === undefined ? "PipeWrap" : "TCPServerWrap");
  return Object.assign(networkError(id, "listen", host, port), port === undefined && { port: -1 });
}

class Server extends EventEmitter {
  /** @type {Handle | null} */
  _handle = null;
  _connections = 0;
  /** @type {number | undefined} */
  maxConnections;
  /** @type {import("node/net/block-list").BlockList | undefined} */
  blockList;
  /** @type {string | undefined} */
  _pipeName;
  #isReferenced = true;
  /** Whether it made the file of its Unix socket, and so removes it. */
  #ownsFile = false;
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
    const { keepAliveInitialDelay = 0, highWaterMark, blockList } = options;
    validateNumber(keepAliveInitialDelay, "options.keepAliveInitialDelay");
    if (highWaterMark !== undefined) validateNumber(highWaterMark, "options.highWaterMark");
    this.keepAliveInitialDelay = Math.max(keepAliveInitialDelay, 0);
    this.highWaterMark = highWaterMark < 0 ? undefined : highWaterMark;
    if (blockList) this.blockList = require("node/net/block-list").validateBlockList(blockList);
  }

  /** @param {any[]} args */
  listen(...args) {
    const [options, callback] = toOptionsAndCallback(args);
    if (this._handle) {
      const message = "Listen method has been called more than once without closing.";
      throw codedError(Error, "ERR_SERVER_ALREADY_LISTEN", message);
    }
    if (callback) this.once("listening", callback);
    this.#closeOnAbort(options.signal);
    const generation = ++this.#generation;
    const backlog = options.backlog || args.slice(1).find((value) => typeof value === "number") || undefined;
    const fd = (options._handle ?? options.handle ?? options).fd;
    const port = "port" in options ? (options.port ?? 0) : undefined;

    if (typeof fd === "number" && fd >= 0) {
      const handle = Handle.open(fd, "listener");
      const refusal = { failed: /** @type {const} */ (true), code: "EINVAL", errno: -22, description: "" };
      this._serveWith(isFailure(handle) ? networkError(refusal, "listen") : handle);
    } else if (typeof port === "number" || typeof port === "string") {
      const [ipv6Only, reusePort] = [Boolean(options.ipv6Only), options.reusePort === true];
      const place = { port: validatePort(port, "options.port"), backlog, ipv6Only, reusePort };
      const isExclusive = reusePort || options.exclusive;
      /** @type {(error: unknown, address: string) => void} */
      const onLookup = (error, address) => {
        if (generation !== this.#generation) return;
        if (error) this.emit("error", error);
        else this.#listenAt({ ...place, address }, isExclusive);
      };
      if (options.host) require("node/dns").lookup(options.host, onLookup);
      else this.#listenAt(place, isExclusive);
    } else if (typeof options.path === "string" && options.path) this.#listenAtPath(options, backlog);
    else if ("port" in options || "path" in options) throw invalidArgValue("options", options);
    else throw invalidArgValue("options", options, 'must have the property "port" or "path"');
    return this;
  }

  /** @param {any} options @param {number | undefined} backlog */
  #listenAtPath({ path, readableAll, writableAll, exclusive }, backlog) {
    const rights = (readableAll ? READABLE_BY_ALL : 0) | (writableAll ? WRITABLE_BY_ALL : 0);
    if (rights && path.startsWith("\0")) {
      throw invalidArgValue(
        "options",
        { path },
        "can not set readableAll or writableAll to true when path is abstract unix socket",
      );
    }
    this._pipeName = path;
    this.#listenAt({ address: path, backlog }, exclusive);
    this.#ownsFile = this._handle !== null && !path.startsWith("\0");
    const stat = rights && this.#ownsFile && native.runNow("stat", [path]);
    if (stat && !isFailure(stat)) native.runNow("chmod", [path, (stat.mode & 0o777) | rights]);
  }

  /** @param {Place} place @param {boolean} isExclusive */
  #listenAt(place, isExclusive) {
    const generation = this.#generation;
    if (!cluster.share || isExclusive) return this.#serve(bind(place, (id) => this.#accept(id)));
    cluster.share(this, place, (outcome) => {
      if (generation === this.#generation) this._serveWith(outcome);
      else if (outcome instanceof Handle) outcome.close();
    });
  }

  /** @param {Handle | Error} outcome A listener that was made elsewhere. */
  _serveWith(outcome) {
    if (outcome instanceof Handle) outcome.read((id) => this.#accept(Number(id)));
    this.#serve(outcome);
  }

  /** @param {Handle | Error} outcome */
  #serve(outcome) {
    if (!(outcome instanceof Handle)) return nextTick(() => this.emit("error", outcome));
    this._handle = outcome;
    outcome.setOwner(this);
    if (!this.#isReferenced) this.unref();
    nextTick(() => this._handle && this.emit("listening"));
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

  /** @param {number} id */
  #accept(id) {
    const handle = new Handle(id, this._handle?.kind === "PipeWrap" ? "PipeWrap" : "TCPSocketWrap");
    const peer = this.blockList && handle.endpoint(true);
    if (peer && this.blockList?.check(peer.address, peer.family)) return handle.close();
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

  /** @type {(error: unknown, event: unknown, socket: any) => void} */
  [Symbol.for("nodejs.rejection")](error, event, socket) {
    if (event === "connection" || event === "secureConnection") socket.destroy(error);
    else this.emit("error", error);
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
    if (this.#ownsFile && this._pipeName) native.runNow("unlink", [this._pipeName]);
    this.#ownsFile = false;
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
    return this._handle?.endpoint(false) ?? this._pipeName ?? null;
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

module.exports = { Server, bind, cluster };

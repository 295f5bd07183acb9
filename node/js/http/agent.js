// https://nodejs.org/api/http.html#class-httpagent
// An agent gives each request a socket: one that is free, a new one, or the next to become free.

const EventEmitter = require("node/events");
const { isIP } = require("node/net/ip");
const { validateNumber, validateOneOf } = require("node/validators");

/**
 * Lists by origin. An origin with nothing in its list has no key.
 * @typedef {Record<string, any[]>} Lists
 */

/** @param {Lists} lists @param {string} name @param {unknown} item */
function remove(lists, name, item) {
  const index = lists[name]?.indexOf(item) ?? -1;
  if (index !== -1) lists[name].splice(index, 1);
  if (lists[name]?.length === 0) delete lists[name];
}

/** An idle socket's error belongs to no request. The socket closes, and that takes it out of the pool. */
function ignoreError() {}

/** The name that TLS asks for. An address is none. @param {any} request @param {any} options */
function serverNameOf(request, { host }) {
  const name = request.getHeader?.("host")?.replace(/^\[(.*)\].*|:.*/, "$1") ?? host;
  return isIP(name) ? "" : name;
}

class Agent extends EventEmitter {
  static defaultMaxSockets = Infinity;

  /**
   * Those that wait for a socket.
   * @type {Lists}
   */
  requests = Object.create(null);
  /** @type {Lists} */
  sockets = Object.create(null);
  /** @type {Lists} */
  freeSockets = Object.create(null);
  totalSocketCount = 0;
  /** @type {WeakMap<object, object>} */
  #optionsOfWaiting = new WeakMap();

  /** @param {any} [given] */
  constructor(given) {
    super();
    const options = (this.options = { __proto__: null, noDelay: true, ...given, path: null });
    this.defaultPort = options.defaultPort ?? 80;
    this.protocol = options.protocol ?? "http:";
    this.keepAlive = options.keepAlive || false;
    this.keepAliveMsecs = options.keepAliveMsecs || 1000;
    this.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
    this.maxFreeSockets = options.maxFreeSockets || 256;
    this.maxTotalSockets = options.maxTotalSockets ?? Infinity;
    this.scheduling = options.scheduling || "lifo";
    const buffer = options.agentKeepAliveTimeoutBuffer;
    this.agentKeepAliveTimeoutBuffer = Number.isFinite(buffer) && buffer >= 0 ? buffer : 1000;
    validateOneOf(this.scheduling, "scheduling", ["fifo", "lifo"]);
    validateNumber(this.maxTotalSockets, "maxTotalSockets", 1);
    this.on("free", (/** @type {unknown} */ socket, /** @type {unknown} */ origin) =>
      this.#onFree(socket, origin),
    );
  }

  /** @param {any} options */
  getName({ host, port, localAddress, family, socketPath } = {}) {
    const name = `${host || "localhost"}:${port || ""}:${localAddress || ""}`;
    return name + (family === 4 || family === 6 ? `:${family}` : "") + (socketPath ? `:${socketPath}` : "");
  }

  /** @param {any} options @param {any} [callback] @returns {any} */
  createConnection(options, callback) {
    return require("node/net").createConnection(options, callback);
  }

  /** @param {any} request @param {any} given Or a host, with the rest. @param {number} [port] @param {string} [localAddress] */
  addRequest(request, given, port, localAddress) {
    const options = {
      ...(typeof given === "string" ? { host: given, port, localAddress } : given),
      ...this.options,
    };
    if (options.socketPath) options.path = options.socketPath;
    options.servername ??= serverNameOf(request, options);
    const name = this.getName(options);
    const socket = this.#takeFree(name);
    if (socket) {
      this.reuseSocket(socket, request);
      this.#assign(request, socket);
      (this.sockets[name] ??= []).push(socket);
    } else if (this.#hasRoom(name)) {
      this.createSocket(request, options, (error, created) =>
        error ? request.onSocket(created, error) : this.#assign(request, created),
      );
    } else {
      this.#optionsOfWaiting.set(request, options);
      (this.requests[name] ??= []).push(request);
    }
  }

  /** @param {string} name */
  #takeFree(name) {
    const usable = this.freeSockets[name]?.filter((socket) => !socket.destroyed);
    const socket = usable?.at(this.scheduling === "fifo" ? 0 : -1);
    remove(this.freeSockets, name, socket);
    return socket;
  }

  /** @param {string} name */
  #hasRoom(name) {
    return (
      (this.sockets[name]?.length ?? 0) < this.maxSockets && this.totalSocketCount < this.maxTotalSockets
    );
  }

  /** @param {any} request @param {any} socket */
  #assign(request, socket) {
    request.onSocket(socket);
    const { timeout } = request;
    if (timeout !== undefined && timeout !== (this.options.timeout || 0)) socket.setTimeout(timeout);
  }

  /** @param {any} request @param {any} options @param {(error: unknown, socket?: any) => void} callback */
  createSocket(request, options, callback) {
    let isSettled = false;
    /** @param {unknown} error @param {any} [socket] */
    const settle = (error, socket) => {
      if (isSettled) return;
      isSettled = true;
      if (!error) this.#track(socket, options);
      callback(error, socket);
    };
    const keepAlive = this.keepAlive && { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs };
    const timeout = request.timeout || this.options.timeout;
    const socket = this.createConnection({ ...options, ...keepAlive, timeout, encoding: null }, settle);
    if (socket) settle(null, socket);
  }

  /** @param {any} socket @param {any} options */
  #track(socket, options) {
    const name = this.getName(options);
    const listeners = Object.entries({
      free: () => this.emit("free", socket, options),
      timeout: () => this.freeSockets[name]?.includes(socket) && socket.destroy(),
      close: () => forget(),
      agentRemove: () => forget(),
    });
    const forget = () => {
      for (const [event, listener] of listeners) socket.removeListener(event, listener);
      this.totalSocketCount--;
      remove(this.freeSockets, name, socket);
      this.removeSocket(socket, options);
    };
    for (const [event, listener] of listeners) socket.on(event, listener);
    (this.sockets[name] ??= []).push(socket);
    this.totalSocketCount++;
  }

  /** @param {any} socket @param {any} options */
  #onFree(socket, options) {
    const name = this.getName(options);
    const waiting = this.requests[name]?.[0];
    if (socket.writable && waiting) {
      remove(this.requests, name, waiting);
      return this.#assign(waiting, socket);
    }
    const isReusable = socket.writable && this.keepAlive && socket._httpMessage?.shouldKeepAlive;
    const isFull = (this.freeSockets[name]?.length ?? 0) >= this.maxFreeSockets;
    // A request for another origin may be waiting for this socket's place.
    const isInTheWay = this.totalSocketCount >= this.maxTotalSockets && Object.keys(this.requests).length > 0;
    if (!isReusable || isFull || isInTheWay || !this.keepSocketAlive(socket)) return void socket.destroy();
    socket._httpMessage = null;
    remove(this.sockets, name, socket);
    (this.freeSockets[name] ??= []).push(socket);
    socket.once("error", ignoreError);
  }

  /**
   * Makes a new socket in its place if a request is waiting.
   * @param {any} socket
   * @param {any} options
   */
  removeSocket(socket, options) {
    const ownName = this.getName(options);
    remove(this.sockets, ownName, socket);
    const name = [ownName, ...Object.keys(this.requests)].find(
      (each) => this.requests[each] && this.#hasRoom(each),
    );
    if (name === undefined) return;
    const [request] = this.requests[name];
    this.createSocket(request, this.#optionsOfWaiting.get(request), (error, created) => {
      if (!error) return created.emit("free");
      remove(this.requests, name, request);
      request.onSocket(created, error);
    });
  }

  /** @param {any} socket @returns {boolean} Whether the socket is worth keeping. */
  keepSocketAlive(socket) {
    socket.setKeepAlive(true, this.keepAliveMsecs);
    socket.unref();
    // Close the socket a little before the server's Keep-Alive timeout.
    const hint = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers["keep-alive"] ?? "");
    const serverLimit = hint ? Number(hint[1]) * 1000 - this.agentKeepAliveTimeoutBuffer : Infinity;
    if (serverLimit <= 0) return false;
    const timeout = Math.min(this.options.timeout || 0, serverLimit);
    if (socket.timeout !== timeout) socket.setTimeout(timeout);
    return true;
  }

  /** @param {any} socket @param {any} request */
  reuseSocket(socket, request) {
    socket.removeListener("error", ignoreError);
    request.reusedSocket = true;
    socket.ref();
  }

  destroy() {
    for (const socket of [this.freeSockets, this.sockets].flatMap(Object.values).flat()) socket.destroy();
  }
}

const defaults = { agent: new Agent({ keepAlive: true, scheduling: "lifo", timeout: 5000 }) };

module.exports = { Agent, defaults };

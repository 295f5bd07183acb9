// https://nodejs.org/api/http.html#class-httpclientrequest

const { currentContext, runInContext } = require("runtime/async-context");
const { Buffer } = require("node/buffer");
const { codedError, invalidArgType } = require("node/errors");
const { defaults } = require("node/http/agent");
const { Exchange } = require("node/http/exchange");
const { headersSent } = require("node/http/head-store");
const { validateHeaderName } = require("node/http/headers");
const { connectionReset } = require("node/http/incoming");
const { OutgoingMessage } = require("node/http/outgoing");
const { connect, toDuration } = require("node/net/socket");
const { nextTick } = require("node/process/next-tick");
const { validateBoolean, validateInteger, validateString } = require("node/validators");

const USUALLY_BODILESS = ["GET", "HEAD", "DELETE", "OPTIONS", "TRACE", "CONNECT"];

/**
 * Normalizes the argument forms (url), (options) and (url, options).
 * @param {any[]} args
 * @returns {[options: any, callback: any]}
 */
function toOptionsAndCallback(args) {
  const callback = args.find((arg) => typeof arg === "function");
  let [first, second] = args.filter((arg) => arg !== callback);
  if (typeof first === "string") first = new /** @type {any} */ (globalThis).URL(first);
  const isUrl = first?.href && first.protocol && first.path === undefined;
  return [{ ...first, ...(isUrl && require("node/url").urlToHttpOptions(first)), ...second }, callback];
}

/** @param {any} options */
function chooseAgent({ agent, createConnection, _defaultAgent = defaults.agent }) {
  if (agent === false) return new _defaultAgent.constructor();
  if (agent == null) return typeof createConnection === "function" ? undefined : _defaultAgent;
  if (typeof agent.addRequest === "function") return agent;
  throw invalidArgType("options.agent", ["Agent-like Object", "undefined", "false"], agent);
}

/** @param {any} options @param {string} name */
function hostOption(options, name) {
  if (options[name] == null || typeof options[name] === "string") return options[name];
  throw invalidArgType(`options.${name}`, ["string", "undefined", "null"], options[name]);
}

class ClientRequest extends OutgoingMessage {
  #context = currentContext();
  /** @type {any} */
  res = null;
  aborted = false;
  reusedSocket = false;
  /** @type {number | undefined} */
  timeout;
  /** @type {number | null} */
  maxHeadersCount = null;
  /** @type {(() => void) | null} The socket's `timeout` listener. */
  timeoutCb = null;
  #path = "/";

  /** @param {any[]} args */
  constructor(...args) {
    const [options, onResponse] = toOptionsAndCallback(args);
    super(options);
    const agent = (this.agent = chooseAgent(options));
    const usual = options._defaultAgent?.protocol ?? "http:";
    const expected = agent?.protocol ?? usual;
    this.protocol = options.protocol || usual;
    this.path = options.path || "/";
    if (this.protocol !== expected) {
      const message = `Protocol "${this.protocol}" not supported. Expected "${expected}"`;
      throw codedError(TypeError, "ERR_INVALID_PROTOCOL", message);
    }
    for (const name of ["insecureHTTPParser", "joinDuplicateHeaders"]) {
      if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
    }
    if (options.maxHeaderSize !== undefined) validateInteger(options.maxHeaderSize, "maxHeaderSize", 0);
    if (options.method != null) validateString(options.method, "options.method");
    if (options.method) validateHeaderName(options.method, "Method");
    if (options.timeout !== undefined) this.timeout = toDuration(options.timeout, "timeout");
    this.method = options.method?.toUpperCase() || "GET";
    this.host = hostOption(options, "hostname") || hostOption(options, "host") || "localhost";
    this.socketPath = options.socketPath;
    this.insecureHTTPParser = options.insecureHTTPParser;
    this.maxHeaderSize = options.maxHeaderSize;
    this.joinDuplicateHeaders = options.joinDuplicateHeaders;
    this.useChunkedEncodingByDefault = !USUALLY_BODILESS.includes(this.method);
    // Even without `keepAlive`, an agent with a limit passes its sockets on to waiting requests.
    this.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
    if (options.signal) require("node/stream/abort").addAbortSignal(options.signal, this);
    if (onResponse) this.once("response", onResponse);

    const defaultPort = options.defaultPort || agent?.defaultPort;
    const port = options.port || defaultPort || 80;
    this.#setInitialHeaders(options, Number(port) === defaultPort ? "" : `:${port}`);
    const target = { ...options, host: this.host, port, path: options.socketPath ?? null, signal: undefined };
    if (agent) agent.addRequest(this, target);
    else this.#connectWithoutAgent(options.createConnection ?? connect, target);
  }

  get path() {
    return this.#path;
  }
  set path(path) {
    if (/[^\x21-\xff]/.test(path)) {
      throw codedError(TypeError, "ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
    }
    this.#path = path;
  }

  /** @param {any} options @param {string} portSuffix */
  #setInitialHeaders({ headers, auth, setHost, setDefaultHeaders }, portSuffix) {
    if (setDefaultHeaders === false) {
      for (const name of ["connection", "content-length", "transfer-encoding"]) this.removeHeader(name);
    }
    if (Array.isArray(headers)) return this.#settle(headers);
    for (const [name, value] of Object.entries(headers ?? {})) this.setHeader(name, value);
    if (this.getHeader("host")) validateString(this.getHeader("host"), "options.headers.host");
    if ((setHost === undefined ? (setDefaultHeaders ?? true) : setHost) && !this.getHeader("host")) {
      const isBareIPv6 = /^[^[].*:.*:|^::/.test(this.host);
      this.setHeader("Host", (isBareIPv6 ? `[${this.host}]` : this.host) + portSuffix);
    }
    if (auth && !this.getHeader("authorization")) {
      this.setHeader("Authorization", `Basic ${Buffer.from(auth).toString("base64")}`);
    }
    if (this.getHeader("expect")) this.#settle();
  }

  /** @param {Function} createConnection @param {object} target */
  #connectWithoutAgent(createConnection, target) {
    let isSettled = false;
    /** @param {unknown} error @param {unknown} [socket] */
    const settle = (error, socket) => {
      if (!isSettled) this.onSocket(socket, error);
      isSettled = true;
    };
    try {
      const socket = createConnection(target, settle);
      if (socket) settle(null, socket);
    } catch (error) {
      settle(error);
    }
  }

  /** @param {unknown} [fields] */
  #settle(fields) {
    if (this._header) throw headersSent("render");
    const chosen = this._settleHead(`${this.method} ${this.path} HTTP/1.1\r\n`, fields);
    if (chosen.has("expect")) this._send("", "latin1");
  }

  _implicitHeader() {
    this.#settle();
  }

  /**
   * The agent has found a socket, or has failed to.
   * @param {any} socket
   * @param {unknown} [error]
   */
  onSocket(socket, error) {
    const start = () => {
      if (this.destroyed || error) return this.#giveUp(socket, error);
      new Exchange(this, socket).start();
    };
    runInContext(this.#context, () => nextTick(start));
  }

  /** @param {any} socket @param {unknown} error */
  #giveUp(socket, error) {
    this.destroyed = true;
    /** @param {any} cause */
    const report = (cause) => {
      cause ||= this.errored || (this.aborted ? undefined : connectionReset("socket hang up"));
      if (cause) this.emit("error", cause);
      this._emitClose();
    };
    if (!socket) return report(error);
    if (!error && this.agent && !socket.destroyed) {
      socket.emit("free");
      return report(error);
    }
    require("node/stream/finished").finished(
      socket.destroy(error || this.errored),
      (/** @type {any} */ failure) =>
        report(failure?.code === "ERR_STREAM_PREMATURE_CLOSE" ? error : failure || error),
    );
  }

  abort() {
    if (!this.aborted) nextTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  }

  /** @param {unknown} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.res?._dump();
    if (this.socket) this.socket.destroy(error);
    else if (error) this.errored = error;
    return this;
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    const duration = toDuration(ms, "msecs");
    if (this.res?.readableEnded) return this;
    this._listenForTimeout();
    if (callback) this.once("timeout", callback);
    this.#whenConnected((socket) => socket.setTimeout(duration));
    return this;
  }

  /** @param {() => void} [callback] */
  clearTimeout(callback) {
    this.setTimeout(0, callback);
  }

  _listenForTimeout() {
    if (this.timeoutCb) return;
    this.timeoutCb = () => void this.emit("timeout");
    this._withSocket((socket) => socket.once("timeout", this.timeoutCb));
  }

  /** @param {boolean} [on] */
  setNoDelay(on) {
    this.#whenConnected((socket) => socket.setNoDelay(on));
  }

  /** @param {boolean} [on] @param {number} [delayMs] */
  setSocketKeepAlive(on, delayMs) {
    this.#whenConnected((socket) => socket.setKeepAlive(on, delayMs));
  }

  /** @param {(socket: any) => void} use */
  #whenConnected(use) {
    this._withSocket((socket) =>
      socket.connecting ? socket.once("connect", () => use(socket)) : use(socket),
    );
  }
}

module.exports = { ClientRequest };

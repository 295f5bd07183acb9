// https://nodejs.org/api/tls.html#class-tlsserver

const { Buffer } = require("node/buffer");
const { codedError } = require("node/errors");
const { Server: PlainServer } = require("node/net/server");
const timers = require("node/timers");
const { SecureContext, TICKET_KEYS_BYTES, toTicketKeys } = require("node/tls/context");
const { connectionReset } = require("node/tls/errors");
const { convertALPNProtocols } = require("node/tls/protocols");
const { TLSSocket, validateCallbacks } = require("node/tls/socket");
const { validateNumber, validateObject } = require("node/validators");
const { randomBytes } = require("runtime/native");

/** @param {any} options @returns {SecureContext} */
function createContext(options) {
  const { honorCipherOrder = true } = options;
  const ticketKeys = options.ticketKeys ?? randomBytes(TICKET_KEYS_BYTES);
  return require("node/tls").createSecureContext({ ...options, honorCipherOrder, ticketKeys });
}

class Server extends PlainServer {
  /** @type {unknown} */
  ALPNProtocols;
  /** @type {{ pattern: RegExp, context: SecureContext }[]} */
  #named = [];
  #handshakeTimeout;
  #context;

  /** @param {any} [options] @param {any} [onSecureConnection] */
  constructor(options, onSecureConnection) {
    if (typeof options === "function") [options, onSecureConnection] = [{}, options];
    validateObject((options ??= {}), "options");
    super(options);
    validateCallbacks(options);
    this.requestCert = options.requestCert === true;
    this.rejectUnauthorized = options.rejectUnauthorized !== false;
    this.ALPNCallback = options.ALPNCallback;
    this._SNICallback = options.SNICallback;
    convertALPNProtocols(options.ALPNProtocols, this);
    this.#context = createContext(options);
    this.#handshakeTimeout = options.handshakeTimeout || 120_000;
    validateNumber(this.#handshakeTimeout, "options.handshakeTimeout");
    this.on("connection", (/** @type {unknown} */ stream) => this.#greet(stream));
    if (onSecureConnection) this.on("secureConnection", onSecureConnection);
  }

  /** @param {unknown} stream */
  #greet(stream) {
    const { requestCert, rejectUnauthorized, ALPNProtocols, ALPNCallback, pauseOnConnect, highWaterMark } =
      this;
    /** @type {(name: string, answer: Function) => void} The context that was added last wins. */
    const byName = (name, answer) =>
      answer(null, this.#named.findLast(({ pattern }) => pattern.test(name))?.context);
    const socket = new TLSSocket(stream, {
      isServer: true,
      server: this,
      secureContext: this.#context,
      SNICallback: this._SNICallback ?? byName,
      requestCert,
      rejectUnauthorized,
      ALPNProtocols,
      ALPNCallback,
      pauseOnConnect,
      highWaterMark,
    });

    // Until the handshake is over, the script has not seen the socket, so its errors are the server's.
    let isOver = false;
    /** @param {Error} error */
    const fail = (error) => {
      timers.clearTimeout(timer);
      if (!isOver) this.emit("tlsClientError", error, socket);
      isOver = true;
    };
    const giveUp = () =>
      socket.destroy(codedError(Error, "ERR_TLS_HANDSHAKE_TIMEOUT", "TLS handshake timeout"));
    const timer = timers.setTimeout(giveUp, this.#handshakeTimeout).unref();
    socket.on("_tlsError", fail).once("close", () => fail(connectionReset("socket hang up")));
    socket.once("secure", () => {
      if (!this.#admit(socket)) return void socket.destroy();
      timers.clearTimeout(timer);
      isOver = true;
      socket.secureConnecting = false;
      socket._releaseControl();
      this.emit("secureConnection", socket);
    });
  }

  /** @param {TLSSocket} socket */
  #admit(socket) {
    if (!this.requestCert) return true;
    const error = socket.ssl?.verifyError();
    Object.assign(socket, { authorized: error === null, authorizationError: error?.code ?? null });
    return socket.authorized || !this.rejectUnauthorized;
  }

  /** @param {string} hostname A star stands for any part of one label. @param {unknown} context */
  addContext(hostname, context) {
    if (!hostname)
      throw codedError(
        Error,
        "ERR_TLS_REQUIRED_SERVER_NAME",
        '"servername" is required parameter for Server.addContext',
      );
    const literal = hostname.replace(/[^\w*]/g, "\\$&");
    const pattern = new RegExp(`^${literal.replaceAll("*", "[^.]*")}$`, "i");
    this.#named.push({
      pattern,
      context: context instanceof SecureContext ? context : new SecureContext(context),
    });
  }

  /** @param {unknown} options */
  setSecureContext(options) {
    validateObject(options, "options");
    this.#context = createContext(options);
  }

  getTicketKeys() {
    return Buffer.from(this.#context.context.ticketKeys);
  }

  /** @param {unknown} keys */
  setTicketKeys(keys) {
    this.#context.context.ticketKeys = toTicketKeys(keys, "buffer");
  }
}

exports.Server = Server;

// https://nodejs.org/api/tls.html#class-tlstlssocket

const { markAbsent } = require("node/absent");
const { Buffer } = require("node/buffer");
const { codedError, invalidArgType } = require("node/errors");
const { Handle } = require("node/net/handle");
const { Socket } = require("node/net/socket");
const { nextTick } = require("node/process/next-tick");
const { Certificate, toLegacyChain } = require("node/tls/certificate");
const { SecureContext } = require("node/tls/context");
const { sslError } = require("node/tls/errors");
const { TlsHandle } = require("node/tls/handle");
const { toProtocolNames } = require("node/tls/protocols");
const { numberOf, toSession } = require("node/tls/sessions");
const { GROUPS, SUITES, versionNamed } = require("node/tls/suites");
const { StreamTransport } = require("node/tls/transport");
const { findPath, verifyChain } = require("node/tls/trust");
const validators = require("node/validators");

/** @typedef {import("node/tls/context").Settings} Settings */
/** @typedef {NonNullable<import("node/native").TlsProgress["hello"]>} Hello */

/** The options that a plain socket has too. */
const SOCKET_OPTIONS = [
  "allowHalfOpen",
  "blockList",
  "highWaterMark",
  "keepAlive",
  "keepAliveInitialDelay",
  "noDelay",
  "onread",
  "signal",
];

const invalidContext = () =>
  codedError(TypeError, "ERR_TLS_INVALID_CONTEXT", "context must be a SecureContext");

/** @param {any} options */
function validateCallbacks({ SNICallback, ALPNCallback, ALPNProtocols }) {
  if (SNICallback) validators.validateFunction(SNICallback, "options.SNICallback");
  if (ALPNCallback) validators.validateFunction(ALPNCallback, "options.ALPNCallback");
  if (ALPNCallback && ALPNProtocols) {
    const message = "The ALPNCallback and ALPNProtocols TLS options are mutually exclusive";
    throw codedError(TypeError, "ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS", message);
  }
}

class TLSSocket extends Socket {
  encrypted = true;
  authorized = false;
  /** @type {unknown} */
  authorizationError = null;
  /** @type {string | false | null} */
  servername = null;
  /** @type {string | false | null} */
  alpnProtocol = null;
  secureConnecting = true;
  _secureEstablished = false;

  #options;
  /** @type {Settings} */
  #settings;
  /** @type {import("node/tls/context").Identity | undefined} */
  #identity;
  /** @type {Certificate[] | undefined} */
  #peerChain;
  /** @type {any} */
  #session;
  /** @type {string | undefined} */
  #wantedName;
  #hasBegun = false;

  /** @param {any} [stream] @param {any} [given] */
  constructor(stream, given) {
    const options = { ...given, allowHalfOpen: stream ? stream.allowHalfOpen : given?.allowHalfOpen };
    if (stream && typeof stream.write !== "function")
      throw invalidArgType("socket", ["net.Socket", "stream.Duplex"], stream);
    super(Object.fromEntries(SOCKET_OPTIONS.map((name) => [name, options[name]])));
    const context = options.secureContext || require("node/tls").createSecureContext(options);
    if (!(context instanceof SecureContext)) throw invalidContext();
    if (options.isServer) validateCallbacks(options);
    this.#options = { ...options, protocols: toProtocolNames(options.ALPNProtocols) };
    this.#settings = context.context;
    this.#identity = context.context.identities[0];
    this.#session = options.session;
    this.server = options.server ?? null;
    this.on("error", this.#onEarlyError);
    if (this.destroyed) return;
    if (stream) this.#wrap(stream);
    else this._attach(this._createHandle());
    if (options.pauseOnConnect) this.pause();
    else this.read(0);
  }

  /** @returns {TlsHandle | null} */
  get #tls() {
    return /** @type {any} */ (this._handle);
  }

  get #facts() {
    return this.#tls?.connection.describe();
  }

  /** @param {import("node/tls/handle").Transport} transport @returns {any} */
  _createHandle(transport = new Handle()) {
    return new TlsHandle(transport, (data) => this._onRead(data), {
      hello: (hello) => this.#onHello(hello),
      secure: (session) => this.#onSecure(session),
      session: (number) => this.#onSession(number),
      keyLog: (line) => this.#onKeyLog(Buffer.from(line)),
      fault: (error) => this.destroy(error),
    });
  }

  /** @param {any} stream */
  #wrap(stream) {
    this._parent = stream;
    this._attach(this._createHandle(new StreamTransport(stream)));
    stream.on("error", (/** @type {unknown} */ error) => this.destroy(error));
    stream.on("close", () => this.destroy());
    if (stream.destroyed) nextTick(() => this.destroy());
    else if (stream instanceof Socket && stream.pending) {
      this.connecting = true;
      stream.once("connect", () => this.destroyed || this._onConnected());
    } else if (this.#options.isServer) this._start();
  }

  /** A client over a stream that is already open waits for this, or for its first write. */
  _start() {
    if (!this.connecting) nextTick(() => this.#begin());
  }

  /** @type {Socket["_write"]} */
  _write(chunk, encoding, callback) {
    if (!this.#hasBegun && this._parent) this._start();
    super._write(chunk, encoding, callback);
  }

  /** Until this is called, an error with no listener is not thrown. */
  _releaseControl() {
    this.off("error", this.#onEarlyError);
  }

  /** @param {unknown} error */
  #onEarlyError(error) {
    this.emit("_tlsError", error);
  }

  _onConnected() {
    this.#begin();
    if (!this.destroyed) super._onConnected();
  }

  // ---- The handshake ----

  #begin() {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    const { isServer, protocols } = this.#options;
    this.#tls?.listen();
    if (!isServer) this.#start({ protocols, servername: this.#wantedName, session: numberOf(this.#session) });
  }

  /** @param {Partial<import("node/native").TlsOptions> & { protocols: Uint8Array[] }} options */
  #start(options, { suites, groups, honorsOwnOrder } = this.#settings) {
    const chain = this.#identity?.chain.map(({ der }) => der) ?? [];
    this.#tls?.start({
      suites: suites.map(({ id }) => id),
      groups,
      honorsOwnOrder,
      key: this.#identity?.key,
      chain,
      ...options,
    });
  }

  /** @param {Hello} hello */
  #onHello(hello) {
    const { SNICallback } = this.#options;
    const original = this.#settings;
    this.servername = hello.servername ?? false;
    if (!SNICallback || !hello.servername) return this.#answer(hello, original);
    let isAnswered = false;
    SNICallback.call(this, hello.servername, (/** @type {unknown} */ error, /** @type {any} */ context) => {
      if (isAnswered) error = codedError(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times");
      isAnswered = true;
      const settings = context?.context ?? context;
      if (!error && context && !(settings instanceof original.constructor))
        error = new TypeError("Invalid SNI context");
      if (error) return void this.destroy(error);
      this.#settings = settings || original;
      this.#answer(hello, original);
    });
  }

  /** @param {Hello} hello @param {Settings} original A context for a name brings only its keys and its trust. */
  #answer(hello, original) {
    let { protocols } = this.#options;
    try {
      if (this.#options.ALPNCallback && hello.protocols.length > 0) protocols = [this.#askForProtocol(hello)];
    } catch (error) {
      return void this.destroy(error);
    }
    const { requestCert, rejectUnauthorized } = this.#options;
    this.#identity = this.#settings.identityFor(hello.suites) ?? original.identityFor(hello.suites);
    const certificates = {
      requestsCertificate: Boolean(requestCert),
      requiresCertificate: Boolean(rejectUnauthorized),
    };
    this.#start({ protocols, ticketKeys: original.ticketKeys, ...certificates }, original);
  }

  /** @param {Hello} hello Gives an empty name to refuse them all. */
  #askForProtocol({ protocols: offered }) {
    const protocols = offered.map((name) => Buffer.from(name).toString("latin1"));
    const chosen = this.#options.ALPNCallback.call(this, { servername: this.servername, protocols });
    if (chosen === undefined || protocols.includes(chosen)) return Buffer.from(chosen ?? "", "latin1");
    const message = `ALPN callback returned a value (${chosen}) that did not match any of the client's offered protocols (${protocols.join(", ")})`;
    throw codedError(TypeError, "ERR_TLS_ALPN_CALLBACK_INVALID_RESULT", message);
  }

  /** @param {number} number In TLS 1.2, a session that is resumed stays the same one. */
  #onSession(number) {
    if (this.isSessionReused() && this.getProtocol() === "TLSv1.2") return;
    this.emit("session", (this.#session = toSession(number)));
  }

  /** @param {number | undefined} session */
  #onSecure(session) {
    const { protocol, isResumed, peerChain = [] } = this.#facts ?? {};
    if (!isResumed) this.#session = toSession(session ?? 0);
    const chain = peerChain.map(Certificate.read);
    this.#peerChain = chain[0] ? chain.filter((certificate) => certificate !== undefined) : [];
    this.alpnProtocol = protocol ? Buffer.from(protocol).toString() : false;
    this.servername ??= this.#wantedName ?? false;
    this._secureEstablished = true;
    this.emit("secure");
  }

  /** @param {Uint8Array} line */
  #onKeyLog(line) {
    this.emit("keylog", line);
    if (this.#options.isServer) this.server?.emit("keylog", line, this);
  }

  // ---- Settings ----

  /** @param {string} name */
  setServername(name) {
    validators.validateString(name, "name");
    if (this.#options.isServer)
      throw codedError(Error, "ERR_TLS_SNI_FROM_SERVER", "Cannot issue SNI from a TLS server-side socket");
    this.#wantedName = name;
  }

  /** @param {unknown} session */
  setSession(session) {
    this.#session = session;
  }

  /** @param {any} context */
  setKeyCert(context) {
    this.#settings = (context instanceof SecureContext ? context : new SecureContext(context)).context;
  }

  /** rustls never renegotiates. */
  disableRenegotiation() {}

  /** @param {unknown} options @param {any} [callback] */
  renegotiate(options, callback) {
    validators.validateObject(options, "options");
    if (callback !== undefined) validators.validateFunction(callback, "callback");
    if (this.getProtocol() === "TLSv1.2")
      throw require("node/absent").notImplemented("tlsSocket.renegotiate");
    if (callback) nextTick(callback, sslError("wrong ssl version", 266));
    return false;
  }

  // ---- What was agreed ----

  /** Packages that build a TLSSocket by hand ask this for the verdict on the peer. */
  get ssl() {
    const verifyError = () =>
      verifyChain(this.#peerChain ?? [], this.#settings.trust, !this.#options.isServer);
    return this._handle && { fd: this._handle.system?.fd ?? -1, verifyError };
  }

  getProtocol() {
    return this._handle ? versionNamed(this.#facts?.version ?? 0x304) : null;
  }

  getCipher() {
    const id = this.#facts?.suite;
    const suite = SUITES.find((each) => each.id === id);
    return (
      this._handle && suite && { name: suite.name, standardName: suite.standardName, version: suite.version }
    );
  }

  getEphemeralKeyInfo() {
    if (!this._handle || this.#options.isServer) return null;
    const id = this.#facts?.group;
    const group = GROUPS.find((each) => each.id === id);
    return group ? { type: "ECDH", name: group.names[0], size: group.size } : {};
  }

  getCertificate() {
    return this._handle && (this.#identity?.chain[0].toLegacyObject() ?? {});
  }

  /** @param {boolean} [withIssuers] */
  getPeerCertificate(withIssuers) {
    const chain = this.#peerChain;
    if (!this._handle || !chain?.length) return this._handle && {};
    return withIssuers
      ? toLegacyChain(findPath(chain, this.#settings.trust.authorities))
      : chain[0].toLegacyObject();
  }

  getX509Certificate() {
    return require("node/tls/x509").X509Certificate._ofChain(this.#identity?.chain.slice(0, 1) ?? []);
  }

  getPeerX509Certificate() {
    return require("node/tls/x509").X509Certificate._ofChain(this.#peerChain ?? []);
  }

  getSession() {
    return this._handle && (this._secureEstablished ? this.#session : undefined);
  }

  isSessionReused() {
    return this._handle && this.#facts?.isResumed === true;
  }

  /** @param {number} length @param {string} label @param {unknown} [context] */
  exportKeyingMaterial(length, label, context) {
    validators.validateInteger(length, "length", 1, 2 ** 32 - 1);
    validators.validateString(label, "label");
    if (context !== undefined && !(context instanceof Uint8Array))
      throw invalidArgType("context", ["Buffer", "TypedArray", "DataView"], context);
    const bytes =
      this._secureEstablished && this.#tls?.connection.exportKeyingMaterial(length, label, context);
    if (bytes) return Buffer.from(bytes);
    throw codedError(Error, "ERR_TLS_INVALID_STATE", "TLS socket connection must be securely established");
  }
}
markAbsent(TLSSocket.prototype, "tlsSocket", [
  "enableTrace",
  "getFinished",
  "getPeerFinished",
  "getSharedSigalgs",
  "getTLSTicket",
  "setMaxSendFragment",
]);

module.exports = { TLSSocket, validateCallbacks };

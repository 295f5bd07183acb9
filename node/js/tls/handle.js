// The handle of a TLS socket: rustls's connection, between the socket and the handle that carries its records.

const { isFailure } = require("node/errors");
const native = require("node/native");
const { connectionReset, errorOfFault } = require("node/tls/errors");

/** @typedef {import("node/net/handle").Reader} Reader */
/** @typedef {import("node/native").SystemFailure} SystemFailure */
/** @typedef {import("node/native").TlsProgress} TlsProgress */
/** @typedef {import("node/net/handle").Handle | import("node/tls/transport").StreamTransport} Transport */

/**
 * @typedef {object} Events
 * @property {(hello: NonNullable<TlsProgress["hello"]>) => void} hello Answered by `start`.
 * @property {(session: number | undefined) => void} secure No data has been sent or delivered yet. It may close the handle.
 * @property {(session: number) => void} session
 * @property {(line: string) => void} keyLog
 * @property {(error: Error) => void} fault
 */

/** @type {SystemFailure} */
const CANCELED = { failed: true, code: "ECANCELED", errno: -125, description: "" };

/** @type {(() => void)[] | undefined} While an immediate is finishing writes: those that are next. */
let finishing;

/** @param {() => void} finish A write that it starts is finished in the same check phase, as in Node. */
function finishSoon(finish) {
  if (finishing) return void finishing.push(finish);
  native.startImmediate(() => {
    finishing = [finish];
    try {
      for (let next; (next = finishing.shift());) next();
    } finally {
      const left = finishing;
      finishing = undefined;
      left.forEach(finishSoon);
    }
  });
}

class TlsHandle {
  connection = native.createTlsConnection();
  isEstablished = false;
  #transport;
  #events;
  /** @type {Reader} It stays when reading is stopped, since a record that has been read cannot be put back. */
  #reader;
  #isWanted = false;
  #isListening = false;
  #isGreeted = false;
  #hasEnded = false;
  #isClosed = false;
  /** @type {{ bytes: Uint8Array, callback: (failure: SystemFailure | undefined) => void } | undefined} */
  #earlyWrite;
  /** @type {(() => void) | undefined} */
  #earlyShutdown;
  /** @type {Uint8Array | undefined} The handshake's last records wait, so that a peer that is refused never gets them. */
  #unsent;

  /** @param {Transport} transport @param {Reader} reader @param {Events} events */
  constructor(transport, reader, events) {
    this.#transport = transport;
    this.#reader = reader;
    this.#events = events;
  }

  // ---- The handshake ----

  /** Starts to read the peer's records. */
  listen() {
    this.#isListening = true;
    this.#followReading();
  }

  /** @param {import("node/native").TlsOptions} options */
  start(options) {
    if (!this.#isClosed) this.#advance(this.connection.start(options));
  }

  /** @type {Reader} */
  #onRecords = (data) => {
    if (this.#isClosed) return;
    if (data === null) this.#end();
    else if (isFailure(data)) this.#reader(data);
    else this.#advance(this.connection.receive(data));
  };

  /** @param {TlsProgress} progress */
  #advance({ output, keyLog, fault, faultText, hello, isHandshaking, sessions, plain, isPeerClosed }) {
    const isFinishing = !isHandshaking && !this.isEstablished;
    this.#unsent = output;
    if (!isFinishing) this.#flush();
    // rustls derives a secret for early data, of which there is never any.
    for (const line of keyLog) if (!line.startsWith("CLIENT_EARLY")) this.#events.keyLog(line);
    if (hello && !this.#isGreeted) {
      this.#isGreeted = true;
      return this.#events.hello(hello);
    }
    if (isFinishing) this.#establish(sessions[0]);
    for (const session of sessions) if (!this.#isClosed) this.#events.session(session);
    if (plain.length > 0 && !this.#isClosed) this.#reader(plain);
    if (this.#isClosed) return;
    if (fault) this.#events.fault(errorOfFault(fault, String(faultText)));
    else if (isPeerClosed) this.#end();
  }

  /** A write that fails here shows in the next read. */
  #flush() {
    const records = this.#unsent;
    this.#unsent = undefined;
    if (records?.length) this.#transport.write(records, () => {});
  }

  /** @param {number | undefined} session */
  #establish(session) {
    this.isEstablished = true;
    this.#events.secure(session);
    if (this.#isClosed) return;
    this.#flush();
    const early = this.#earlyWrite;
    this.#earlyWrite = undefined;
    if (early) this.write(early.bytes, early.callback);
    this.#shutDownIfAsked();
    this.#followReading();
  }

  #end() {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#followReading();
    this.#reader(null);
    // The handshake will never finish, so nothing may wait for it.
    if (this.#earlyWrite) this.#events.fault(connectionReset("socket hang up"));
    else this.#shutDownIfAsked();
  }

  #shutDownIfAsked() {
    const callback = this.#earlyShutdown;
    this.#earlyShutdown = undefined;
    if (callback && !this.#isClosed) this.shutdown(callback);
  }

  #followReading() {
    const isReading = (this.#isWanted || !this.isEstablished) && !this.#hasEnded;
    if (this.#isListening && !this.#isClosed) this.#transport.read(isReading ? this.#onRecords : undefined);
  }

  // ---- What a socket needs of any handle ----

  /** @param {Reader | undefined} reader */
  read(reader) {
    if (this.#isWanted === (reader !== undefined)) return;
    this.#isWanted = reader !== undefined;
    this.#reader = reader ?? this.#reader;
    this.#followReading();
  }

  /** @param {Uint8Array} bytes @param {(failure: SystemFailure | undefined) => void} callback */
  write(bytes, callback) {
    if (!this.isEstablished) {
      this.#earlyWrite = { bytes, callback };
      return false;
    }
    // As in Node, a write is never over at once, so those that follow it are sent together.
    this.#flush();
    const outcome = this.#transport.write(this.connection.send(bytes).output, callback);
    if (outcome !== false) finishSoon(() => callback(outcome === true ? undefined : (outcome ?? CANCELED)));
    return false;
  }

  /** @param {() => void} callback */
  shutdown(callback) {
    this.#flush();
    if (this.isEstablished) this.#transport.write(this.connection.close().output, () => {});
    if (this.isEstablished || this.#hasEnded) this.#transport.shutdown(callback);
    else this.#earlyShutdown = callback;
  }

  close(callback = () => {}) {
    this.#isClosed = true;
    this.#transport.close(() => {
      this.#earlyWrite?.callback(CANCELED);
      callback();
    });
  }

  get system() {
    return this.#transport.system;
  }

  /** @param {boolean} ofPeer */
  endpoint(ofPeer) {
    return this.system?.endpoint(ofPeer);
  }

  /** @param {string} name @param {(id: number) => void} apply */
  configure(name, apply) {
    this.system?.configure(name, apply);
  }

  /** @param {boolean} isReferenced */
  setReferenced(isReferenced) {
    this.#transport.setReferenced(isReferenced);
  }
}

exports.TlsHandle = TlsHandle;

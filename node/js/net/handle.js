// A socket's or a server's handle in the loop. A client has one from `connect()` on, but the
// system's socket is made only once the address is known, so the settings are kept until then.

const native = require("node/native");
const { active, activeHandles } = require("node/process/resources");

/** @typedef {{address: string, family: string, port: number}} Endpoint */
/** @typedef {import("node/native").SystemFailure} SystemFailure */
/** @typedef {(data: Uint8Array | null | SystemFailure) => void} Reader */
/** @typedef {"TCPSocketWrap" | "TCPServerWrap" | "PipeWrap" | "ProcessWrap"} Kind */

class Handle {
  /** @type {number | undefined} */
  id;
  reading = false;
  #isReferenced = true;
  /** @type {Kind | undefined} */
  #countedAs;
  /** @type {object | undefined} */
  #owner;
  /** @type {Map<string, (id: number) => void>} */
  #settings = new Map();

  /**
   * @param {number} [id]
   * @param {Kind} [kind]
   */
  constructor(id, kind = "TCPSocketWrap") {
    this.kind = kind;
    this.adopt(id);
  }

  /**
   * A handle for a descriptor of the script's, which it takes over. A standard stream stays open.
   * @param {number} fd
   * @param {"stream" | "listener"} role
   * @param {string} [otherProgram]
   */
  static open(fd, role, otherProgram) {
    const id = native.openDescriptor(fd, role, otherProgram);
    if (typeof id !== "number") return id;
    if (fd > 2) native.runNow("close", [fd]);
    const ofTcp = role === "stream" ? "TCPSocketWrap" : "TCPServerWrap";
    return new Handle(id, native.address(id, false) ? ofTcp : "PipeWrap");
  }

  /**
   * The handle that holds the system's socket. That of a TLS socket stands on another.
   * @returns {Handle | undefined}
   */
  get system() {
    return this;
  }

  get fd() {
    return (this.id === undefined ? undefined : native.descriptorOf(this.id)) ?? -1;
  }

  #recount() {
    if (this.#countedAs) active[this.#countedAs]--;
    this.#countedAs = this.id !== undefined && this.#isReferenced ? this.kind : undefined;
    if (this.#countedAs) active[this.#countedAs]++;
    if (this.#owner) activeHandles[this.#countedAs ? "add" : "delete"](this.#owner);
  }

  /** @param {object} owner What `process._getActiveHandles` lists for it. */
  setOwner(owner) {
    this.#owner ??= owner;
    this.#recount();
  }

  /** @param {boolean} isReferenced */
  setReferenced(isReferenced) {
    this.#isReferenced = isReferenced;
    this.configure("referenced", (id) => native.setReferenced(id, isReferenced));
    this.#recount();
  }

  /** @param {number | undefined} id */
  adopt(id) {
    this.id = id;
    this.reading = false;
    if (id !== undefined) for (const apply of this.#settings.values()) apply(id);
    this.#recount();
  }

  /** @param {string} name @param {(id: number) => void} apply */
  configure(name, apply) {
    this.#settings.set(name, apply);
    if (this.id !== undefined) apply(this.id);
  }

  /** @param {boolean} ofPeer @returns {Endpoint | undefined} */
  endpoint(ofPeer) {
    const [address, port] = (this.id !== undefined && native.address(this.id, ofPeer)) || [];
    if (address === undefined || port === undefined) return undefined;
    return { address, family: address.includes(":") ? "IPv6" : "IPv4", port };
  }

  /** @param {Reader | undefined} reader With none, reading stops. */
  read(reader) {
    if (this.id === undefined || this.reading === (reader !== undefined)) return;
    this.reading = reader !== undefined;
    if (reader) native.startReading(this.id, reader);
    else native.stopReading(this.id);
  }

  /**
   * As `write` of `native.d.ts`. Undefined if there is no socket yet.
   * @param {Uint8Array} bytes
   * @param {(failure: SystemFailure | undefined) => void} callback
   */
  write(bytes, callback) {
    return this.id === undefined ? undefined : native.write(this.id, bytes, callback);
  }

  /** @param {() => void} callback */
  shutdown(callback) {
    if (this.id === undefined) callback();
    else native.shutdown(this.id, () => callback());
  }

  /**
   * `callback` runs in the close phase.
   * @param {() => void} callback
   */
  close(callback = () => {}) {
    if (this.id === undefined) native.queueClose("unopened-socket-close", callback);
    else native.close(this.id, callback);
    this.adopt(undefined);
  }
}

module.exports = { Handle };

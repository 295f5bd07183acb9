// A socket's or a server's handle in the loop. A client has one from `connect()` on, but the
// system's socket is made only once the address is known, so the settings are kept until then.

const native = require("node/native");
const { active } = require("node/process/resources");

/** @typedef {{address: string, family: string, port: number}} Endpoint */

class Handle {
  /** @type {number | undefined} */
  id;
  reading = false;
  #kind;
  #isReferenced = true;
  #isCounted = false;
  /** @type {Map<string, (id: number) => void>} */
  #settings = new Map();

  /**
   * @param {number} [id]
   * @param {"TCPSocketWrap" | "TCPServerWrap"} [kind]
   */
  constructor(id, kind = "TCPSocketWrap") {
    this.#kind = kind;
    this.adopt(id);
  }

  #recount() {
    const isActive = this.id !== undefined && this.#isReferenced;
    if (isActive !== this.#isCounted) active[this.#kind] += isActive ? 1 : -1;
    this.#isCounted = isActive;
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

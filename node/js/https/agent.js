// An agent whose sockets speak TLS, and that remembers their sessions.
// https://nodejs.org/api/https.html#class-httpsagent

const { Agent: HttpAgent } = require("node/http/agent");

/** Requests that differ in one of these never share a socket. They are in the order of Node's names. */
const TLS_OPTIONS =
  `ca cert clientCertEngine ciphers key pfx rejectUnauthorized servername minVersion maxVersion
  secureProtocol crl honorCipherOrder ecdhCurve dhparam secureOptions sessionIdContext sigalgs privateKeyIdentifier
  privateKeyEngine`.split(/\s+/);

class Agent extends HttpAgent {
  /** @type {Map<string, unknown>} By name, oldest first. */
  #sessions = new Map();

  /** @param {any} [options] */
  constructor(options) {
    super({ ...options, defaultPort: options?.defaultPort ?? 443, protocol: options?.protocol ?? "https:" });
    this.maxCachedSessions = options?.maxCachedSessions ?? 100;
  }

  /** @param {any} options */
  getName(options = {}) {
    const servername = options.servername === options.host ? undefined : options.servername;
    return [
      super.getName(options),
      ...TLS_OPTIONS.map((name) => (name === "servername" ? servername : options[name])),
    ].join(":");
  }

  /** @param {any[]} args (options), or (port, host, options) with any of those left out. */
  createConnection(...args) {
    const options = { ...args.slice(0, 3).find((arg) => typeof arg === "object" && arg !== null) };
    if (typeof args[0] === "number") options.port = args[0];
    if (typeof args[1] === "string") options.host = args[1];
    const name = this.getName(options);
    const socket = require("node/tls").connect({ session: this.#sessions.get(name), ...options });
    socket.on("session", (/** @type {unknown} */ session) => this.#remember(name, session));
    socket.on("keylog", (/** @type {unknown} */ line) => this.emit("keylog", line, socket));
    socket.once("close", (/** @type {boolean} */ hadError) => hadError && this.#sessions.delete(name));
    return socket;
  }

  /** @param {string} name @param {unknown} session */
  #remember(name, session) {
    this.#sessions.set(name, session);
    const [oldest] = this.#sessions.keys();
    if (this.#sessions.size > this.maxCachedSessions) this.#sessions.delete(oldest);
  }
}

exports.Agent = Agent;

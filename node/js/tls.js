// The core module `tls`, on rustls. https://nodejs.org/api/tls.html

const { callable } = require("node/stream/callable");
const { SUITES } = require("node/tls/suites");
const { defineLazy } = require("runtime/webidl");

/** @type {Record<string, any>} */
const tls = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: SUITES.map((suite) => suite.name).join(":"),
  DEFAULT_ECDH_CURVE: "auto",
  DEFAULT_MAX_VERSION: "TLSv1.3",
  DEFAULT_MIN_VERSION: "TLSv1.2",
  createSecureContext: (/** @type {unknown} */ options) => new tls.SecureContext(options),
  createServer: (/** @type {unknown[]} */ ...args) => new tls.Server(...args),
  getCiphers: () => SUITES.map((suite) => suite.name.toLowerCase()).sort(),
};

for (const [file, names] of Object.entries({
  authorities: ["getCACertificates", "setDefaultCACertificates"],
  connect: ["connect"],
  context: ["SecureContext"],
  "host-name": ["checkServerIdentity"],
  protocols: ["convertALPNProtocols"],
})) {
  for (const name of names) defineLazy(tls, name, () => require(`node/tls/${file}`)[name], true);
}
defineLazy(tls, "Server", () => callable(require("node/tls/server").Server), true);
defineLazy(tls, "TLSSocket", () => callable(require("node/tls/socket").TLSSocket), true);
Object.defineProperty(tls, "rootCertificates", {
  enumerable: true,
  get: () => tls.getCACertificates("bundled"),
});

module.exports = tls;

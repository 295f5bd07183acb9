// https://nodejs.org/api/tls.html#tlscreatesecurecontextoptions

const { notImplemented } = require("node/absent");
const { Buffer } = require("node/buffer");
const { SSL_OP_NO_TLSv1_2, SSL_OP_NO_TLSv1_3 } = require("node/crypto/constants");
const { codedError, invalidArgType, invalidArgValue } = require("node/errors");
const { asBuffer } = require("node/stream/side");
const { defaultAuthorities } = require("node/tls/authorities");
const { Certificate } = require("node/tls/certificate");
const { noStartLine, opensslError } = require("node/tls/errors");
const { VERSIONS, selectGroups, selectSuites } = require("node/tls/suites");
const { findPath } = require("node/tls/trust");
const { validateInteger, validateString } = require("node/validators");

/** @typedef {{ key: Uint8Array, chain: Certificate[] }} Identity */

const REVOCATION_LIST = /-----BEGIN X509 CRL-----([^-]*)-----END/g;
const TICKET_KEYS_BYTES = 48;
/** Those of OpenSSL's options that turn a version off. */
const VERSION_BITS = { "TLSv1.2": SSL_OP_NO_TLSv1_2, "TLSv1.3": SSL_OP_NO_TLSv1_3 };
const ENGINE_OPTIONS = ["clientCertEngine", "privateKeyEngine", "privateKeyIdentifier"];

/** @param {unknown} value @param {string} name */
function toText(value, name) {
  if (typeof value === "string") return value;
  if (ArrayBuffer.isView(value)) return String(asBuffer(value));
  throw invalidArgType(`options.${name}`, ["string", "Buffer", "TypedArray", "DataView"], value);
}

/** @param {unknown} option @returns {any[]} */
const listOf = (option) => (option ? [option].flat() : []);

/** @param {any} options The range of places in `VERSIONS`. */
function versionRange({ secureProtocol: method, minVersion, maxVersion }) {
  const tls = require("node/tls");
  const { inspect } = require("runtime/inspect/inspect");
  if (method && (minVersion ?? maxVersion) != null) {
    const message = `TLS protocol version ${inspect(minVersion ?? maxVersion)} conflicts with secureProtocol ${inspect(method)}`;
    throw codedError(TypeError, "ERR_TLS_PROTOCOL_VERSION_CONFLICT", message);
  }
  const [least, most] = [minVersion ?? tls.DEFAULT_MIN_VERSION, maxVersion ?? tls.DEFAULT_MAX_VERSION].map(
    (name, index) => {
      if (VERSIONS.includes(name)) return VERSIONS.indexOf(name);
      const message = `${inspect(name)} is not a valid ${index ? "maximum" : "minimum"} TLS protocol version`;
      throw codedError(TypeError, "ERR_TLS_INVALID_PROTOCOL_VERSION", message);
    },
  );
  if (!method) return [least, most];
  const name = /^(SSLv23|SSLv[23]|TLS|TLSv1|TLSv1_[12])_(client_|server_)?method$/.exec(method)?.[1];
  if (name === "TLS") return [0, VERSIONS.length - 1];
  if (name === "SSLv23") return [least, VERSIONS.indexOf("TLSv1.2")];
  if (name?.startsWith("TLS")) return Array(2).fill(VERSIONS.indexOf(name.replace("_", ".")));
  const message = name ? `${name} methods disabled` : `Unknown method: ${method}`;
  throw codedError(TypeError, "ERR_TLS_INVALID_PROTOCOL_METHOD", message);
}

/** @param {any} options @returns {Identity[]} */
function readIdentities(options) {
  const { passphrase, key } = options;
  const texts = listOf(options.cert).map((each) => toText(each, "cert"));
  const keys = listOf(key).map((each) => {
    const isPair = Array.isArray(key) && each?.pem !== undefined;
    const secret = (isPair ? each.passphrase : undefined) ?? passphrase ?? "";
    const text = toText(isPair ? each.pem : each, "key");
    validateString(secret, "options.passphrase");
    return require("node/tls/keys").readKey(text, secret);
  });
  return texts.flatMap((text) => {
    const chain = Certificate.allIn(text);
    if (chain.length === 0) throw noStartLine();
    const own = keys.find(({ publicKeyInfo }) => publicKeyInfo.equals(chain[0].fields.publicKeyInfo));
    if (own || keys.length === 0) return own ? [{ key: own.pem, chain }] : [];
    const message = "05800074:x509 certificate routines::key values mismatch";
    throw opensslError("ERR_OSSL_X509_KEY_VALUES_MISMATCH", message);
  });
}

/** @param {any} options Those that rustls has no way to honour. */
function refuseUnsupported(options) {
  for (const name of ENGINE_OPTIONS) {
    if (options[name] == null || typeof options[name] === "string") continue;
    throw invalidArgType(`options.${name}`, ["string", "null", "undefined"], options[name]);
  }
  if (options.sigalgs != null) validateString(options.sigalgs, "options.sigalgs");
  if (options.sigalgs === "") throw invalidArgValue("options.sigalgs", options.sigalgs);
  for (const name of [...ENGINE_OPTIONS, "pfx", "pskCallback", "sigalgs"]) {
    if (options[name]) throw notImplemented(`The TLS option ${name}`);
  }
}

/** @param {any} keys @param {string} name */
function toTicketKeys(keys, name) {
  if (!ArrayBuffer.isView(keys)) throw invalidArgType(name, ["Buffer", "TypedArray", "DataView"], keys);
  if (keys.byteLength === TICKET_KEYS_BYTES) return Buffer.from(asBuffer(keys));
  throw invalidArgValue(
    name,
    keys.byteLength,
    "must be exactly 48 bytes. Session ticket keys must be a 48-byte buffer",
  );
}

/** What Node keeps in OpenSSL's context. */
class Settings {
  /** @type {Certificate[] | undefined} None for the default ones. */
  #authorities;
  #revocationLists;
  #allowsPartialChain;

  /** @param {any} options */
  constructor(options) {
    const tls = require("node/tls");
    const [least, most] = versionRange(options);
    if (options.ciphers != null) validateString(options.ciphers, "options.ciphers");
    this.suites = selectSuites(options.ciphers || tls.DEFAULT_CIPHERS).filter(({ version }) => {
      const place = VERSIONS.indexOf(version);
      return place >= least && place <= most && !(options.secureOptions & VERSION_BITS[version]);
    });
    const curves = options.ecdhCurve ?? tls.DEFAULT_ECDH_CURVE;
    validateString(curves, "options.ecdhCurve");
    this.groups = selectGroups(curves);
    if (options.ca)
      this.#authorities = listOf(options.ca).flatMap((each) => Certificate.allIn(toText(each, "ca")));
    this.identities = readIdentities(options);
    for (const identity of this.identities) {
      // As OpenSSL does, a certificate that comes alone is sent with the issuers that are known.
      if (identity.chain.length === 1) identity.chain = findPath(identity.chain, this.#authorities ?? []);
    }
    this.#revocationLists = listOf(options.crl).flatMap((each) => {
      const lists = [...toText(each, "crl").matchAll(REVOCATION_LIST)].map(([, body]) =>
        Buffer.from(body, "base64"),
      );
      if (lists.length === 0) throw codedError(Error, "ERR_CRYPTO_OPERATION_FAILED", "Failed to parse CRL");
      return lists;
    });
    this.#allowsPartialChain = Boolean(options.allowPartialTrustChain);
    this.honorsOwnOrder = Boolean(options.honorCipherOrder);
    if (options.sessionTimeout != null)
      validateInteger(options.sessionTimeout, "options.sessionTimeout", 0, 2 ** 31 - 1);
    this.ticketKeys =
      options.ticketKeys == null ? undefined : toTicketKeys(options.ticketKeys, "options.ticketKeys");
    refuseUnsupported(options);
  }

  /** @param {unknown} pem */
  addCACert(pem) {
    this.#authorities = [...this.trust.authorities, ...Certificate.allIn(toText(pem, "ca"))];
  }

  /** @returns {import("node/tls/trust").Trust} */
  get trust() {
    const authorities = this.#authorities ?? defaultAuthorities();
    return {
      authorities,
      revocationLists: this.#revocationLists,
      allowsPartialChain: this.#allowsPartialChain,
    };
  }

  /** @param {number[]} offered A client's suites. Those of TLS 1.2 need a key of their own kind. */
  identityFor(offered) {
    const shared = this.suites.filter((suite) => offered.includes(suite.id));
    /** @param {Identity} identity */
    const fits = ({ chain: [{ fields }] }) =>
      shared.some(
        (suite) => suite.version === "TLSv1.3" || suite.aliases.includes(fields.rsa ? "aRSA" : "aECDSA"),
      );
    return this.identities.find(fits) ?? this.identities[0];
  }
}

class SecureContext {
  /** @param {any} [options] */
  constructor(options) {
    this.context = new Settings(options ?? {});
  }
}

module.exports = { SecureContext, Settings, TICKET_KEYS_BYTES, toTicketKeys };

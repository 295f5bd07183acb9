// https://nodejs.org/api/crypto.html#class-x509certificate

const { markAbsent, notImplemented } = require("node/absent");
const { Buffer } = require("node/buffer");
const { invalidArgType } = require("node/errors");
const { asBuffer } = require("node/stream/side");
const { Certificate } = require("node/tls/certificate");
const { noStartLine } = require("node/tls/errors");

/** The properties that the plain object has too, and their names there. */
const LEGACY_NAMES = {
  ca: "ca",
  fingerprint: "fingerprint",
  fingerprint256: "fingerprint256",
  fingerprint512: "fingerprint512",
  keyUsage: "ext_key_usage",
  raw: "raw",
  serialNumber: "serialNumber",
  subjectAltName: "subjectaltname",
  validFrom: "valid_from",
  validTo: "valid_to",
};

/** @param {[string, string][]} pairs */
const toLines = (pairs) =>
  pairs.map(([name, text]) => `${name}=${text.replace(/[,+"\\<>;]/g, "\\$&")}`).join("\n");

class X509Certificate {
  #certificate;
  /** @type {X509Certificate | undefined} */
  #issuerCertificate;

  /** @param {unknown} given PEM or DER. */
  constructor(given) {
    if (typeof given !== "string" && !ArrayBuffer.isView(given)) {
      throw invalidArgType("buffer", ["string", "Buffer", "TypedArray", "DataView"], given);
    }
    const bytes = typeof given === "string" ? Buffer.from(given) : asBuffer(given);
    const certificate = Certificate.allIn(bytes.toString())[0] ?? Certificate.read(bytes);
    if (!certificate) throw noStartLine();
    this.#certificate = certificate;
  }

  /** @param {Certificate[]} chain @returns {X509Certificate | undefined} */
  static _ofChain([first, ...issuers]) {
    if (!first) return undefined;
    const certificate = new X509Certificate(first.der);
    certificate.#issuerCertificate = X509Certificate._ofChain(issuers);
    return certificate;
  }

  get subject() {
    return toLines(this.#certificate.subject);
  }
  get issuer() {
    return toLines(this.#certificate.issuer);
  }
  get issuerCertificate() {
    return this.#issuerCertificate;
  }
  get validFromDate() {
    return new Date(this.#certificate.fields.notBefore);
  }
  get validToDate() {
    return new Date(this.#certificate.fields.notAfter);
  }
  get publicKey() {
    throw notImplemented("x509.publicKey");
  }

  /** @param {X509Certificate} issuer */
  checkIssued(issuer) {
    return this.#certificate.isSignedBy(issuer.#certificate);
  }

  toLegacyObject() {
    return this.#certificate.toLegacyObject();
  }

  toString() {
    return this.#certificate.toPem();
  }

  toJSON() {
    return this.toString();
  }
}
for (const [name, legacyName] of Object.entries(LEGACY_NAMES)) {
  Object.defineProperty(X509Certificate.prototype, name, {
    configurable: true,
    get() {
      return this.toLegacyObject()[legacyName];
    },
  });
}
markAbsent(X509Certificate.prototype, "x509", [
  "checkEmail",
  "checkHost",
  "checkIP",
  "checkPrivateKey",
  "verify",
]);

exports.X509Certificate = X509Certificate;

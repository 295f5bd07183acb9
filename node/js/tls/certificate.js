// A certificate, and the plain object that `getPeerCertificate` gives for it.
// https://nodejs.org/api/tls.html#certificate-object

const { Buffer } = require("node/buffer");
const native = require("node/native");

const PEM = /-----BEGIN (?:X509 |TRUSTED )?CERTIFICATE-----([^-]*)-----END/g;
const BMP_STRING = 30;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** @type {Record<string, string | undefined>} */
const SHORT_NAMES = {
  "0.9.2342.19200300.100.1.1": "UID",
  "0.9.2342.19200300.100.1.25": "DC",
  "1.2.840.113549.1.9.1": "emailAddress",
  "1.3.6.1.5.5.7.48.1": "OCSP",
  "1.3.6.1.5.5.7.48.2": "CA Issuers",
  "2.5.4.3": "CN",
  "2.5.4.4": "SN",
  "2.5.4.5": "serialNumber",
  "2.5.4.6": "C",
  "2.5.4.7": "L",
  "2.5.4.8": "ST",
  "2.5.4.9": "street",
  "2.5.4.10": "O",
  "2.5.4.11": "OU",
  "2.5.4.17": "postalCode",
  "2.5.4.42": "GN",
};

/** @type {Record<string, object | undefined>} */
const CURVES = {
  "1.2.840.10045.3.1.7": { bits: 256, asn1Curve: "prime256v1", nistCurve: "P-256" },
  "1.3.132.0.34": { bits: 384, asn1Curve: "secp384r1", nistCurve: "P-384" },
  "1.3.132.0.35": { bits: 521, asn1Curve: "secp521r1", nistCurve: "P-521" },
};

/** @param {Uint8Array} bytes @returns {string} */
const hex = (bytes) => Buffer.from(bytes).toString("hex").toUpperCase();
/** @param {Uint8Array} bytes A positive integer. */
const hexOfNumber = (bytes) => hex(bytes).replace(/^(00)+(?=.)/, "");

/** @param {import("node/native").NameAttribute[]} attributes @returns {[string, string][]} */
function toPairs(attributes) {
  return attributes.map(([oid, tag, bytes]) => {
    const text =
      tag === BMP_STRING ? Buffer.from(bytes).swap16().toString("utf16le") : Buffer.from(bytes).toString();
    return [SHORT_NAMES[oid] ?? oid, text];
  });
}

/** @param {[string, string][]} pairs A name that repeats gets a list. */
function toRecord(pairs) {
  const record = Object.create(null);
  for (const [name, text] of pairs) record[name] = name in record ? [record[name], text].flat() : text;
  return record;
}

/** @param {import("node/native").GeneralName} name */
function textOf([kind, bytes]) {
  if (kind !== "IP Address") return Buffer.from(bytes).toString("latin1");
  return bytes.length === 4
    ? bytes.join(".")
    : (hex(bytes).match(/..../g) ?? []).map((it) => it.replace(/^0+(?=.)/, "")).join(":");
}

/** @param {import("node/native").GeneralName} name Quoted where it could pass for several. */
function toListItem(name) {
  const text = textOf(name);
  return `${name[0]}:${/[^ -~]|[,'"\\]/.test(text) ? JSON.stringify(text).replaceAll(",", "\\u002c") : text}`;
}

/** @param {number} time As OpenSSL prints it: `Jan  1 00:00:00 2030 GMT`. */
function toDateText(time) {
  const date = new Date(time);
  const day = String(date.getUTCDate()).padStart(2);
  return `${MONTHS[date.getUTCMonth()]} ${day} ${date.toISOString().slice(11, 19)} ${date.getUTCFullYear()} GMT`;
}

/** @param {[string, string][]} pairs What two spellings of one name have in common. */
const toComparable = (pairs) => JSON.stringify(pairs).toLowerCase().replace(/\s+/g, " ");

class Certificate {
  /** @param {any} der @param {import("node/native").CertificateFields} fields */
  constructor(der, fields) {
    this.der = der;
    this.fields = fields;
    this.subject = toPairs(fields.subject);
    this.issuer = toPairs(fields.issuer);
    this.subjectKey = toComparable(this.subject);
    this.issuerKey = toComparable(this.issuer);
  }

  /** @param {Uint8Array} der */
  static read(der) {
    const fields = native.describeCertificate(der);
    return fields && new Certificate(Buffer.from(der), fields);
  }

  /** @param {string} text Those that cannot be read are left out. */
  static allIn(text) {
    return [...text.matchAll(PEM)].flatMap(([, body]) => Certificate.read(Buffer.from(body, "base64")) ?? []);
  }

  get isSelfIssued() {
    return this.subjectKey === this.issuerKey;
  }

  /** @param {Certificate} issuer */
  isSignedBy(issuer) {
    return this.issuerKey === issuer.subjectKey && native.isSignedBy(this.der, issuer.der);
  }

  toPem() {
    const lines = this.der.toString("base64").replace(/.{1,64}/g, "$&\n");
    return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
  }

  /** @param {import("node/native").Digest} digest */
  #fingerprint(digest) {
    return hex(/** @type {Uint8Array} */ (native.runNow("hash", [digest, this.der]))).replace(
      /..(?!$)/g,
      "$&:",
    );
  }

  #describeKey() {
    const { rsa, curve, publicKey, publicKeyInfo } = this.fields;
    if (!rsa) return curve && { ...CURVES[curve], pubkey: Buffer.from(publicKey) };
    const [modulus, exponent] = rsa.map((bytes) => BigInt(`0x${hex(bytes)}`));
    return {
      modulus: hexOfNumber(rsa[0]),
      bits: modulus.toString(2).length,
      exponent: `0x${exponent.toString(16).toUpperCase()}`,
      pubkey: Buffer.from(publicKeyInfo),
    };
  }

  /** @returns {Record<string, any>} */
  toLegacyObject() {
    const { altNames, infoAccess, isAuthority, notBefore, notAfter, purposes, serial } = this.fields;
    const places = Object.create(null);
    for (const [method, place] of infoAccess ?? []) {
      (places[`${SHORT_NAMES[method] ?? method} - ${place[0]}`] ??= []).push(textOf(place));
    }
    return {
      subject: toRecord(this.subject),
      issuer: toRecord(this.issuer),
      ...(altNames && { subjectaltname: altNames.map(toListItem).join(", ") }),
      ...(infoAccess && { infoAccess: places }),
      ca: isAuthority === true,
      ...this.#describeKey(),
      valid_from: toDateText(notBefore),
      valid_to: toDateText(notAfter),
      fingerprint: this.#fingerprint("sha1"),
      fingerprint256: this.#fingerprint("sha256"),
      fingerprint512: this.#fingerprint("sha512"),
      ...(purposes && { ext_key_usage: purposes }),
      serialNumber: hexOfNumber(serial),
      raw: Buffer.from(this.der),
    };
  }
}

/** @param {Certificate[]} path Each object leads to its issuer's, and a root's to itself. */
function toLegacyChain(path) {
  const objects = path.map((certificate) => certificate.toLegacyObject());
  objects.forEach((object, index) => {
    const issuer = objects[index + 1] ?? (path[index].isSelfIssued && object);
    if (issuer) object.issuerCertificate = issuer;
  });
  return objects[0];
}

module.exports = { Certificate, toLegacyChain };

const { notImplemented } = require("node/absent");
const { Buffer } = require("node/buffer");
const { codedError, invalidArgType } = require("node/errors");

/** @typedef {import("node/native").Digest} Digest */

/** @type {Digest[]} */
const DIGESTS = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512"];

/** @param {string} name @param {() => Error} [unknown] Makes the error for a name that Node lacks too. */
function digestNamed(name, unknown) {
  const plain = name
    .toLowerCase()
    .replace(/^rsa-/, "")
    .replace(/^sha2?-/, "sha");
  const digest = DIGESTS.find((known) => known === plain);
  if (digest) return digest;
  if (/^(sha3-|sha512-|shake|blake2|ripemd|rmd160|sm3)/.test(plain))
    throw notImplemented(`The digest ${name}`);
  throw unknown?.() ?? codedError(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${name}`);
}

/** @param {any} value @param {string} name @param {any} [encoding] @returns {Uint8Array} */
function toBytes(value, name, encoding) {
  if (typeof value === "string") return Buffer.from(value, Buffer.isEncoding(encoding) ? encoding : "utf8");
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw invalidArgType(name, ["string", "ArrayBuffer", "Buffer", "TypedArray", "DataView"], value);
}

module.exports = { DIGESTS, digestNamed, toBytes };

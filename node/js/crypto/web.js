// The global `crypto`: the one that pages have, and a `subtle` that can digest.
// https://nodejs.org/api/webcrypto.html

const { markAbsent } = require("node/absent");
const { runOnPool } = require("node/native");
const { Crypto, crypto } = require("runtime/crypto");
const { bytesOf, domException } = require("runtime/webidl");

/** @type {Record<string, import("node/native").Digest | undefined>} */
const DIGESTS = { "SHA-1": "sha1", "SHA-256": "sha256", "SHA-384": "sha384", "SHA-512": "sha512" };

class SubtleCrypto {
  /** @type {(algorithm: any, data: unknown) => Promise<ArrayBuffer>} */
  digest(algorithm, data) {
    return new Promise((resolve) => {
      const bytes = bytesOf(data);
      if (!bytes)
        throw require("node/errors").invalidArgType("data", ["ArrayBuffer", "TypedArray", "DataView"], data);
      const digest = DIGESTS[String(algorithm?.name ?? algorithm).toUpperCase()];
      if (!digest) throw domException("NotSupportedError", "Unrecognized algorithm name");
      runOnPool("crypto.subtle.digest", "hash", [digest, bytes], (hash) =>
        resolve(new Uint8Array(/** @type {Uint8Array} */ (hash)).buffer),
      );
    });
  }
}

const absent = `decrypt deriveBits deriveKey encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey`;
markAbsent(SubtleCrypto.prototype, "crypto.subtle", absent.split(" "));

const subtle = new SubtleCrypto();
Object.defineProperty(Crypto.prototype, "subtle", { get: () => subtle, configurable: true });

module.exports = { crypto, subtle };

// The core module `crypto`: the functions that keep the thread pool busy, and hashes.

const { markAbsent } = require("node/absent");
const { Buffer } = require("node/buffer");
const { DIGESTS, digestNamed, toBytes } = require("node/crypto/arguments");
const { codedError, invalidArgType } = require("node/errors");
const native = require("node/native");
const { validateFunction, validateInteger, validateString } = require("node/validators");
const { defineLazy } = require("runtime/webidl");

const webCrypto = () => /** @type {any} */ (require("node/crypto/web").crypto);

/** @param {any[]} args @returns {Parameters<import("node/native").Operations["pbkdf2"]>} */
function pbkdf2Arguments([password, salt, iterations, length, digest]) {
  validateString(digest, "digest");
  const secret = toBytes(password, "password");
  const saltBytes = toBytes(salt, "salt");
  validateInteger(iterations, "iterations", 1, 2 ** 31 - 1);
  validateInteger(length, "keylen", 0, 2 ** 31 - 1);
  return [secret, saltBytes, iterations, length, digestNamed(digest)];
}

/** @param {any[]} args Password, salt, iterations, key length, digest and callback. */
function pbkdf2(...args) {
  const [callback] = args.splice(typeof args[4] === "function" ? 4 : 5, 1);
  const work = pbkdf2Arguments(args);
  validateFunction(callback, "callback");
  native.runOnPool("crypto.pbkdf2", "pbkdf2", work, (key) => callback(null, Buffer.from(key)));
}

/** @param {any[]} args */
function pbkdf2Sync(...args) {
  return Buffer.from(native.runNow("pbkdf2", pbkdf2Arguments(args)));
}

/**
 * Looks at every byte, wherever the first difference is.
 * @param {unknown[]} buffers
 */
function timingSafeEqual(...buffers) {
  const [left, right] = ["buf1", "buf2"].map((name, index) => {
    if (typeof buffers[index] !== "string") return toBytes(buffers[index], name);
    throw invalidArgType(name, ["ArrayBuffer", "Buffer", "TypedArray", "DataView"], buffers[index]);
  });
  if (left.length === right.length)
    return left.reduce((bits, byte, index) => bits | (byte ^ right[index]), 0) === 0;
  throw codedError(
    RangeError,
    "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH",
    "Input buffers must have the same byte length",
  );
}

const crypto = {
  ...require("node/crypto/random"),
  getHashes: () => [...DIGESTS],
  getRandomValues: (/** @type {unknown} */ array) => webCrypto().getRandomValues(array),
  pbkdf2,
  pbkdf2Sync,
  randomUUID: () => webCrypto().randomUUID(),
  timingSafeEqual,
};
defineLazy(crypto, "webcrypto", webCrypto, true);
defineLazy(crypto, "subtle", () => require("node/crypto/web").subtle, true);
for (const name of /** @type {const} */ (["Hash", "Hmac", "createHash", "createHmac", "hash"])) {
  defineLazy(crypto, name, () => require("node/crypto/hash")[name], true);
}

defineLazy(crypto, "constants", () => require("node/crypto/constants"), true);
defineLazy(crypto, "X509Certificate", () => require("node/tls/x509").X509Certificate, true);

const absent = `argon2 argon2Sync Certificate checkPrime checkPrimeSync Cipheriv createCipheriv createDecipheriv
  createDiffieHellman createDiffieHellmanGroup createECDH createPrivateKey createPublicKey createSecretKey
  createSign createVerify decapsulate Decipheriv diffieHellman DiffieHellman DiffieHellmanGroup ECDH
  encapsulate generateKey pseudoRandomBytes randomUUIDv7
  generateKeyPair generateKeyPairSync generateKeySync generatePrime generatePrimeSync getCipherInfo getCiphers
  getCurves getDiffieHellman getFips hkdf hkdfSync KeyObject privateDecrypt privateEncrypt publicDecrypt
  publicEncrypt scrypt scryptSync secureHeapUsed setEngine setFips sign Sign verify Verify`;
markAbsent(crypto, "crypto", absent.split(/\s+/));

module.exports = crypto;

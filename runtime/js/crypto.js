// The random numbers of Web Crypto.
// https://w3c.github.io/webcrypto/#crypto-interface

const { createWatchedObject, randomBytes } = require("runtime/native");
const { TypeError, isView, typedArrayName } = require("runtime/intrinsics");
const { bytesOf, defineInterface, domException, failedTo, illegalConstructor } = require("runtime/webidl");
const { settings } = require("runtime/settings");

const MOST_BYTES = 65536;
const HEX = "0123456789abcdef";

/** A version 4 UUID. */
function randomUUID() {
  const bytes = randomBytes(16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  let uuid = "";
  for (let i = 0; i < 16; i++) {
    if (i === 4 || i === 6 || i === 8 || i === 10) uuid += "-";
    uuid += HEX[bytes[i] >> 4] + HEX[bytes[i] & 15];
  }
  return uuid;
}

class Crypto {
  constructor() {
    throw illegalConstructor();
  }

  get subtle() {
    const isSecure = require("runtime/secure-context").isPotentiallyTrustworthy(settings.url());
    return isSecure ? require("runtime/subtle-crypto").subtle : undefined;
  }

  /** @param {ArrayBufferView} array */
  getRandomValues(array) {
    const context = failedTo("Crypto.getRandomValues");
    const bytes = isView(array) && bytesOf(array);
    if (!bytes) throw new TypeError(`${context}: parameter 1 is not of type 'ArrayBufferView'.`);
    const kind = typedArrayName(array);
    if (kind === undefined || kind.startsWith("Float")) {
      throw domException("TypeMismatchError", `${context}: The array does not hold integers.`);
    }
    if (bytes.length > MOST_BYTES) {
      throw domException(
        "QuotaExceededError",
        `${context}: ${bytes.length} bytes exceed the limit of ${MOST_BYTES}.`,
      );
    }
    bytes.set(randomBytes(bytes.length));
    return array;
  }

  randomUUID() {
    return randomUUID();
  }
}

module.exports = {
  Crypto: defineInterface(Crypto),
  crypto: createWatchedObject(Crypto.prototype),
  randomUUID,
};

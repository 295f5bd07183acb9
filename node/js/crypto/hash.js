// `createHash` and `createHmac`. They keep their input and digest it in one go at the end.

const { Buffer } = require("node/buffer");
const { codedError, invalidArgType } = require("node/errors");
const native = require("node/native");
const { Transform } = require("node/stream/transform");
const { digestNamed, toBytes } = require("node/crypto/arguments");
const { validateString } = require("node/validators");

/** @typedef {import("node/native").Digest} Digest */

const finalized = () => codedError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");

class Digester extends Transform {
  /** @type {Uint8Array[]} */
  #input;
  #compute;
  #isFinal = false;

  /** @param {(data: Uint8Array) => any} compute @param {Uint8Array[]} input @param {unknown} options */
  constructor(compute, input, options) {
    super(options);
    this.#compute = compute;
    this.#input = input;
  }

  /** @param {Digester} source @param {unknown} options */
  static copyOf(source, options) {
    if (source.#isFinal) throw finalized();
    return new Hash(source.#compute, source.#input.slice(), options);
  }

  /** @param {any} data @param {string} [encoding] */
  update(data, encoding) {
    if (this.#isFinal) throw finalized();
    if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
      throw invalidArgType("data", ["string", "Buffer", "TypedArray", "DataView"], data);
    }
    this.#input.push(new Uint8Array(toBytes(data, "data", encoding)));
    return this;
  }

  /** @param {any} [encoding] */
  digest(encoding) {
    const wasFinal = this.#isFinal;
    if (wasFinal && this instanceof Hash) throw finalized();
    this.#isFinal = true;
    const bytes = wasFinal ? Buffer.alloc(0) : this.#result();
    return Buffer.isEncoding(encoding) ? bytes.toString(encoding) : bytes;
  }

  #result() {
    return Buffer.from(this.#compute(Buffer.concat(this.#input)));
  }

  /** @param {any} chunk @param {string} encoding @param {() => void} callback */
  _transform(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  }

  /** @param {(error: null, output: unknown) => void} callback */
  _flush(callback) {
    callback(null, this.#result());
  }
}

class Hash extends Digester {
  /** @param {unknown} [options] @returns {Hash} */
  copy(options) {
    return Digester.copyOf(this, options);
  }
}

class Hmac extends Digester {}

/** @param {string} algorithm @param {unknown} [options] */
function createHash(algorithm, options) {
  validateString(algorithm, "algorithm");
  const digest = digestNamed(algorithm, () => new Error("Digest method not supported"));
  return new Hash((data) => native.runNow("hash", [digest, data]), [], options);
}

/** @param {string} algorithm @param {unknown} key @param {any} [options] */
function createHmac(algorithm, key, options) {
  validateString(algorithm, "hmac");
  const secret = new Uint8Array(toBytes(key, "key", options?.encoding));
  const digest = digestNamed(algorithm);
  return new Hmac((data) => native.runNow("hmac", [digest, secret, data]), [], options);
}

/** @param {string} algorithm @param {unknown} data @param {any} encoding */
function hash(algorithm, data, encoding = "hex") {
  return createHash(algorithm)
    .update(data)
    .digest(encoding.outputEncoding ?? encoding);
}

module.exports = { Hash, Hmac, createHash, createHmac, hash };

// Private keys in PEM, with or without a passphrase.

const { notImplemented } = require("node/absent");
const { Buffer } = require("node/buffer");
const native = require("node/native");
const { opensslError } = require("node/tls/errors");

const PEM =
  /-----BEGIN ([A-Z ]*PRIVATE KEY)-----\s*(?:Proc-Type:.*\s+DEK-Info: *(\S+),(\w+))?([^-]*)-----END/;

/**
 * The older form of encryption, whose key is OpenSSL's `EVP_BytesToKey` of the passphrase.
 * @type {(bytes: Uint8Array, passphrase: Uint8Array, cipher: string, iv: Uint8Array) => Uint8Array | undefined}
 */
function decryptOlderForm(bytes, passphrase, cipher, iv) {
  const bits = /^AES-(128|192|256)-CBC$/.exec(cipher)?.[1];
  if (!bits) throw notImplemented(`A private key that is encrypted with ${cipher}`);
  /** @param {any} previous @returns {any} */
  const block = (previous) =>
    native.runNow("hash", ["md5", Buffer.concat([previous, passphrase, iv.subarray(0, 8)])]);
  const first = block(Buffer.alloc(0));
  return native.decryptAesCbc(Buffer.concat([first, block(first)], Number(bits) / 8), iv, bytes);
}

/**
 * Gives it without encryption, and its public half.
 * @param {string} text
 * @param {string} passphrase
 */
function readKey(text, passphrase) {
  const [, label, cipher, iv, body] = PEM.exec(text) ?? [];
  if (!label) throw opensslError("ERR_OSSL_UNSUPPORTED", "1E08010C:DECODER routines::unsupported");
  const [stored, secret] = [Buffer.from(body, "base64"), Buffer.from(passphrase)];
  /** @type {Uint8Array | undefined} */
  let der = stored;
  if (label === "ENCRYPTED PRIVATE KEY") der = native.decryptPkcs8(stored, secret);
  else if (cipher) der = decryptOlderForm(stored, secret, cipher, Buffer.from(iv, "hex"));
  if (!der) throw opensslError("ERR_OSSL_BAD_DECRYPT", "1C800064:Provider routines::bad decrypt");

  const plainLabel = label.replace("ENCRYPTED ", "");
  const pem = Buffer.from(
    `-----BEGIN ${plainLabel}-----\n${Buffer.from(der).toString("base64")}\n-----END ${plainLabel}-----\n`,
  );
  const publicKeyInfo = native.publicKeyOf(pem);
  if (!publicKeyInfo)
    throw notImplemented("A private key other than RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519");
  return { pem, publicKeyInfo: Buffer.from(publicKeyInfo) };
}

exports.readKey = readKey;

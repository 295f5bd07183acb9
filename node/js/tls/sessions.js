// A session as a script holds it. It is only a reference to one that rustls keeps, so it means nothing to
// another process.

const { Buffer } = require("node/buffer");
const { randomBytes } = require("runtime/native");

const MARK = Buffer.from(randomBytes(16));

/** @param {number} number 0 refers to none. */
const toSession = (number) => Buffer.concat([MARK, new Uint8Array(Uint32Array.of(number).buffer)]);

/** @param {any} session @returns {number | undefined} */
function numberOf(session) {
  const isOurs =
    session instanceof Uint8Array &&
    session.length === MARK.length + 4 &&
    MARK.equals(session.subarray(0, MARK.length));
  return isOurs ? new Uint32Array(Uint8Array.from(session).buffer, MARK.length)[0] : undefined;
}

module.exports = { numberOf, toSession };

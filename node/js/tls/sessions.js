// A session as a script holds it. It is only a reference to one that rustls keeps, so it means nothing to
// another process.

const { Buffer } = require("node/buffer");
const { randomBytes } = require("runtime/native");

const MARK = Buffer.from(randomBytes(16));

/** @param {number} number 0 refers to none. */
function toSession(number) {
  const session = Buffer.concat([MARK], MARK.length + 4);
  session.writeUInt32BE(number, MARK.length);
  return session;
}

/** @param {any} session @returns {number | undefined} */
function numberOf(session) {
  const isOurs =
    session instanceof Uint8Array &&
    session.length === MARK.length + 4 &&
    MARK.equals(session.subarray(0, MARK.length));
  return isOurs ? Buffer.from(session).readUInt32BE(MARK.length) : undefined;
}

module.exports = { numberOf, toSession };

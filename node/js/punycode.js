// Deprecated, but older URL parsers require it. https://nodejs.org/api/punycode.html

const { decodePunycode, encodePunycode } = require("node/native");

const PREFIX = "xn--";

/** @param {string | undefined} result */
function checked(result) {
  if (result === undefined) throw new RangeError("Invalid input");
  return result;
}

/** @param {string} text */
const decode = (text) => checked(decodePunycode(text));
/** @param {string} text */
const encode = (text) => checked(encodePunycode(text));

/** @type {(address: string, convert: (label: string) => string) => string} What precedes an `@` stays. */
function mapLabels(address, convert) {
  const start = address.indexOf("@") + 1;
  return (
    address.slice(0, start) +
    address
      .slice(start)
      .split(/[.。．｡]/)
      .map(convert)
      .join(".")
  );
}

module.exports = {
  version: "2.1.0",
  ucs2: {
    /** @param {string} text */
    decode: (text) => Array.from(text, (character) => character.codePointAt(0)),
    /** @param {number[]} points */
    encode: (points) => String.fromCodePoint(...points),
  },
  decode,
  encode,
  /** @param {string} address */
  toASCII: (address) =>
    mapLabels(address, (label) => (/\P{ASCII}/u.test(label) ? PREFIX + encode(label) : label)),
  /** @param {string} address */
  toUnicode: (address) =>
    mapLabels(address, (label) =>
      label.startsWith(PREFIX) ? decode(label.slice(PREFIX.length).toLowerCase()) : label,
    ),
};

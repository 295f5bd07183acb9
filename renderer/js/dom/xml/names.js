// https://www.w3.org/TR/xml/#NT-Name

const { RegExp, exec } = require("runtime/intrinsics");

const START =
  ":A-Z_a-z\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u02ff\\u0370-\\u037d\\u037f-\\u1fff\\u200c-\\u200d\\u2070-\\u218f" +
  "\\u2c00-\\u2fef\\u3001-\\ud7ff\\uf900-\\ufdcf\\ufdf0-\\ufffd\\u{10000}-\\u{effff}";
const NAME = new RegExp(`^[${START}][-.0-9\\xb7\\u0300-\\u036f\\u203f\\u2040${START}]*$`, "u");

/** @param {string} text */
const isXmlName = (text) => exec(NAME, text) !== null;

module.exports = { isXmlName };

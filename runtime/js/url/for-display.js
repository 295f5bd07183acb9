// A URL as it stands in a message on the console.

const { replaceAll, slice } = require("runtime/intrinsics");

/** A data: URL can be as long as a file. */
const MAX_LENGTH = 200;
const PASSWORD = /^([^:]+:\/\/[^:/?#@]*):[^/?#@]*@/g;

/** @param {string} href */
function urlForDisplay(href) {
  const text = replaceAll(href, PASSWORD, "$1@");
  return text.length > MAX_LENGTH ? `${slice(text, 0, MAX_LENGTH)}...` : text;
}

module.exports = { urlForDisplay };

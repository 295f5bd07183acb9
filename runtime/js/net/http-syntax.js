// What may stand in a method or a header, and what only the browser may set.
// https://fetch.spec.whatwg.org/#http

const { exec, slice, toUpperCase } = require("runtime/intrinsics");

const TOKEN = /^[!#$%&'*+\-.^_`|~0-9A-Za-z]+$/;
const STANDARD_METHOD = /^(?:delete|get|head|options|post|put)$/i;
const FORBIDDEN_METHOD = /(?:^|,)[ \t]*(?:connect|trace|track)[ \t]*(?:,|$)/i;
const METHOD_OVERRIDE = /^x-(?:http-method|http-method-override|method-override)$/;
const FORBIDDEN_NAME =
  /^(?:proxy-|sec-|(?:accept-(?:charset|encoding)|access-control-request-(?:headers|method)|connection|content-length|cookie2?|date|dnt|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|via)$)/;

/** @type {(text: string) => boolean} */
const isToken = (text) => exec(TOKEN, text) !== null;

/** @type {(character: string) => boolean} */
const isWhitespace = (character) =>
  character === " " || character === "\t" || character === "\r" || character === "\n";

/** @type {(text: string) => string} */
function trimEnd(text) {
  let end = text.length;
  while (isWhitespace(text[end - 1])) end--;
  return slice(text, 0, end);
}

/** @type {(text: string) => string} */
function trim(text) {
  let start = 0;
  while (isWhitespace(text[start])) start++;
  return trimEnd(slice(text, start));
}

/** @type {(trimmed: string) => boolean} */
// oxlint-disable-next-line no-control-regex
const isHeaderValue = (trimmed) => exec(/[\0\r\n]/, trimmed) === null;

/** @type {(method: string) => boolean} */
const isForbiddenMethod = (method) => exec(FORBIDDEN_METHOD, method) !== null;

/** @type {(method: string) => string} */
const normalizeMethod = (method) => (exec(STANDARD_METHOD, method) ? toUpperCase(method) : method);

/**
 * The browser process drops these as well. Checking here is what makes `Headers` show the truth.
 * @type {(lowerCaseName: string, value: string) => boolean}
 */
const isForbiddenRequestHeader = (name, value) =>
  exec(FORBIDDEN_NAME, name) !== null || (exec(METHOD_OVERRIDE, name) !== null && isForbiddenMethod(value));

module.exports = {
  isForbiddenMethod,
  isForbiddenRequestHeader,
  isHeaderValue,
  isToken,
  normalizeMethod,
  trim,
  trimEnd,
};

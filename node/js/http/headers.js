// The rules for header fields: which are valid, and what becomes of repeated ones.

const { codedError, invalidArgValue } = require("node/errors");

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const NOT_FIELD_TEXT = /[^\t\x20-\x7e\x80-\xff]/;

/** Of these only the first counts. Other repeated fields are joined into a list. */
const SINGLE_VALUED = new Set(
  `age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since
  last-modified location max-forwards proxy-authorization referer retry-after server user-agent`.split(/\s+/),
);

/** @param {unknown} name */
const isValidHeaderName = (name) => typeof name === "string" && TOKEN.test(name);

/** @param {unknown} name */
function validateHeaderName(name, label = "Header name") {
  if (isValidHeaderName(name)) return;
  throw codedError(TypeError, "ERR_INVALID_HTTP_TOKEN", `${label} must be a valid HTTP token ["${name}"]`);
}

/**
 * A line break in here would let the text start a field of its own.
 * @param {unknown} text
 * @param {string} where
 */
function validateText(text, where) {
  if (NOT_FIELD_TEXT.test(`${text}`))
    throw codedError(TypeError, "ERR_INVALID_CHAR", `Invalid character in ${where}`);
}

/** @param {string} name @param {unknown} value */
function validateHeaderValue(name, value) {
  if (value === undefined) {
    throw codedError(
      TypeError,
      "ERR_HTTP_INVALID_HEADER_VALUE",
      `Invalid value "undefined" for header "${name}"`,
    );
  }
  validateText(value, `header content ["${name}"]`);
}

/**
 * Whether a comma-separated value has the token.
 * @param {unknown} value
 * @param {string} token
 */
function lists(value, token) {
  if (value === undefined) return false;
  return `${value}`.split(",").some((item) => item.trim().toLowerCase() === token);
}

/** @param {string[]} raw Names and values in turn. @param {boolean} [joinsAll] */
function mergeFields(raw, joinsAll) {
  /** @type {Record<string, any>} */
  const fields = {};
  for (let index = 0; index < raw.length; index += 2) {
    const name = raw[index].toLowerCase();
    const value = raw[index + 1];
    if (name === "set-cookie") (fields[name] ??= []).push(value);
    else if (typeof fields[name] !== "string") fields[name] = value;
    else if (joinsAll || !SINGLE_VALUED.has(name))
      fields[name] += `${name === "cookie" ? ";" : ","} ${value}`;
  }
  return fields;
}

/**
 * Every value of each name.
 * @param {string[]} raw
 */
function groupFields(raw) {
  /** @type {Record<string, string[]>} */
  const fields = Object.create(null);
  for (let index = 0; index < raw.length; index += 2)
    (fields[raw[index].toLowerCase()] ??= []).push(raw[index + 1]);
  return fields;
}

/**
 * Takes an object, a list of pairs, or names and values in turn.
 * @param {any} fields
 * @returns {[string, any][]}
 */
function toPairs(fields) {
  if (!Array.isArray(fields)) return Object.entries(fields ?? {});
  if (Array.isArray(fields[0])) return fields;
  if (fields.length % 2 !== 0) throw invalidArgValue("headers", fields);
  return Array.from({ length: fields.length / 2 }, (_, index) => [fields[2 * index], fields[2 * index + 1]]);
}

/** @param {string} name @param {unknown} value @returns {string} One line for each value. */
function formatField(name, value) {
  if (!Array.isArray(value)) return `${name}: ${value}\r\n`;
  if (value.length > 1 && name.toLowerCase() === "cookie") return formatField(name, value.join("; "));
  return value.map((each) => formatField(name, each)).join("");
}

module.exports = {
  formatField,
  groupFields,
  isValidHeaderName,
  lists,
  mergeFields,
  toPairs,
  validateHeaderName,
  validateHeaderValue,
  validateText,
};

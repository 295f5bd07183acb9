// https://mimesniff.spec.whatwg.org/#understanding-mime-types

const { create, exec, replaceAll, slice, toLowerCase } = require("runtime/intrinsics");
const { isToken, trim, trimEnd } = require("runtime/net/http-syntax");

/** @typedef {{ essence: string, parameters: Record<string, string> }} MimeType */

const ESSENCE = /^([^/]*)\/([^;]*)/;
/** A name, and then a quoted value (what follows its closing quote is ignored) or a plain one. */
const PARAMETER = /^;[ \t\r\n]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[^]?)*)[^;]*|([^;]*)))?/;
const PARAMETER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;
/** One of a header's comma-separated values. Commas inside quotes do not separate. */
const LIST_ITEM = /^(?:[^",]|"(?:[^"\\]|\\[^]?)*"?)*/;

/** @param {string} text */
function removeBackslashes(text) {
  let result = "";
  for (let i = 0; i < text.length; i++)
    result += text[i] === "\\" && i + 1 < text.length ? text[++i] : text[i];
  return result;
}

/** @type {(text: string) => MimeType | undefined} */
function parseMimeType(text) {
  const input = trim(text);
  const head = exec(ESSENCE, input);
  if (!head || !isToken(head[1]) || !isToken(trimEnd(head[2]))) return undefined;
  const parameters = create(null);
  let rest = slice(input, head[0].length);
  for (let match; (match = exec(PARAMETER, rest)); rest = slice(rest, match[0].length)) {
    const { 1: name, 2: quoted, 3: plain = "" } = match;
    const value = quoted === undefined ? trimEnd(plain) : removeBackslashes(quoted);
    const isGiven = quoted !== undefined || value !== "";
    if (isGiven && isToken(name) && exec(PARAMETER_VALUE, value)) parameters[toLowerCase(name)] ??= value;
  }
  return { essence: toLowerCase(trimEnd(head[0])), parameters };
}

/** @param {MimeType} mimeType */
function serializeMimeType({ essence, parameters }) {
  let text = essence;
  for (const name in parameters) {
    const value = parameters[name];
    text += `;${name}=${isToken(value) ? value : `"${replaceAll(replaceAll(value, "\\", "\\\\"), '"', '\\"')}"`}`;
  }
  return text;
}

/**
 * The type that a Content-Type header gives, even one that was sent several times.
 * https://fetch.spec.whatwg.org/#concept-header-extract-mime-type
 * @type {(header: string | null) => MimeType | undefined}
 */
function extractMimeType(header) {
  /** @type {MimeType | undefined} */
  let result;
  let charset;
  for (let rest = header ?? ""; rest !== "";) {
    const item = exec(LIST_ITEM, rest)?.[0] ?? "";
    rest = slice(rest, item.length + 1);
    const type = parseMimeType(item);
    if (!type || type.essence === "*/*") continue;
    if (type.essence !== result?.essence) charset = type.parameters.charset;
    else if (charset !== undefined) type.parameters.charset ??= charset;
    result = type;
  }
  return result;
}

module.exports = { extractMimeType, parseMimeType, serializeMimeType };

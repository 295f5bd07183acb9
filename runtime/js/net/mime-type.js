// https://mimesniff.spec.whatwg.org/#understanding-mime-types

const native = require("runtime/native");
const { create, exec, keys, replaceAll, slice } = require("runtime/intrinsics");

/** @typedef {{ essence: string, parameters: Record<string, string>, text: string }} MimeType */

/** One of a header's comma-separated values. Commas inside quotes do not separate. */
const LIST_ITEM = /^(?:[^",]|"(?:[^"\\]|\\[^]?)*"?)*/;

/** @type {(text: string) => MimeType | undefined} */
function parseMimeType(text) {
  const parsed = native.parseMimeType(text);
  if (!parsed) return undefined;
  const parameters = create(null);
  for (let i = 0; i < parsed.parameters.length; i++)
    parameters[parsed.parameters[i][0]] = parsed.parameters[i][1];
  return { essence: parsed.essence, parameters, text: parsed.text };
}

/** @type {(type: MimeType, charset: string) => MimeType} */
function withCharset({ essence, parameters }, charset) {
  /** @type {Record<string, string>} */
  const changed = { ...parameters, charset };
  let text = essence;
  for (const name of keys(changed)) text += `;${name}="${replaceAll(changed[name], /["\\]/g, "\\$&")}"`;
  return /** @type {MimeType} */ (parseMimeType(text));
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
    result = charset === undefined ? type : withCharset(type, type.parameters.charset ?? charset);
  }
  return result;
}

/** @param {import("runtime/net/header-list").HeaderList} headers */
const mimeTypeOf = (headers) =>
  extractMimeType(require("runtime/net/header-list").getHeader(headers, "content-type"));

module.exports = { extractMimeType, mimeTypeOf, parseMimeType, withCharset };

// multipart/form-data, in both directions. https://html.spec.whatwg.org/#multipart-form-data

const { decodeUtf8, encode, randomBytes } = require("runtime/native");
const { TypeError, exec, indexOf, replaceAll, slice } = require("runtime/intrinsics");
const { blobBytes, blobType, createFile, fileDetails } = require("runtime/files/blob");
const { concatenate, isomorphicDecode, viewOf } = require("runtime/files/bytes");

/** @typedef {import("runtime/files/bytes").Bytes} Bytes */
/** @typedef {import("runtime/files/form-data").Entry} Entry */

const BOUNDARY_ALPHABET = "abcdefghijklmnopqrstuvwxyz012345";

function createBoundary() {
  const random = randomBytes(16);
  let boundary = "----tabscopeFormBoundary";
  for (let i = 0; i < random.length; i++) boundary += BOUNDARY_ALPHABET[random[i] % BOUNDARY_ALPHABET.length];
  return boundary;
}

/** @type {(text: string) => string} */
const normalizeNewlines = (text) =>
  replaceAll(replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n", "\r\n");

/** @type {(name: string) => string} */
const escapeName = (name) => replaceAll(replaceAll(replaceAll(name, "\n", "%0A"), "\r", "%0D"), '"', "%22");

/** @type {(name: string) => string} */
const unescapeName = (name) => replaceAll(replaceAll(replaceAll(name, "%0A", "\n"), "%0D", "\r"), "%22", '"');

/** @type {(entries: Entry[], encoding?: string) => { bytes: Bytes, type: string }} */
function encodeMultipart(entries, encoding = "UTF-8") {
  const boundary = createBoundary();
  const pieces = [];
  let text = "";
  for (let i = 0; i < entries.length; i++) {
    const { 0: name, 1: value } = entries[i];
    text += `--${boundary}\r\nContent-Disposition: form-data; name="${escapeName(normalizeNewlines(name))}"`;
    if (typeof value === "string") {
      text += `\r\n\r\n${normalizeNewlines(value)}\r\n`;
    } else {
      text += `; filename="${escapeName(fileDetails(value).name)}"\r\n`;
      text += `Content-Type: ${blobType(value) || "application/octet-stream"}\r\n\r\n`;
      pieces[pieces.length] = encode(text, encoding);
      pieces[pieces.length] = blobBytes(value);
      text = "\r\n";
    }
  }
  pieces[pieces.length] = encode(`${text}--${boundary}--\r\n`, encoding);
  return { bytes: concatenate(pieces), type: `multipart/form-data; boundary=${boundary}` };
}

/** @type {(why: string) => TypeError} */
const malformed = (why) => new TypeError(`The body is not valid multipart/form-data: ${why}.`);

const DISPOSITION = /^content-disposition:[ \t]*form-data[ \t]*(;[^\r\n]*)/im;
const CONTENT_TYPE = /^content-type:[ \t]*([^\r\n]*?)[ \t]*$/im;
const PARAMETER = /^;[ \t]*(?:(name)|(filename)|[^=; \t]+)=(?:"([^"]*)"|([^; \t]*))[ \t]*/i;

/** @type {(headers: string, content: Bytes) => Entry} */
function parsePart(headers, content) {
  let name, fileName;
  let parameters = exec(DISPOSITION, headers)?.[1] ?? "";
  for (let match; (match = exec(PARAMETER, parameters)); parameters = slice(parameters, match[0].length)) {
    if (match[1]) name = unescapeName(match[3] ?? match[4]);
    if (match[2]) fileName = unescapeName(match[3] ?? match[4]);
  }
  if (name === undefined) throw malformed("a part has no name");
  if (fileName === undefined) return [name, decodeUtf8(content)];
  return [name, createFile(content, fileName, exec(CONTENT_TYPE, headers)?.[1] ?? "text/plain")];
}

/**
 * Files among the entries keep views of `bytes`.
 * @type {(bytes: Bytes, boundary: string) => Entry[]}
 */
function parseMultipart(bytes, boundary) {
  // One character a byte, so that the engine's string search finds byte positions.
  const text = isomorphicDecode(bytes);
  const delimiter = `\r\n--${boundary}`;
  const entries = [];
  // Only the first delimiter may lack its line break.
  let position = indexOf(`\r\n${text}`, delimiter);
  if (position < 0) throw malformed("its boundary does not occur");
  position += delimiter.length - 2;
  while (slice(text, position, position + 2) !== "--") {
    const headersEnd = indexOf(text, "\r\n\r\n", position);
    const end = headersEnd < 0 ? -1 : indexOf(text, delimiter, headersEnd + 4);
    if (end < 0) throw malformed("it ends in the middle of a part");
    const headers = decodeUtf8(viewOf(bytes, position, headersEnd));
    entries[entries.length] = parsePart(headers, viewOf(bytes, headersEnd + 4, end));
    position = end + delimiter.length;
  }
  return entries;
}

module.exports = { encodeMultipart, parseMultipart };

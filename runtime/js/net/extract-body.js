// Turns what a page gives as a body into bytes and a type.
// https://fetch.spec.whatwg.org/#concept-bodyinit-extract

const { encodeUtf8, scope } = require("runtime/native");
const { TypeError } = require("runtime/intrinsics");
const { INTERFACE, bytesOf, failedTo, isObject } = require("runtime/webidl");
const { concatenate } = require("runtime/files/bytes");
const { Body, bodyOfBytes } = require("runtime/net/body");

/**
 * Anything but a stream. Checking the interface's name first avoids loading modules that are not needed.
 * @type {(value: any) => { bytes: import("runtime/files/bytes").Bytes, type: string }}
 */
function extractBytes(value) {
  const name = isObject(value) ? value[INTERFACE] : undefined;
  if (name === "Blob" || name === "File") return require("runtime/files/blob").toBlobContents(value, name);
  const entries = name === "FormData" && require("runtime/files/form-data").entriesOf(value);
  if (entries) return require("runtime/files/multipart").encodeMultipart(entries);
  if (name === "URLSearchParams") {
    const text = require("runtime/url/search-params").serializeSearchParams(value);
    return { bytes: encodeUtf8(text), type: "application/x-www-form-urlencoded;charset=UTF-8" };
  }
  const view = bytesOf(value);
  if (view) return { bytes: concatenate([view]), type: "" };
  return { bytes: encodeUtf8(`${value}`), type: "text/plain;charset=UTF-8" };
}

/**
 * Node also takes an async iterable, such as one of its own streams.
 * @param {any} value
 */
function isStreamed(value) {
  if (!isObject(value)) return false;
  return value[INTERFACE] === "ReadableStream" || (scope === "node" && Symbol.asyncIterator in value);
}

/** @type {(value: any, where: string) => { body: Body, type: string }} */
function extractBody(value, where) {
  if (!isStreamed(value)) {
    const { bytes, type } = extractBytes(value);
    return { body: bodyOfBytes(bytes), type };
  }
  const stream = require("runtime/streams/readable-stream").findReadable(value);
  if (!stream) {
    const chunks = require("runtime/streams/from-iterable").readableFromIterable(encodeEach(value));
    return { body: new Body(null, chunks), type: "" };
  }
  if (stream.disturbed || stream.reader) {
    throw new TypeError(`${failedTo(where)}: The body's stream is locked, or has already been read.`);
  }
  return { body: new Body(null, stream, value), type: "" };
}

/** @param {AsyncIterable<unknown>} chunks */
async function* encodeEach(chunks) {
  for await (const chunk of chunks) yield bytesOf(chunk) ?? encodeUtf8(`${chunk}`);
}

module.exports = { extractBody, extractBytes, isStreamed };

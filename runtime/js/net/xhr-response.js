// What an XMLHttpRequest has received, in each of its response types.
// https://xhr.spec.whatwg.org/#response-body

const { createDecoder, encodingName } = require("runtime/native");
const { parseJson } = require("runtime/intrinsics");
const { concatenate, utf8Decode } = require("runtime/files/bytes");
const { getHeader } = require("runtime/net/header-list");
const { extractMimeType } = require("runtime/net/mime-type");

/** @typedef {import("runtime/files/bytes").Bytes} Bytes */
/** @typedef {import("runtime/net/mime-type").MimeType} MimeType */

/** @param {Bytes} bytes */
function encodingOfBom({ 0: first, 1: second, 2: third }) {
  if (first === 0xfe && second === 0xff) return "UTF-16BE";
  if (first === 0xff && second === 0xfe) return "UTF-16LE";
  return first === 0xef && second === 0xbb && third === 0xbf ? "UTF-8" : undefined;
}

class XhrResponse {
  /** @type {Bytes[]} */
  #chunks = [];
  #text = "";
  #chunksInText = 0;
  /** @type {ReturnType<typeof createDecoder> | undefined} */
  #decoder;
  #isTextWhole = false;
  /** @type {unknown} */
  #object;
  #override;
  received = 0;
  isComplete = false;

  /**
   * @param {import("runtime/native").ResponseHead} head
   * @param {() => MimeType | undefined} override It may be set until the body starts to arrive.
   */
  constructor(head, override) {
    this.head = head;
    this.#override = override;
    /** Content-Length counts compressed bytes, and so says nothing of how many will be received. */
    this.total = this.header("content-encoding") === null ? +(this.header("content-length") ?? 0) || 0 : 0;
  }

  /** @param {string} lowerCaseName */
  header(lowerCaseName) {
    return getHeader(this.head.headers, lowerCaseName);
  }

  /** @param {Bytes} bytes */
  append(bytes) {
    this.#chunks[this.#chunks.length] = bytes;
    this.received += bytes.length;
  }

  /** As much as has arrived. Each chunk is decoded once, however often a page asks. */
  text() {
    if (this.#isTextWhole || (this.received < 3 && !this.isComplete && this.#mayStartWithBom()))
      return this.#text;
    const chunks = this.#chunks;
    this.#decoder ??= createDecoder(
      encodingOfBom(concatenate(chunks)) ?? this.#encoding() ?? "UTF-8",
      false,
      false,
    );
    while (this.#chunksInText < chunks.length)
      this.#text += this.#decoder(chunks[this.#chunksInText++], false);
    if (this.isComplete) this.#text += this.#decoder(concatenate([]), true);
    this.#isTextWhole = this.isComplete;
    return this.#text;
  }

  /**
   * The complete response as one object, which is the same each time.
   * @param {string} responseType "" asks for `responseXML`.
   */
  object(responseType) {
    if (this.#object === undefined) this.#object = this.#convert(concatenate(this.#chunks), responseType);
    return this.#object;
  }

  /** @type {(bytes: Bytes, responseType: string) => unknown} */
  #convert(bytes, responseType) {
    if (responseType === "arraybuffer") return bytes.buffer;
    if (responseType === "blob") {
      return require("runtime/files/blob").createBlob(bytes, this.#finalMimeType().text);
    }
    if (responseType !== "json") {
      const { essence } = this.#finalMimeType();
      if (essence === "text/html" && responseType === "") return null;
      return require("runtime/net/xhr-document").parseDocument(
        bytes,
        essence,
        this.#encoding(),
        this.head.url,
      );
    }
    try {
      return parseJson(utf8Decode(bytes));
    } catch {
      return null;
    }
  }

  #mayStartWithBom() {
    return !(this.#chunks[0]?.[0] < 0xef);
  }

  #finalMimeType() {
    return (
      this.#override() ??
      extractMimeType(this.header("content-type")) ?? {
        essence: "text/xml",
        parameters: {},
        text: "text/xml",
      }
    );
  }

  #encoding() {
    const label =
      this.#override()?.parameters.charset ??
      extractMimeType(this.header("content-type"))?.parameters.charset;
    return label === undefined ? undefined : encodingName(label);
  }
}

module.exports = { XhrResponse };

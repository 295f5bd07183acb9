// https://encoding.spec.whatwg.org/#api

const { createDecoder, encodeUtf8, encodingName, scope } = require("runtime/native");
const { Object, RangeError, TypeError, Uint8Array, slice, typedArrayName } = require("runtime/intrinsics");
const { bytesOf, defineInterface, failedTo, requireArguments, toDictionary } = require("runtime/webidl");

/** @type {(error: Error, code: string) => Error} */
const withNodeCode = (error, code) => (scope === "node" ? Object.assign(error, { code }) : error);

class TextEncoder {
  get encoding() {
    return "utf-8";
  }

  encode(input = "") {
    return encodeUtf8(`${input}`);
  }

  /**
   * @param {string} source
   * @param {Uint8Array} destination
   */
  encodeInto(source, destination) {
    requireArguments(arguments.length, 2, "TextEncoder.encodeInto");
    const text = `${source}`;
    if (typedArrayName(destination) !== "Uint8Array") {
      throw new TypeError(`${failedTo("TextEncoder.encodeInto")}: parameter 2 is not of type 'Uint8Array'.`);
    }
    // No more code units fit than bytes. One extra keeps a surrogate pair at the edge whole.
    const bytes = encodeUtf8(slice(text, 0, destination.length + 1));
    let read = 0;
    let written = 0;
    while (written < bytes.length) {
      const lead = bytes[written];
      const size = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      if (written + size > destination.length) break;
      written += size;
      read += size === 4 ? 2 : 1;
    }
    if (written > 0) destination.set(bytes.subarray(0, written));
    return { read, written };
  }
}

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  #decode;

  /** @param {unknown} options */
  constructor(label = "utf-8", options = undefined) {
    const text = `${label}`;
    const { fatal, ignoreBOM } = toDictionary(options, "TextDecoder");
    const name = encodingName(text);
    if (name === undefined || name === "replacement") {
      const error = new RangeError(
        `${failedTo("TextDecoder")}: The encoding label provided ('${text}') is invalid.`,
      );
      throw withNodeCode(error, "ERR_ENCODING_NOT_SUPPORTED");
    }
    this.#encoding = name.toLowerCase();
    this.#fatal = !!fatal;
    this.#ignoreBOM = !!ignoreBOM;
    this.#decode = createDecoder(name, this.#fatal, this.#ignoreBOM);
  }

  get encoding() {
    return this.#encoding;
  }
  get fatal() {
    return this.#fatal;
  }
  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  /**
   * @param {unknown} input
   * @param {unknown} options
   */
  decode(input = undefined, options = undefined) {
    const { stream } = toDictionary(options, "TextDecoder.decode");
    const bytes = input === undefined ? new Uint8Array(0) : bytesOf(input);
    if (!bytes) {
      throw new TypeError(
        `${failedTo("TextDecoder.decode")}: parameter 1 is not an ArrayBuffer or a view of one.`,
      );
    }
    const text = this.#decode(bytes, !stream);
    if (text !== undefined) return text;
    const error = new TypeError(`${failedTo("TextDecoder.decode")}: The encoded data was not valid.`);
    throw withNodeCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA");
  }
}

module.exports = { TextDecoder: defineInterface(TextDecoder), TextEncoder: defineInterface(TextEncoder) };

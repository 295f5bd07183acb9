// https://encoding.spec.whatwg.org/#interface-textdecoderstream
// https://encoding.spec.whatwg.org/#interface-textencoderstream

const { createDecoder, encodeUtf8, encodingName } = require("runtime/native");
const { RangeError, TypeError, Uint8Array, slice, toLowerCase } = require("runtime/intrinsics");
const { bytesOf, defineInterface, failedTo, toDictionary } = require("runtime/webidl");
const { promiseCall, resolveAtOnce } = require("runtime/streams/promises");
const { Transform } = require("runtime/streams/transform");

/**
 * @param {(chunk: unknown) => string | Uint8Array} convert
 * @param {() => string | Uint8Array} convertRest
 */
function createConverter(convert, convertRest) {
  /** @param {string | Uint8Array} output */
  const emit = (output) => {
    if (output.length > 0) sides.enqueue(output);
  };
  const sides = new Transform({
    transform: (chunk) => promiseCall(() => emit(convert(chunk)), undefined),
    flush: () => promiseCall(() => emit(convertRest()), undefined),
    cancel: resolveAtOnce,
  });
  sides.started.resolve();
  return sides;
}

class TextDecoderStream {
  #encoding;
  #fatal;
  #ignoreBom;
  #sides;

  constructor(label = "utf-8", options = undefined) {
    const text = `${label}`;
    const { fatal, ignoreBOM } = toDictionary(options, "TextDecoderStream");
    const name = encodingName(text);
    if (name === undefined || name === "replacement") {
      throw new RangeError(`${failedTo("TextDecoderStream")}: The encoding label ('${text}') is invalid.`);
    }
    this.#encoding = toLowerCase(name);
    this.#fatal = !!fatal;
    this.#ignoreBom = !!ignoreBOM;
    const decoder = createDecoder(name, this.#fatal, this.#ignoreBom);
    /** @type {(bytes: Uint8Array | undefined, last: boolean) => string} */
    const decode = (bytes, last) => {
      if (!bytes) throw new TypeError("The chunk is not an ArrayBuffer or a view of one.");
      const output = decoder(bytes, last);
      if (output === undefined) throw new TypeError(`The data is not valid ${this.#encoding}.`);
      return output;
    };
    this.#sides = createConverter(
      (chunk) => decode(bytesOf(chunk), false),
      () => decode(new Uint8Array(0), true),
    );
  }

  get encoding() {
    return this.#encoding;
  }
  get fatal() {
    return this.#fatal;
  }
  get ignoreBOM() {
    return this.#ignoreBom;
  }
  get readable() {
    return this.#sides.readable;
  }
  get writable() {
    return this.#sides.writable;
  }
}
defineInterface(TextDecoderStream);

class TextEncoderStream {
  #encoding = "utf-8";
  /** The first half of a surrogate pair whose second half may open the next chunk. */
  #leadingSurrogate = "";
  #sides = createConverter(
    (chunk) => {
      const text = `${this.#leadingSurrogate}${chunk}`;
      const last = slice(text, -1);
      this.#leadingSurrogate = last >= "\ud800" && last <= "\udbff" ? last : "";
      return encodeUtf8(this.#leadingSurrogate ? slice(text, 0, -1) : text);
    },
    () => encodeUtf8(this.#leadingSurrogate),
  );

  get encoding() {
    return this.#encoding;
  }
  get readable() {
    return this.#sides.readable;
  }
  get writable() {
    return this.#sides.writable;
  }
}
defineInterface(TextEncoderStream);

module.exports = { TextDecoderStream, TextEncoderStream };

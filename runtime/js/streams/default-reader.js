// https://streams.spec.whatwg.org/#default-reader-class

const { Brand } = require("runtime/brand");
const { defineInterface } = require("runtime/webidl");
const { PromisedRead, includeGenericReader } = require("runtime/streams/generic-reader");
const { Reader } = require("runtime/streams/readable");
const { toReadable } = require("runtime/streams/readable-stream");

/** @type {Brand<Reader>} */
const brand = new Brand("ReadableStreamDefaultReader");

class ReadableStreamDefaultReader {
  /** @param {unknown} stream */
  constructor(stream) {
    brand.attach(this, new Reader(toReadable(stream, "ReadableStreamDefaultReader")));
  }

  read() {
    return brand.promise(this, (reader) => {
      const request = new PromisedRead();
      reader.read(request);
      return request.promise;
    });
  }
}
includeGenericReader(ReadableStreamDefaultReader, brand);

module.exports = { ReadableStreamDefaultReader: defineInterface(ReadableStreamDefaultReader) };

// "Bring your own buffer". https://streams.spec.whatwg.org/#byob-reader-class

const { Brand } = require("runtime/brand");
const { RangeError } = require("runtime/intrinsics");
const { defineInterface, failedTo, toDictionary, toIntegerInRange } = require("runtime/webidl");
const { PromisedRead, includeGenericReader } = require("runtime/streams/generic-reader");
const { Reader } = require("runtime/streams/readable");
const { toReadable } = require("runtime/streams/readable-stream");
const { toNonEmptyView, typeOfView } = require("runtime/streams/views");

/** @typedef {import("runtime/streams/byte-controller").ByteController} ByteController */

/** @type {Brand<Reader>} */
const brand = new Brand("ReadableStreamBYOBReader");

class ReadableStreamBYOBReader {
  /** @param {unknown} stream */
  constructor(stream) {
    brand.attach(this, new Reader(toReadable(stream, "ReadableStreamBYOBReader"), true));
  }

  /** @param {unknown} view */
  read(view, options = undefined) {
    return brand.promise(this, (reader) => {
      const where = "ReadableStreamBYOBReader.read";
      const { min = 1 } = toDictionary(options, where);
      const minimum = toIntegerInRange(min, 1, 2 ** 53 - 1, where);
      const target = toNonEmptyView(view, where);
      if (minimum * (typeOfView(target).BYTES_PER_ELEMENT ?? 1) > target.byteLength) {
        throw new RangeError(`${failedTo(where)}: 'min' is more than the view can hold.`);
      }
      const request = new PromisedRead();
      /** @type {ByteController} */ (reader.lockedStream().controller).readInto(target, minimum, request);
      return request.promise;
    });
  }
}
includeGenericReader(ReadableStreamBYOBReader, brand);

module.exports = { ReadableStreamBYOBReader: defineInterface(ReadableStreamBYOBReader) };

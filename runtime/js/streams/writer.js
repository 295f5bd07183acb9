// https://streams.spec.whatwg.org/#default-writer-class

const { Brand } = require("runtime/brand");
const { defineInterface } = require("runtime/webidl");
const { Writer } = require("runtime/streams/writable");
const { toWritable } = require("runtime/streams/writable-stream");

/** @type {Brand<Writer>} */
const brand = new Brand("WritableStreamDefaultWriter");

class WritableStreamDefaultWriter {
  /** @param {unknown} stream */
  constructor(stream) {
    brand.attach(this, new Writer(toWritable(stream, "WritableStreamDefaultWriter")));
  }

  get closed() {
    return brand.promise(this, (writer) => writer.closed.promise);
  }

  get desiredSize() {
    return brand.of(this).lockedStream().desiredSize;
  }

  get ready() {
    return brand.promise(this, (writer) => writer.ready.promise);
  }

  abort(reason = undefined) {
    return brand.promise(this, (writer) => writer.lockedStream().abort(reason));
  }

  close() {
    return brand.promise(this, (writer) => writer.lockedStream().close());
  }

  releaseLock() {
    brand.of(this).release();
  }

  write(chunk = undefined) {
    return brand.promise(this, (writer) => writer.write(chunk));
  }
}

module.exports = { WritableStreamDefaultWriter: defineInterface(WritableStreamDefaultWriter) };

// https://streams.spec.whatwg.org/#ws-class

const { Brand } = require("runtime/brand");
const { RangeError, TypeError, apply } = require("runtime/intrinsics");
const { defineInterface, failedTo, toDictionary } = require("runtime/webidl");
const { promiseCall, toOptionalCallback, toPromise } = require("runtime/streams/promises");
const {
  extractHighWaterMark,
  extractSizeAlgorithm,
  toStrategy,
} = require("runtime/streams/queuing-strategies");
const { Writable } = require("runtime/streams/writable");
const { createWritableController } = require("runtime/streams/writable-controller");

/** @type {Brand<Writable>} */
const brand = new Brand("WritableStream");

/** @type {(value: unknown, where: string) => Writable} */
function toWritable(value, where) {
  const stream = brand.find(value);
  if (!stream) throw new TypeError(`${failedTo(where)}: The provided value is not a WritableStream.`);
  return stream;
}

/** @type {(stream: Writable) => WritableStream} */
const wrapWritable = (stream) => brand.wrap(WritableStream.prototype, stream);

/** @type {(stream: Writable, action: string) => Writable} */
function unlocked(stream, action) {
  if (stream.writer) throw new TypeError(`Cannot ${action} a WritableStream that is locked to a writer.`);
  return stream;
}

class WritableStream {
  /** @param {any} sink */
  constructor(sink = undefined, queuingStrategy = undefined) {
    const where = "WritableStream";
    if (sink === null) throw new TypeError(`${failedTo(where)}: The underlying sink is null.`);
    const strategy = toStrategy(queuingStrategy, where);
    const members = toDictionary(sink, where);
    const abort = toOptionalCallback(members.abort, where);
    const close = toOptionalCallback(members.close, where);
    const start = toOptionalCallback(members.start, where);
    const { type } = members;
    const write = toOptionalCallback(members.write, where);
    if (type !== undefined) throw new RangeError(`${failedTo(where)}: A sink cannot have a 'type'.`);

    const stream = new Writable(extractHighWaterMark(strategy, 1), extractSizeAlgorithm(strategy));
    const controller = createWritableController(stream);
    brand.attach(this, stream);
    stream.start({
      start: () => toPromise(start && apply(start, sink, [controller])),
      write: (chunk) => promiseCall(write, sink, chunk, controller),
      close: () => promiseCall(close, sink),
      abort: (reason) => promiseCall(abort, sink, reason),
    });
  }

  get locked() {
    return brand.of(this).writer !== null;
  }

  abort(reason = undefined) {
    return brand.promise(this, (stream) => unlocked(stream, "abort").abort(reason));
  }

  close() {
    return brand.promise(this, (stream) => unlocked(stream, "close").close());
  }

  /** @returns {object} */
  getWriter() {
    return new (require("runtime/streams/writer").WritableStreamDefaultWriter)(this);
  }
}
defineInterface(WritableStream);

module.exports = { WritableStream, toWritable, wrapWritable };

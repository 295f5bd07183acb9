// https://streams.spec.whatwg.org/#rs-class

const { Brand } = require("runtime/brand");
const { RangeError, TypeError, apply, defineProperty } = require("runtime/intrinsics");
const { markHandled } = require("runtime/native");
const { defineInterface, failedTo, toDictionary, toEnum, toIntegerInRange } = require("runtime/webidl");
const { promiseCall, toOptionalCallback, toPromise } = require("runtime/streams/promises");
const {
  extractHighWaterMark,
  extractSizeAlgorithm,
  toStrategy,
} = require("runtime/streams/queuing-strategies");

/** @typedef {import("runtime/streams/readable").Readable} Readable */

/** @type {Brand<Readable>} */
const brand = new Brand("ReadableStream");

/** @type {(value: unknown, where: string) => Readable} */
function toReadable(value, where) {
  const stream = brand.find(value);
  if (!stream) throw new TypeError(`${failedTo(where)}: The provided value is not a ReadableStream.`);
  return stream;
}

/** @type {(stream: Readable) => ReadableStream} */
const wrapReadable = (stream) => brand.wrap(ReadableStream.prototype, stream);

/**
 * @param {import("runtime/streams/queuing-strategies").Strategy} strategy
 * @param {number} autoAllocateChunkSize
 */
function createByteController(strategy, autoAllocateChunkSize) {
  if (strategy.size) throw new RangeError("The strategy of a byte stream cannot have a size function.");
  const { ByteController, wrapByteController } = require("runtime/streams/byte-controller");
  const controller = new ByteController(extractHighWaterMark(strategy, 0), autoAllocateChunkSize);
  return { controller, wrapper: wrapByteController(controller) };
}

/** @param {import("runtime/streams/queuing-strategies").Strategy} strategy */
function createDefaultController(strategy) {
  const { DefaultController, wrapDefaultController } = require("runtime/streams/default-controller");
  const controller = new DefaultController(extractHighWaterMark(strategy, 1), extractSizeAlgorithm(strategy));
  return { controller, wrapper: wrapDefaultController(controller) };
}

class ReadableStream {
  /** @param {any} source */
  constructor(source = undefined, queuingStrategy = undefined) {
    const where = "ReadableStream";
    if (source === null) throw new TypeError(`${failedTo(where)}: The underlying source is null.`);
    const strategy = toStrategy(queuingStrategy, where);
    const members = toDictionary(source, where);
    const size = members.autoAllocateChunkSize;
    const chunkSize = size === undefined ? 0 : toIntegerInRange(size, 1, 2 ** 53 - 1, where);
    const cancel = toOptionalCallback(members.cancel, where);
    const pull = toOptionalCallback(members.pull, where);
    const start = toOptionalCallback(members.start, where);
    const { type } = members;
    if (type !== undefined) toEnum(type, ["bytes"], where);

    const { controller, wrapper } =
      type === undefined ? createDefaultController(strategy) : createByteController(strategy, chunkSize);
    brand.attach(this, controller.stream);
    controller.start({
      start: () => toPromise(start && apply(start, source, [wrapper])),
      pull: () => promiseCall(pull, source, wrapper),
      cancel: (reason) => promiseCall(cancel, source, reason),
    });
  }

  /** @type {(iterable: unknown) => ReadableStream} */
  static from(iterable) {
    return wrapReadable(require("runtime/streams/from-iterable").readableFromIterable(iterable));
  }

  get locked() {
    return brand.of(this).reader !== null;
  }

  cancel(reason = undefined) {
    return brand.promise(this, (stream) => {
      if (stream.reader) throw new TypeError("Cannot cancel a ReadableStream that is locked to a reader.");
      return stream.cancel(reason);
    });
  }

  /** @returns {object} */
  getReader(options = undefined) {
    brand.of(this);
    const { mode } = toDictionary(options, "ReadableStream.getReader");
    if (mode === undefined)
      return new (require("runtime/streams/default-reader").ReadableStreamDefaultReader)(this);
    toEnum(mode, ["byob"], "ReadableStream.getReader");
    return new (require("runtime/streams/byob-reader").ReadableStreamBYOBReader)(this);
  }

  /** @param {unknown} transform */
  pipeThrough(transform, options = undefined) {
    const where = "ReadableStream.pipeThrough";
    const source = brand.of(this);
    const pair = toDictionary(transform, where);
    const { readable } = pair;
    toReadable(readable, where);
    markHandled(require("runtime/streams/pipe").pipeTo(source, pair.writable, options, where));
    return readable;
  }

  /**
   * @param {unknown} destination
   * @returns {Promise<void>}
   */
  pipeTo(destination, options = undefined) {
    const { pipeTo } = require("runtime/streams/pipe");
    return brand.promise(this, (source) => pipeTo(source, destination, options, "ReadableStream.pipeTo"));
  }

  /** @returns {ReadableStream[]} */
  tee() {
    const branches = require("runtime/streams/tee").tee(brand.of(this));
    return [wrapReadable(branches[0]), wrapReadable(branches[1])];
  }

  /** @returns {object} */
  values(options = undefined) {
    const stream = brand.of(this);
    const { preventCancel } = toDictionary(options, "ReadableStream.values");
    return require("runtime/streams/async-iterator").iterate(stream, !!preventCancel);
  }
}
defineInterface(ReadableStream);
defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});

/** @param {unknown} value */
const findReadable = (value) => brand.find(value);

module.exports = { ReadableStream, findReadable, toReadable, wrapReadable };

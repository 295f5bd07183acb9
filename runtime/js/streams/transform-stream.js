// https://streams.spec.whatwg.org/#ts-class

const { RangeError, TypeError, apply } = require("runtime/intrinsics");
const { defineInterface, failedTo, toDictionary } = require("runtime/webidl");
const { promiseCall, toOptionalCallback } = require("runtime/streams/promises");
const { toStrategy } = require("runtime/streams/queuing-strategies");
const { Transform } = require("runtime/streams/transform");
const { createTransformController } = require("runtime/streams/transform-controller");

class TransformStream {
  /** @type {Transform} */
  #sides;

  /** @param {any} transformer */
  constructor(transformer = undefined, writableStrategy = undefined, readableStrategy = undefined) {
    const where = "TransformStream";
    if (transformer === null) throw new TypeError(`${failedTo(where)}: The transformer is null.`);
    const forWriting = toStrategy(writableStrategy, where);
    const forReading = toStrategy(readableStrategy, where);
    const members = toDictionary(transformer, where);
    const cancel = toOptionalCallback(members.cancel, where);
    const flush = toOptionalCallback(members.flush, where);
    const { readableType } = members;
    const start = toOptionalCallback(members.start, where);
    const passOn = (/** @type {unknown} */ chunk) => this.#sides.enqueue(chunk);
    const transform = toOptionalCallback(members.transform, where) ?? passOn;
    if (readableType !== undefined || members.writableType !== undefined) {
      throw new RangeError(
        `${failedTo(where)}: A transformer cannot have a 'readableType' or 'writableType'.`,
      );
    }

    /** @type {import("runtime/streams/transform").Transformer} */
    const algorithms = {
      transform: (chunk) => promiseCall(transform, transformer, chunk, controller),
      flush: () => promiseCall(flush, transformer, controller),
      cancel: (reason) => promiseCall(cancel, transformer, reason),
    };
    this.#sides = new Transform(algorithms, forWriting, forReading);
    const controller = createTransformController(this.#sides);
    this.#sides.started.resolve(start && apply(start, transformer, [controller]));
  }

  get readable() {
    return this.#sides.readable;
  }

  get writable() {
    return this.#sides.writable;
  }
}

module.exports = { TransformStream: defineInterface(TransformStream) };

// `for await (const chunk of stream)`.
// https://streams.spec.whatwg.org/#rs-asynciterator
// https://webidl.spec.whatwg.org/#js-asynchronous-iterator-prototype-object

const { Brand } = require("runtime/brand");
const { create, defineProperty, getPrototypeOf, then } = require("runtime/intrinsics");
const { defineMembers } = require("runtime/webidl");
const { Deferred, resolvedWith } = require("runtime/streams/promises");
const { Reader } = require("runtime/streams/readable");

const END = Symbol("end of iteration");

class Iteration {
  #reader;
  #preventCancel;
  #finished = false;
  /** @type {Promise<unknown> | null} */
  #ongoing = null;

  /**
   * @param {Reader} reader
   * @param {boolean} preventCancel
   */
  constructor(reader, preventCancel) {
    this.#reader = reader;
    this.#preventCancel = preventCancel;
  }

  next() {
    return this.#inTurn(() => this.#read());
  }

  /** @param {unknown} value */
  return(value) {
    const stopped = this.#inTurn(() => this.#stop(value));
    return then(stopped, () => ({ value, done: true }));
  }

  /** @param {() => Promise<unknown>} steps */
  #inTurn(steps) {
    /** @type {Promise<unknown>} */
    const promise = this.#ongoing ? then(this.#ongoing, steps, steps) : steps();
    this.#ongoing = promise;
    return promise;
  }

  #read() {
    if (this.#finished) return resolvedWith({ value: undefined, done: true });
    const reader = this.#reader;
    const result = new Deferred();
    reader.read({
      chunk: (chunk) => result.resolve(chunk),
      close() {
        reader.release();
        result.resolve(END);
      },
      error(error) {
        reader.release();
        result.reject(error);
      },
    });
    const fulfilled = (/** @type {unknown} */ value) => {
      this.#ongoing = null;
      if (value !== END) return { value, done: false };
      this.#finished = true;
      return { value: undefined, done: true };
    };
    return then(result.promise, fulfilled, (/** @type {unknown} */ error) => {
      this.#ongoing = null;
      this.#finished = true;
      throw error;
    });
  }

  /** @param {unknown} reason */
  #stop(reason) {
    if (this.#finished) return resolvedWith();
    this.#finished = true;
    const { stream } = this.#reader;
    const result = this.#preventCancel || !stream ? resolvedWith() : stream.cancel(reason);
    this.#reader.release();
    return result;
  }
}

/** @type {Brand<Iteration>} */
const brand = new Brand("ReadableStream AsyncIterator");

const prototype = create(getPrototypeOf(getPrototypeOf(async function* () {}).prototype));
defineMembers(prototype, {
  next() {
    return brand.promise(this, (iteration) => iteration.next());
  },
  /** @param {unknown} value */
  return(value) {
    return brand.promise(this, (iteration) => iteration.return(value));
  },
});
defineProperty(prototype, Symbol.toStringTag, { value: "ReadableStream AsyncIterator", configurable: true });

/** @type {(stream: import("runtime/streams/readable").Readable, preventCancel: boolean) => object} */
const iterate = (stream, preventCancel) =>
  brand.wrap(prototype, new Iteration(new Reader(stream), preventCancel));

module.exports = { iterate };

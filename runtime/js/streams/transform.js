// A writable side whose chunks, transformed, come out of a readable side. A write waits while the
// readable side is full. https://streams.spec.whatwg.org/#ts-all-abstract-ops

const { TypeError, then } = require("runtime/intrinsics");
const { DefaultController } = require("runtime/streams/default-controller");
const { Deferred, rejectedWith, resolvedWith } = require("runtime/streams/promises");
const { extractHighWaterMark, extractSizeAlgorithm } = require("runtime/streams/queuing-strategies");
const { wrapReadable } = require("runtime/streams/readable-stream");
const { Writable } = require("runtime/streams/writable");
const { wrapWritable } = require("runtime/streams/writable-stream");

/** @typedef {import("runtime/streams/queuing-strategies").Strategy} Strategy */
/**
 * @typedef {object} Transformer
 * @property {(chunk: any) => Promise<unknown>} transform
 * @property {() => Promise<unknown>} flush
 * @property {(reason: unknown) => Promise<unknown>} cancel
 */

/** @type {Strategy} */
const DEFAULT_STRATEGY = { highWaterMark: undefined, size: undefined };

class Transform {
  started = new Deferred();
  #input;
  #output;
  /** @type {Transformer | null} Forgotten once either side has ended. */
  #transformer;
  #backpressure = true;
  #backpressureChanged = new Deferred();
  /** @type {Deferred | null} Shared by close, abort and cancel: only the first of them runs. */
  #finished = null;

  /** @param {Transformer} transformer */
  constructor(transformer, writableStrategy = DEFAULT_STRATEGY, readableStrategy = DEFAULT_STRATEGY) {
    this.#transformer = transformer;
    const readableMark = extractHighWaterMark(readableStrategy, 0);
    this.#output = new DefaultController(readableMark, extractSizeAlgorithm(readableStrategy));
    this.#input = new Writable(
      extractHighWaterMark(writableStrategy, 1),
      extractSizeAlgorithm(writableStrategy),
    );
    const start = () => resolvedWith(this.started.promise);
    this.#input.start({
      start,
      write: (chunk) => this.#write(chunk),
      close: () => this.#close(),
      abort: (reason) => this.#abort(reason),
    });
    this.#output.start({ start, pull: () => this.#pull(), cancel: (reason) => this.#cancel(reason) });
    this.readable = wrapReadable(this.#output.stream);
    this.writable = wrapWritable(this.#input);
  }

  // ---- What the transformer does ----

  get desiredSize() {
    return this.#output.desiredSize;
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    this.#output.requireOpen("enqueue a chunk into");
    try {
      this.#output.enqueue(chunk);
    } catch (error) {
      this.#errorInput(error);
      throw this.#output.stream.storedError;
    }
    if (!this.#backpressure && !this.#output.shouldPull) this.#setBackpressure(true);
  }

  /** @param {unknown} error */
  error(error) {
    this.#output.error(error);
    this.#errorInput(error);
  }

  terminate() {
    this.#output.close();
    this.#errorInput(new TypeError("The TransformStream has been terminated."));
  }

  // ---- The writable side's sink ----

  /** @param {unknown} chunk */
  #write(chunk) {
    if (!this.#backpressure) return this.#transform(chunk);
    return then(this.#backpressureChanged.promise, () => {
      if (this.#input.state === "erroring") throw this.#input.storedError;
      return this.#transform(chunk);
    });
  }

  /** @type {(chunk: unknown) => Promise<unknown>} */
  #transform(chunk) {
    if (!this.#transformer) {
      // The readable side is being canceled, which is about to error this side.
      const fail = () => rejectedWith(this.#input.storedError);
      return this.#finished ? then(this.#finished.promise, fail, fail) : fail();
    }
    return then(this.#transformer.transform(chunk), undefined, (/** @type {unknown} */ error) => {
      this.error(error);
      throw error;
    });
  }

  #close() {
    const output = this.#output;
    return this.#finish(
      (transformer) => transformer.flush(),
      output.stream,
      () => output.close(),
      (error) => output.error(error),
    );
  }

  /** @param {unknown} reason */
  #abort(reason) {
    const errorOutput = (/** @type {unknown} */ error) => this.#output.error(error);
    return this.#finish(
      (transformer) => transformer.cancel(reason),
      this.#output.stream,
      () => errorOutput(reason),
      errorOutput,
    );
  }

  // ---- The readable side's source ----

  #pull() {
    this.#setBackpressure(false);
    return this.#backpressureChanged.promise;
  }

  /** @param {unknown} reason */
  #cancel(reason) {
    return this.#finish(
      (transformer) => transformer.cancel(reason),
      this.#input,
      () => this.#errorInput(reason),
      (error) => this.#errorInput(error),
    );
  }

  // ---- Shared ----

  /**
   * One side has ended: tells the transformer, and then ends the other side.
   * @param {(transformer: Transformer) => Promise<unknown>} tell
   * @param {{ state: string, storedError: unknown }} otherSide
   * @param {() => void} endOtherSide
   * @param {(error: unknown) => void} failOtherSide
   */
  #finish(tell, otherSide, endOtherSide, failOtherSide) {
    if (this.#finished) return this.#finished.promise;
    const finished = (this.#finished = new Deferred());
    const told = this.#transformer ? tell(this.#transformer) : resolvedWith();
    this.#transformer = null;
    const succeeded = () => {
      if (otherSide.state === "errored") {
        finished.reject(otherSide.storedError);
      } else {
        endOtherSide();
        finished.resolve();
      }
    };
    then(told, succeeded, (/** @type {unknown} */ error) => {
      failOtherSide(error);
      finished.reject(error);
    });
    return finished.promise;
  }

  /** @param {unknown} error */
  #errorInput(error) {
    this.#transformer = null;
    this.#input.error(error);
    // A write that waits for room must get to see the error.
    if (this.#backpressure) this.#setBackpressure(false);
  }

  /** @param {boolean} backpressure */
  #setBackpressure(backpressure) {
    this.#backpressureChanged.resolve();
    this.#backpressureChanged = new Deferred();
    this.#backpressure = backpressure;
  }
}

module.exports = { Transform };

// The state machine behind a WritableStream, and the lock that a writer holds on it. The sink sees
// one operation at a time, so an error waits, as "erroring", for the one in flight.
// https://streams.spec.whatwg.org/#ws-all-abstract-ops

const { createSignal, signalAbort } = require("runtime/abort");
const { TypeError, then } = require("runtime/intrinsics");
const { Deferred, rejectedWith, resolveAtOnce, resolvedWith } = require("runtime/streams/promises");
const { Queue } = require("runtime/streams/queue");

/**
 * Where chunks go.
 * @typedef {object} Sink
 * @property {() => Promise<unknown>} start
 * @property {(chunk: any) => Promise<unknown>} write
 * @property {() => Promise<unknown>} close
 * @property {(reason: unknown) => Promise<unknown>} abort
 */

/** @type {Sink} */
const NO_SINK = { start: resolveAtOnce, write: resolveAtOnce, close: resolveAtOnce, abort: resolveAtOnce };
const CLOSE_SENTINEL = Symbol("close");

class Writable {
  /** @type {"writable" | "erroring" | "errored" | "closed"} */
  state = "writable";
  /** @type {unknown} */
  storedError;
  /** @type {Writer | null} */
  writer = null;
  signal = createSignal();

  #sink = NO_SINK;
  #started = false;
  #highWaterMark;
  #sizeOf;
  /** @type {Queue<unknown>} */
  #chunks = new Queue();
  /** @type {Queue<Deferred>} */
  #writeRequests = new Queue();
  /** @type {Deferred | null} */
  #closeRequest = null;
  /** @type {Deferred | null} The write or close request that the sink is working on. */
  #inFlight = null;
  /** @type {{ result: Deferred, reason: unknown, wasAlreadyErroring: boolean } | null} */
  #abortRequest = null;

  /**
   * @param {number} highWaterMark
   * @param {import("runtime/streams/queuing-strategies").SizeAlgorithm} sizeOf
   */
  constructor(highWaterMark, sizeOf) {
    this.#highWaterMark = highWaterMark;
    this.#sizeOf = sizeOf;
    this.backpressure = highWaterMark <= 0;
  }

  /** @param {Sink} sink */
  start(sink) {
    this.#sink = sink;
    const succeeded = () => {
      this.#started = true;
      this.#advanceQueue();
    };
    then(sink.start(), succeeded, (/** @type {unknown} */ error) => {
      this.#started = true;
      this.#dealWithRejection(error);
    });
  }

  get isClosing() {
    return this.#closeRequest !== null;
  }

  get hasEnded() {
    return this.state === "closed" || this.state === "errored";
  }

  get desiredSize() {
    if (this.state === "writable") return this.#highWaterMark - this.#chunks.totalSize;
    return this.state === "closed" ? 0 : null;
  }

  // ---- Writing and closing ----

  /** @param {unknown} chunk */
  measure(chunk) {
    if (this.#sink === NO_SINK) return 1;
    try {
      return this.#sizeOf(chunk);
    } catch (error) {
      this.error(error);
      return 1;
    }
  }

  /** @type {(chunk: unknown, size: number) => Promise<void>} */
  write(chunk, size) {
    if (this.state !== "errored" && (this.isClosing || this.state === "closed")) {
      return rejectedWith(new TypeError("Cannot write to a WritableStream that is closing or closed."));
    }
    if (this.state !== "writable") return rejectedWith(this.storedError);
    const request = new Deferred();
    this.#writeRequests.push(request);
    try {
      this.#chunks.push(chunk, size);
    } catch (error) {
      this.error(error);
      return request.promise;
    }
    this.#updateBackpressure();
    this.#advanceQueue();
    return request.promise;
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.hasEnded || this.isClosing) {
      const state = this.hasEnded ? this.state : "closing";
      return rejectedWith(new TypeError(`Cannot close a WritableStream that is ${state}.`));
    }
    const request = (this.#closeRequest = new Deferred());
    if (this.backpressure && this.state === "writable") this.writer?.ready.resolve();
    this.#chunks.push(CLOSE_SENTINEL);
    this.#advanceQueue();
    return request.promise;
  }

  #advanceQueue() {
    if (!this.#started || this.#inFlight) return;
    if (this.state === "erroring") return this.#finishErroring();
    if (this.#chunks.length === 0) return;
    if (this.#chunks.peek() === CLOSE_SENTINEL) this.#processClose();
    else this.#processWrite();
  }

  #processWrite() {
    const request = (this.#inFlight = this.#writeRequests.shift());
    const succeeded = () => {
      request.resolve();
      this.#inFlight = null;
      this.#chunks.shift();
      this.#updateBackpressure();
      this.#advanceQueue();
    };
    then(this.#sink.write(this.#chunks.peek()), succeeded, (/** @type {unknown} */ error) => {
      if (this.state === "writable") this.#sink = NO_SINK;
      request.reject(error);
      this.#inFlight = null;
      this.#dealWithRejection(error);
    });
  }

  #processClose() {
    const request = (this.#inFlight = /** @type {Deferred} */ (this.#closeRequest));
    this.#chunks.shift();
    const closing = this.#sink.close();
    this.#sink = NO_SINK;
    const succeeded = () => {
      request.resolve();
      this.#abortRequest?.result.resolve();
      this.#inFlight = this.#closeRequest = this.#abortRequest = null;
      this.storedError = undefined;
      this.state = "closed";
      this.writer?.closed.resolve();
    };
    then(closing, succeeded, (/** @type {unknown} */ error) => {
      request.reject(error);
      this.#abortRequest?.result.reject(error);
      this.#inFlight = this.#closeRequest = this.#abortRequest = null;
      this.#dealWithRejection(error);
    });
  }

  #updateBackpressure() {
    if (this.isClosing || this.state !== "writable") return;
    const backpressure = this.#highWaterMark - this.#chunks.totalSize <= 0;
    if (this.writer && backpressure !== this.backpressure) {
      if (backpressure) this.writer.ready = new Deferred();
      else this.writer.ready.resolve();
    }
    this.backpressure = backpressure;
  }

  // ---- Aborting and errors ----

  /** @type {(reason: unknown) => Promise<void>} */
  abort(reason) {
    if (!this.hasEnded) signalAbort(this.signal, reason);
    // The signal's listeners may have ended the stream.
    if (this.hasEnded) return resolvedWith();
    if (this.#abortRequest) return this.#abortRequest.result.promise;
    const result = new Deferred();
    const wasAlreadyErroring = this.state === "erroring";
    this.#abortRequest = { result, reason, wasAlreadyErroring };
    if (!wasAlreadyErroring) this.#startErroring(reason);
    return result.promise;
  }

  /** @param {unknown} error */
  error(error) {
    if (this.state !== "writable") return;
    this.#sink = NO_SINK;
    this.#startErroring(error);
  }

  /** @param {unknown} error */
  #dealWithRejection(error) {
    if (this.state === "writable") this.#startErroring(error);
    else this.#finishErroring();
  }

  /** @param {unknown} error */
  #startErroring(error) {
    this.state = "erroring";
    this.storedError = error;
    if (this.writer) this.writer.ready = this.writer.ready.ensureRejected(error);
    this.#advanceQueue();
  }

  #finishErroring() {
    this.state = "errored";
    this.#chunks.clear();
    this.#writeRequests.drain((request) => request.reject(this.storedError));
    const abortRequest = this.#abortRequest;
    this.#abortRequest = null;
    if (!abortRequest || abortRequest.wasAlreadyErroring) {
      abortRequest?.result.reject(this.storedError);
      this.#rejectClose();
      return;
    }
    const aborting = this.#sink.abort(abortRequest.reason);
    this.#sink = NO_SINK;
    const succeeded = () => {
      abortRequest.result.resolve();
      this.#rejectClose();
    };
    then(aborting, succeeded, (/** @type {unknown} */ error) => {
      abortRequest.result.reject(error);
      this.#rejectClose();
    });
  }

  #rejectClose() {
    this.#closeRequest?.reject(this.storedError);
    this.#closeRequest = null;
    this.writer?.closed.rejectQuietly(this.storedError);
  }
}

class Writer {
  ready = new Deferred();
  closed = new Deferred();
  /** @type {Writable | null} */
  stream;

  /** @param {Writable} stream */
  constructor(stream) {
    if (stream.writer) throw new TypeError("The WritableStream is already locked to a writer.");
    this.stream = stream;
    stream.writer = this;
    const { state, storedError } = stream;
    if (state === "erroring" || state === "errored") this.ready.rejectQuietly(storedError);
    else if (state === "closed" || stream.isClosing || !stream.backpressure) this.ready.resolve();
    if (state === "errored") this.closed.rejectQuietly(storedError);
    if (state === "closed") this.closed.resolve();
  }

  lockedStream() {
    if (!this.stream) throw releasedError();
    return this.stream;
  }

  /** @param {unknown} chunk */
  write(chunk) {
    const size = this.lockedStream().measure(chunk);
    // The strategy's size function may have released the lock.
    return this.lockedStream().write(chunk, size);
  }

  release() {
    if (!this.stream) return;
    const error = releasedError();
    this.ready = this.ready.ensureRejected(error);
    this.closed = this.closed.ensureRejected(error);
    this.stream.writer = null;
    this.stream = null;
  }
}

const releasedError = () => new TypeError("The writer has released its lock on the stream.");

module.exports = { Writable, Writer };

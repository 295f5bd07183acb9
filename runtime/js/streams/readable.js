// The state machine behind a ReadableStream, the lock that a reader holds on it, and what its two
// kinds of controller share. https://streams.spec.whatwg.org/#rs-all-abstract-ops

const { TypeError, then } = require("runtime/intrinsics");
const {
  Deferred,
  doNothing,
  rejectedWith,
  resolveAtOnce,
  resolvedWith,
} = require("runtime/streams/promises");
const { Queue } = require("runtime/streams/queue");

/**
 * A read that waits. Exactly one of its steps is called.
 * @typedef {object} ReadRequest
 * @property {(chunk: any) => void} chunk
 * @property {(view?: any) => void} close A BYOB read gets its memory back.
 * @property {(error: unknown) => void} error
 */

/**
 * Where chunks come from.
 * @typedef {object} Source
 * @property {() => Promise<unknown>} [start]
 * @property {() => Promise<unknown>} [pull]
 * @property {(reason: unknown) => Promise<unknown>} [cancel]
 */

class Readable {
  /** @type {"readable" | "closed" | "errored"} */
  state = "readable";
  /** @type {unknown} */
  storedError;
  /** Whether it was ever read or canceled. */
  disturbed = false;
  /** @type {Reader | null} */
  reader = null;
  /** @type {ReadableController} */
  controller;

  /** @param {ReadableController} controller */
  constructor(controller) {
    this.controller = controller;
  }

  get waitingReads() {
    return this.reader ? this.reader.requests.length : 0;
  }

  /** @type {(reason: unknown) => Promise<void>} */
  cancel(reason) {
    this.disturbed = true;
    if (this.state === "closed") return resolvedWith();
    if (this.state === "errored") return rejectedWith(this.storedError);
    this.close();
    this.reader?.requests.drain((request) => request.close());
    return then(this.controller.cancel(reason), doNothing);
  }

  close() {
    this.state = "closed";
    const { reader } = this;
    if (!reader) return;
    reader.closed.resolve();
    if (!reader.byob) reader.requests.drain((request) => request.close());
  }

  /** @param {unknown} error */
  error(error) {
    this.state = "errored";
    this.storedError = error;
    const { reader } = this;
    reader?.closed.rejectQuietly(error);
    reader?.requests.drain((request) => request.error(error));
  }

  /** @param {ReadRequest} request */
  addRead(request) {
    /** @type {Reader} */ (this.reader).requests.push(request);
  }

  /** Some read must be waiting. */
  takeRead() {
    return /** @type {Reader} */ (this.reader).requests.shift();
  }
}

class Reader {
  closed = new Deferred();
  /** @type {Queue<ReadRequest>} */
  requests = new Queue();
  /** @type {Readable | null} */
  stream;

  /** @param {Readable} stream */
  constructor(stream, byob = false) {
    if (stream.reader) throw new TypeError("The ReadableStream is already locked to a reader.");
    if (byob && !stream.controller.isBytes) throw new TypeError("A BYOB reader needs a byte stream.");
    this.byob = byob;
    this.stream = stream;
    stream.reader = this;
    if (stream.state === "closed") this.closed.resolve();
    if (stream.state === "errored") this.closed.rejectQuietly(stream.storedError);
  }

  lockedStream() {
    if (!this.stream) throw releasedError();
    return this.stream;
  }

  /** @param {ReadRequest} request */
  read(request) {
    const stream = this.lockedStream();
    stream.disturbed = true;
    if (stream.state === "closed") request.close();
    else if (stream.state === "errored") request.error(stream.storedError);
    else stream.controller.read(request);
  }

  release() {
    const { stream } = this;
    if (!stream) return;
    const error = releasedError();
    this.closed = this.closed.ensureRejected(error);
    stream.controller.readerReleased();
    stream.reader = this.stream = null;
    this.requests.drain((request) => request.error(error));
  }
}

const releasedError = () => new TypeError("The reader has released its lock on the stream.");

/** Decides when to pull. Subclasses keep the queue of chunks. */
class ReadableController {
  stream = new Readable(this);
  isBytes = false;
  highWaterMark;
  closeRequested = false;
  /** @type {Queue<any>} */
  queue = new Queue();
  #started = false;
  #pulling = false;
  #pullAgain = false;
  #pull = resolveAtOnce;
  /** @type {(reason: unknown) => Promise<unknown>} */
  #cancel = resolveAtOnce;

  /** @param {number} highWaterMark */
  constructor(highWaterMark) {
    this.highWaterMark = highWaterMark;
  }

  /** @param {Source} source */
  start({ start = resolveAtOnce, pull = resolveAtOnce, cancel = resolveAtOnce }) {
    this.#pull = pull;
    this.#cancel = cancel;
    const started = () => {
      this.#started = true;
      this.pullIfNeeded();
    };
    then(start(), started, (/** @type {unknown} */ error) => this.error(error));
    return this;
  }

  get desiredSize() {
    if (this.stream.state === "readable") return this.highWaterMark - this.queue.totalSize;
    return this.stream.state === "closed" ? 0 : null;
  }

  get canCloseOrEnqueue() {
    return !this.closeRequested && this.stream.state === "readable";
  }

  /** @param {string} action */
  requireOpen(action) {
    if (this.canCloseOrEnqueue) return;
    const state = this.stream.state === "readable" ? "closing" : this.stream.state;
    throw new TypeError(`Cannot ${action} a ReadableStream that is ${state}.`);
  }

  get shouldPull() {
    if (!this.canCloseOrEnqueue || !this.#started) return false;
    return this.stream.waitingReads > 0 || this.highWaterMark > this.queue.totalSize;
  }

  pullIfNeeded() {
    if (!this.shouldPull) return;
    if (this.#pulling) {
      this.#pullAgain = true;
      return;
    }
    this.#pulling = true;
    const pulled = () => {
      this.#pulling = false;
      if (!this.#pullAgain) return;
      this.#pullAgain = false;
      this.pullIfNeeded();
    };
    then(this.#pull(), pulled, (/** @type {unknown} */ error) => this.error(error));
  }

  /** Called when a chunk has left the queue. */
  handleQueueDrain() {
    if (this.closeRequested && this.queue.length === 0) this.closeNow();
    else this.pullIfNeeded();
  }

  close() {
    if (!this.canCloseOrEnqueue) return;
    this.closeRequested = true;
    if (this.queue.length === 0) this.closeNow();
  }

  closeNow() {
    this.#forgetSource();
    this.stream.close();
  }

  /** @param {unknown} error */
  error(error) {
    if (this.stream.state !== "readable") return;
    this.discardChunks();
    this.#forgetSource();
    this.stream.error(error);
  }

  /** @param {unknown} reason */
  cancel(reason) {
    this.discardChunks();
    const result = this.#cancel(reason);
    this.#forgetSource();
    return result;
  }

  /** @param {ReadRequest} request */
  read(request) {
    if (this.queue.length > 0) {
      const chunk = this.queue.shift();
      this.handleQueueDrain();
      request.chunk(chunk);
    } else {
      this.stream.addRead(request);
      this.pullIfNeeded();
    }
  }

  discardChunks() {
    this.queue.clear();
  }

  /** Only a byte stream has reads that outlive their reader. */
  readerReleased() {}

  /** Lets the source be collected while the page still holds the stream. */
  #forgetSource() {
    this.#pull = this.#cancel = resolveAtOnce;
  }
}

module.exports = { Readable, ReadableController, Reader };

// The controller of a byte stream, which can write straight into a reader's memory.
// https://streams.spec.whatwg.org/#rbs-controller-class

const { Brand } = require("runtime/brand");
const { RangeError, TypeError, Uint8Array, setBytes, transferBuffer } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor } = require("runtime/webidl");
const { PullInto } = require("runtime/streams/pull-into");
const { Queue } = require("runtime/streams/queue");
const { ReadableController } = require("runtime/streams/readable");
const { copyBytes, takeBytes, toNonEmptyView } = require("runtime/streams/views");

/** @typedef {import("runtime/streams/readable").ReadRequest} ReadRequest */
/** @typedef {import("runtime/streams/views").View} View */
/** @typedef {{ controller: ByteController | null, view: View | null, wrapper?: object }} ByobRequest */

class ByteController extends ReadableController {
  isBytes = true;
  /** @type {Queue<PullInto>} */
  #pullIntos = new Queue();
  /** How much of the queue's first chunk has been read. The queue's total does not include it. */
  #consumed = 0;
  /** @type {ByobRequest | null} */
  #byobRequest = null;
  #autoAllocateChunkSize;

  constructor(highWaterMark = 0, autoAllocateChunkSize = 0) {
    super(highWaterMark);
    this.#autoAllocateChunkSize = autoAllocateChunkSize;
  }

  get byobRequest() {
    if (!this.#byobRequest && this.#pullIntos.length > 0) {
      this.#byobRequest = { controller: this, view: this.#pullIntos.peek().unfilledBytes() };
    }
    return this.#byobRequest;
  }

  // ---- What readers ask for ----

  /** @param {ReadRequest} request */
  read(request) {
    if (this.queue.length > 0) {
      const chunk = this.#takeFromQueue(Infinity);
      this.handleQueueDrain();
      request.chunk(chunk);
      return;
    }
    if (this.#autoAllocateChunkSize > 0) {
      try {
        this.#pullIntos.push(new PullInto(new Uint8Array(this.#autoAllocateChunkSize), 1));
      } catch (error) {
        request.error(error);
        return;
      }
    }
    super.read(request);
  }

  /** @type {(view: View, minimumElements: number, request: ReadRequest) => void} */
  readInto(view, minimumElements, request) {
    const { stream } = this;
    stream.disturbed = true;
    if (stream.state === "errored") return request.error(stream.storedError);
    const pullInto = new PullInto(view, minimumElements);
    const isFirst = this.#pullIntos.length === 0;
    if (isFirst && stream.state === "closed") return request.close(pullInto.toView());
    if (isFirst && this.queue.length > 0) {
      if (this.#fillFromQueue(pullInto)) {
        const filled = pullInto.toView();
        this.handleQueueDrain();
        return request.chunk(filled);
      }
      if (this.closeRequested) return request.error(this.#failForMissingBytes());
    }
    this.#pullIntos.push(pullInto);
    stream.addRead(request);
    if (isFirst) this.pullIfNeeded();
  }

  readerReleased() {
    if (this.#pullIntos.length === 0) return;
    // The source may be writing to the first one at this moment.
    const first = this.#pullIntos.peek();
    first.orphaned = true;
    this.#pullIntos.clear();
    this.#pullIntos.push(first);
  }

  discardChunks() {
    super.discardChunks();
    this.#consumed = 0;
    this.#invalidateByobRequest();
    this.#pullIntos.clear();
  }

  // ---- What the source does ----

  close() {
    if (!this.canCloseOrEnqueue) return;
    if (this.queue.length === 0 && this.#pullIntos.length > 0 && this.#pullIntos.peek().remainder !== 0) {
      throw this.#failForMissingBytes();
    }
    super.close();
  }

  /** Closes the stream, and ends the BYOB reads that wait, as a source is meant to. */
  finish() {
    this.close();
    if (this.stream.state === "closed" && this.#pullIntos.length > 0) this.respond(0);
  }

  /** @param {View} chunk Its buffer is detached. */
  enqueue(chunk) {
    if (!this.canCloseOrEnqueue) return;
    const { stream } = this;
    const bytes = takeBytes(chunk);
    if (this.#pullIntos.length > 0) {
      const first = this.#pullIntos.peek();
      first.reclaim();
      this.#invalidateByobRequest();
      if (first.orphaned) this.#moveOrphanToQueue();
    }
    if (stream.reader?.byob) {
      this.#addToQueue(bytes);
      this.#commit(this.#fillPullIntos());
    } else {
      while (stream.waitingReads > 0 && this.queue.length > 0) this.read(stream.takeRead());
      if (stream.waitingReads === 0) {
        this.#addToQueue(bytes);
      } else {
        if (this.#pullIntos.length > 0) this.#pullIntos.shift();
        stream.takeRead().chunk(bytes);
      }
    }
    this.pullIfNeeded();
  }

  /** @param {number} bytesWritten */
  respond(bytesWritten) {
    const first = this.#pullIntos.peek();
    this.#checkResponseLength(bytesWritten);
    if (first.bytesFilled + bytesWritten > first.byteLength) {
      throw new RangeError("More bytes were reported as written than the view has room for.");
    }
    first.reclaim();
    this.#acceptResponse(bytesWritten);
  }

  /** @param {View} view */
  respondWithNewView({ buffer, byteOffset, byteLength }) {
    const first = this.#pullIntos.peek();
    this.#checkResponseLength(byteLength);
    if (
      byteOffset !== first.byteOffset + first.bytesFilled ||
      buffer.byteLength !== first.bufferByteLength ||
      first.bytesFilled + byteLength > first.byteLength
    ) {
      throw new RangeError("The new view must start where the request's view does, and fit inside it.");
    }
    first.buffer = transferBuffer(buffer);
    this.#acceptResponse(byteLength);
  }

  /** @param {number} length */
  #checkResponseLength(length) {
    if ((this.stream.state === "closed") === (length === 0)) return;
    throw new TypeError("A response must be empty when the stream is closed, and only then.");
  }

  /** @param {number} bytesWritten */
  #acceptResponse(bytesWritten) {
    const first = this.#pullIntos.peek();
    this.#invalidateByobRequest();
    first.bytesFilled += bytesWritten;
    /** @type {Queue<PullInto>} */
    const ready = new Queue();
    if (this.stream.state === "closed") {
      if (first.orphaned) this.#pullIntos.shift();
      while (ready.length < this.stream.waitingReads) ready.push(this.#pullIntos.shift());
    } else if (first.orphaned) {
      this.#moveOrphanToQueue();
      this.#fillPullIntos(ready);
    } else if (first.bytesFilled >= first.minimumFill) {
      const { remainder } = first;
      if (remainder > 0) this.#addToQueue(copyBytes(first.lastFilledBytes(remainder)));
      first.bytesFilled -= remainder;
      ready.push(this.#pullIntos.shift());
      this.#fillPullIntos(ready);
    }
    this.#commit(ready);
    this.pullIfNeeded();
  }

  // ---- Moving bytes ----

  /** @param {Uint8Array} bytes */
  #addToQueue(bytes) {
    this.queue.push(bytes);
    this.queue.totalSize += bytes.byteLength;
  }

  /**
   * Up to `limit` bytes of the first chunk.
   * @param {number} limit
   */
  #takeFromQueue(limit) {
    const { buffer, byteOffset, byteLength } = this.queue.peek();
    const left = byteLength - this.#consumed;
    const count = left < limit ? left : limit;
    const bytes = new Uint8Array(buffer, byteOffset + this.#consumed, count);
    this.#consumed = count === left ? 0 : this.#consumed + count;
    if (count === left) this.queue.shift();
    this.queue.totalSize -= count;
    return bytes;
  }

  #moveOrphanToQueue() {
    const orphan = this.#pullIntos.shift();
    if (orphan.bytesFilled > 0) this.#addToQueue(copyBytes(orphan.lastFilledBytes(orphan.bytesFilled)));
  }

  /**
   * True when the read then has enough.
   * @param {PullInto} pullInto
   */
  #fillFromQueue(pullInto) {
    const available = pullInto.bytesFilled + this.queue.totalSize;
    const reachable = available < pullInto.byteLength ? available : pullInto.byteLength;
    const aligned = reachable - (reachable % pullInto.elementSize);
    const isEnough = aligned >= pullInto.minimumFill;
    const goal = isEnough ? aligned : reachable;
    while (pullInto.bytesFilled < goal) {
      const bytes = this.#takeFromQueue(goal - pullInto.bytesFilled);
      setBytes(pullInto.unfilledBytes(), bytes);
      pullInto.bytesFilled += bytes.byteLength;
    }
    return isEnough;
  }

  /** @param {Queue<PullInto>} ready Gets those that have enough. */
  #fillPullIntos(ready = new Queue()) {
    while (this.#pullIntos.length > 0 && this.queue.length > 0) {
      if (this.#fillFromQueue(this.#pullIntos.peek())) ready.push(this.#pullIntos.shift());
    }
    return ready;
  }

  /**
   * Comes after all filling, because resolving a read can run page code (a `then` getter).
   * @param {Queue<PullInto>} ready
   */
  #commit(ready) {
    const { stream } = this;
    ready.drain((pullInto) => {
      if (stream.waitingReads === 0) return;
      if (stream.state === "closed") stream.takeRead().close(pullInto.toView());
      else stream.takeRead().chunk(pullInto.toView());
    });
  }

  #invalidateByobRequest() {
    if (!this.#byobRequest) return;
    this.#byobRequest.controller = this.#byobRequest.view = null;
    this.#byobRequest = null;
  }

  #failForMissingBytes() {
    const error = new TypeError("The stream ends with too few bytes to fill the view that was given.");
    this.error(error);
    return error;
  }
}

/** @type {Brand<ByteController>} */
const brand = new Brand("ReadableByteStreamController");

class ReadableByteStreamController {
  constructor() {
    throw illegalConstructor();
  }

  get byobRequest() {
    const request = brand.of(this).byobRequest;
    return request && (request.wrapper ??= require("runtime/streams/byob-request").wrapByobRequest(request));
  }

  get desiredSize() {
    return brand.of(this).desiredSize;
  }

  close() {
    const controller = brand.of(this);
    controller.requireOpen("close");
    controller.close();
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    const controller = brand.of(this);
    const view = toNonEmptyView(chunk, "ReadableByteStreamController.enqueue");
    controller.requireOpen("enqueue a chunk into");
    controller.enqueue(view);
  }

  error(error = undefined) {
    brand.of(this).error(error);
  }
}
defineInterface(ReadableByteStreamController);

/** @param {ByteController} controller */
const wrapByteController = (controller) => brand.wrap(ReadableByteStreamController.prototype, controller);

module.exports = { ByteController, ReadableByteStreamController, wrapByteController };

// The body of a request or response. Most are read whole and never looked at as a stream, so the
// stream is made only on demand. https://fetch.spec.whatwg.org/#concept-body

const { markHandled, queueTask, scope } = require("runtime/native");
const { TypeError, queueMicrotask, typedArrayName } = require("runtime/intrinsics");
const { concatenate } = require("runtime/files/bytes");

/** @typedef {import("runtime/files/bytes").Bytes} Bytes */
/** @typedef {import("runtime/streams/readable").Readable} Readable */
/** @typedef {(bytes: Bytes) => void} OnBytes The bytes may be shared: copy them before a page gets them. */
/** @typedef {(error: unknown) => void} OnError */

/**
 * What is behind a body that has no stream yet.
 * @typedef {object} BodySource
 * @property {(onBytes: OnBytes, onError: OnError) => void} readWhole
 * @property {() => Readable} toStream
 */

/**
 * Chromium hands over even a body that is in memory in a task, and Node among the microtasks.
 * @param {() => void} steps
 */
function queueDelivery(steps) {
  if (scope === "node") queueMicrotask(steps);
  else queueTask("networking", "read-body", steps);
}

class BytesSource {
  /** @param {Bytes} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @param {OnBytes} onBytes */
  readWhole(onBytes) {
    const deliver = () => queueDelivery(() => onBytes(this.bytes));
    // Node reads even these bytes as a chunk of a stream, which takes a microtask.
    if (scope === "node") queueMicrotask(deliver);
    else deliver();
  }

  toStream() {
    return require("runtime/streams/from-bytes").streamOfBytes(this.bytes);
  }
}

/** @type {(stream: Readable, onBytes: OnBytes, onError: OnError) => void} */
function readAllBytes(stream, onBytes, onError) {
  const reader = new (require("runtime/streams/readable").Reader)(stream);
  /** @type {Uint8Array[]} */
  const chunks = [];
  /** @type {import("runtime/streams/readable").ReadRequest} */
  const request = {
    chunk(chunk) {
      if (typedArrayName(chunk) !== "Uint8Array") {
        return request.error(new TypeError("A chunk of the body's stream is not a Uint8Array."));
      }
      // The source may use its buffer again.
      chunks[chunks.length] = stream.controller.isBytes ? chunk : concatenate([chunk]);
      queueMicrotask(() => reader.read(request));
    },
    close: () => queueDelivery(() => onBytes(concatenate(chunks))),
    error: (error) => queueDelivery(() => onError(error)),
  };
  reader.read(request);
}

/** What `body` shows once the bytes were read without a stream: one that is locked and disturbed. */
function createSpentStream() {
  const { ReadableController, Reader } = require("runtime/streams/readable");
  const { stream } = new ReadableController(0);
  stream.close();
  stream.disturbed = true;
  return new Reader(stream).lockedStream();
}

class Body {
  /** @type {BodySource | null} Null once it was read, or once the stream has taken its place. */
  #source;
  /** @type {Readable | null} */
  #stream;
  /** @type {object | null} */
  #readableStream;

  /**
   * @param {BodySource | null} source
   * @param {Readable | null} stream
   * @param {object | null} readableStream The page's object for `stream`, if it has one.
   */
  constructor(source, stream = null, readableStream = null) {
    this.#source = source;
    this.#stream = stream;
    this.#readableStream = readableStream;
  }

  get isUsed() {
    return this.#stream ? this.#stream.disturbed : this.#source === null;
  }

  get isLocked() {
    return this.#stream !== null && this.#stream.reader !== null;
  }

  get readableStream() {
    return (this.#readableStream ??= require("runtime/streams/readable-stream").wrapReadable(
      this.#useStream(),
    ));
  }

  #useStream() {
    this.#stream ??= this.#source?.toStream() ?? createSpentStream();
    this.#source = null;
    return this.#stream;
  }

  /** Takes the bytes, if they are in memory and can be sent without waiting. */
  takeBytes() {
    const source = this.#source;
    if (!(source instanceof BytesSource)) return undefined;
    this.#source = null;
    return source.bytes;
  }

  /** @type {(onBytes: OnBytes, onError: OnError) => void} */
  readWhole(onBytes, onError) {
    const source = this.#source;
    this.#source = null;
    if (source) source.readWhole(onBytes, onError);
    else readAllBytes(this.#useStream(), onBytes, onError);
  }

  /** @param {unknown} reason */
  cancel(reason) {
    if (this.#stream?.state === "readable") markHandled(this.#stream.cancel(reason));
  }

  clone() {
    if (this.#source instanceof BytesSource) return new Body(this.#source);
    const branches = require("runtime/streams/tee").tee(this.#useStream());
    this.#stream = branches[0];
    this.#readableStream = null;
    return new Body(null, branches[1]);
  }

  /** Moves the contents to a new body, and leaves this one used. */
  transfer() {
    const moved = new Body(
      this.#source,
      this.#stream && require("runtime/streams/proxy").createProxy(this.#stream),
    );
    this.#source = null;
    return moved;
  }
}

/** @param {Bytes} bytes They must not change afterwards. */
const bodyOfBytes = (bytes) => new Body(new BytesSource(bytes));

module.exports = { Body, bodyOfBytes };

// The buffer between a source's `push` and a consumer's `read`, and the ticks that move data on.

const { Buffer } = require("node/buffer");
const { outOfRange } = require("node/errors");
const { nextTick } = require("node/process/next-tick");
const errors = require("node/stream/errors");
const { fail } = require("node/stream/lifecycle");
const { Side, asBuffer, invalidChunk } = require("node/stream/side");

const LARGEST_READ = 2 ** 30;

class ReadableSide extends Side {
  /** @type {any[]} */
  buffer = [];
  /** @type {any[]} */
  pipes = [];
  /**
   * The destinations that have asked this stream to wait.
   * @type {Set<any> | undefined}
   */
  #awaited;
  pipedToSeveral = false;
  /**
   * False for the missing half of a duplex.
   * @type {boolean | undefined}
   */
  readable = undefined;
  /**
   * Null until someone has chosen how to consume the stream.
   * @type {boolean | null}
   */
  flowing = null;
  /**
   * Null until `pause` or `resume` is called.
   * @type {boolean | null}
   */
  paused = null;
  /** The source has pushed null. */
  ended = false;
  endEmitted = false;
  dataEmitted = false;
  /** `_read` was called and has not pushed yet. */
  reading = false;
  /** The next push must be announced with a `readable` event. */
  needReadable = false;
  readableListening = false;
  /** As in Node, `removeAllListeners` leaves this set. */
  dataListening = false;
  // Each of these three stands for a tick that is queued already.
  emittedReadable = false;
  resumeScheduled = false;
  readingMore = false;
  /** @type {any} */
  decoder = null;
  /** @type {string | null} */
  encoding = null;
  #stream;

  /** @param {any} stream @param {any} options @param {boolean} isDuplex */
  constructor(stream, options, isDuplex) {
    super(options, isDuplex ? "readable" : undefined);
    this.#stream = stream;
    if (options?.encoding) this.setEncoding(options.encoding);
  }

  get awaitedDestinations() {
    return (this.#awaited ??= new Set());
  }

  /** The same as Node keeps it: a set only once there have been several destinations. */
  get awaitDrainWriters() {
    return this.pipedToSeveral ? this.awaitedDestinations : ([...this.awaitedDestinations][0] ?? null);
  }

  get pipesCount() {
    return this.pipes.length;
  }

  revive() {
    super.revive();
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  onConstructed() {
    if (this.needReadable) this.#readAheadSoon();
  }

  /** @param {string} encoding */
  setEncoding(encoding) {
    const { StringDecoder } = require("node/string_decoder");
    this.decoder = new StringDecoder(encoding);
    this.encoding = this.decoder.encoding;
    const text = this.buffer.map((chunk) => this.decoder.write(chunk)).join("");
    this.buffer = text === "" ? [] : [text];
    this.length = text.length;
  }

  // ---- From the source ----

  /** @param {any} chunk @param {any} encoding @returns {boolean} Whether more is welcome. */
  push(chunk, encoding) {
    if (chunk === null) return this.#pushEnd();
    if (!this.objectMode) {
      if (typeof chunk === "string") {
        encoding ||= this.defaultEncoding;
        if (encoding !== this.encoding) chunk = Buffer.from(chunk, encoding);
      } else if (ArrayBuffer.isView(chunk)) chunk = asBuffer(chunk);
      else if (chunk !== undefined) return this.#refuse(invalidChunk(chunk));
      if (!chunk?.length) return this.#pushNothing();
      if (typeof chunk !== "string") encoding = undefined;
    }
    if (this.ended) return this.#refuse(errors.pushAfterEnd());
    if (this.destroyed || this.errored) return false;
    if (this.decoder && !encoding) {
      chunk = this.decoder.write(chunk);
      if (chunk === "" && !this.objectMode) return this.#pushNothing();
    }
    this.reading = false;
    return this.#accept(chunk, "push");
  }

  /** @param {any} chunk @param {any} encoding */
  unshift(chunk, encoding) {
    if (chunk === null) return this.#pushEnd();
    if (!this.objectMode) {
      if (typeof chunk === "string") {
        encoding ||= this.defaultEncoding;
        if (encoding !== this.encoding) {
          chunk = Buffer.from(chunk, encoding);
          if (this.encoding) chunk = chunk.toString(this.encoding);
        }
      } else if (ArrayBuffer.isView(chunk)) chunk = asBuffer(chunk);
      else if (chunk !== undefined) return this.#refuse(invalidChunk(chunk));
      if (!chunk?.length) return this.#hasRoom();
    }
    if (this.endEmitted) fail(this.#stream, errors.unshiftAfterEnd());
    else if (this.destroyed || this.errored) return false;
    else return this.#accept(chunk, "unshift");
    return this.#hasRoom();
  }

  /** @param {Error} error */
  #refuse(error) {
    fail(this.#stream, error);
    return false;
  }

  #hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  #pushNothing() {
    this.reading = false;
    this.#readAheadSoon();
    return this.#hasRoom();
  }

  #pushEnd() {
    this.reading = false;
    if (this.ended) return false;
    const rest = this.decoder?.end();
    if (rest) {
      this.buffer.push(rest);
      this.length += this.sizeOf(rest);
    }
    this.ended = true;
    if (this.sync) this.#announceSoon();
    else {
      this.needReadable = false;
      this.emittedReadable = true;
      this.#announce();
    }
    return false;
  }

  /** @param {any} chunk @param {"push" | "unshift"} method */
  #accept(chunk, method) {
    if (this.flowing && !this.sync && this.length === 0 && this.dataListening) {
      this.#awaited?.clear();
      this.#emitData(chunk);
    } else {
      this.length += this.sizeOf(chunk);
      this.buffer[method](chunk);
      if (this.needReadable) this.#announceSoon();
    }
    this.#readAheadSoon();
    return this.#hasRoom();
  }

  /** Fills the buffer up to the high-water mark, on the next tick. */
  #readAheadSoon() {
    if (this.readingMore || this.reading || !this.constructed) return;
    this.readingMore = true;
    nextTick(() => {
      while (!this.ended && !this.reading) {
        const before = this.length;
        if (before >= this.highWaterMark && !(this.flowing && before === 0)) break;
        this.#stream.read(0);
        if (this.length === before) break;
      }
      this.readingMore = false;
    });
  }

  #askSource() {
    this.reading = this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.#stream._read(this.highWaterMark);
    } catch (error) {
      fail(this.#stream, error);
    }
    this.sync = false;
  }

  // ---- To the consumer ----

  /** @param {number} wanted NaN for "whatever there is". 0 only sets the source going. */
  read(wanted) {
    if (wanted > this.highWaterMark) {
      if (wanted > LARGEST_READ) throw outOfRange("size", "<= 1GiB", wanted);
      this.highWaterMark = 2 ** (32 - Math.clz32(wanted - 1));
    }
    if (wanted !== 0) this.emittedReadable = false;
    else if (this.needReadable && (this.ended || this.length >= (this.highWaterMark || 1))) {
      if (this.length === 0) this.#endSoon();
      else this.#announceSoon();
      return null;
    }

    let size = this.#available(wanted);
    if (size === 0 && this.ended) {
      if (this.length === 0) this.#endSoon();
      return null;
    }
    const runsLow = this.needReadable || this.length === 0 || this.length - size < this.highWaterMark;
    if (runsLow && this.constructed && !(this.ended || this.reading || this.destroyed || this.errored)) {
      this.#askSource();
      if (!this.reading) size = this.#available(wanted);
    }

    const chunk = size > 0 ? this.#take(size) : null;
    if (chunk === null) {
      if (this.length <= this.highWaterMark) this.needReadable = true;
    } else {
      this.length -= size;
      this.#awaited?.clear();
    }
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (wanted !== size) this.#endSoon();
    }
    if (chunk !== null && !this.errorEmitted && !this.closeEmitted) this.#emitData(chunk);
    return chunk;
  }

  /**
   * How much a read would get now.
   * @param {number} wanted
   */
  #available(wanted) {
    if (wanted <= 0 || (this.length === 0 && this.ended)) return 0;
    if (this.objectMode) return 1;
    if (Number.isNaN(wanted)) return this.flowing && this.length > 0 ? this.buffer[0].length : this.length;
    if (wanted <= this.length) return wanted;
    return this.ended ? this.length : 0;
  }

  /** @param {number} size */
  #take(size) {
    const { buffer } = this;
    if (this.length === 0) return null;
    if (this.objectMode) return buffer.shift();
    let [count, missing] = [0, size];
    while (missing > 0 && buffer[count].length <= missing) missing -= buffer[count++].length;
    // One splice, since each `shift` would move all the chunks that are left.
    const parts = buffer.splice(0, count);
    if (missing > 0) {
      parts.push(buffer[0].slice(0, missing));
      buffer[0] = buffer[0].slice(missing);
    }
    if (this.decoder) return parts.join("");
    return parts.length === 1 ? parts[0] : Buffer.concat(parts, size);
  }

  /** @param {unknown} chunk */
  #emitData(chunk) {
    this.dataEmitted = true;
    this.#stream.emit("data", chunk);
  }

  #announceSoon() {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    nextTick(() => this.#announce());
  }

  #announce() {
    if (!this.destroyed && !this.errored && (this.length > 0 || this.ended)) {
      this.#stream.emit("readable");
      this.emittedReadable = false;
    }
    if (!this.flowing && !this.ended && this.length <= this.highWaterMark) this.needReadable = true;
    this.#flow();
  }

  #flow() {
    while (this.flowing && this.#stream.read() !== null);
  }

  resume() {
    if (this.destroyed) return;
    if (!this.flowing) {
      // A `readable` listener means that its owner calls `read`, so the data may not flow past it.
      this.flowing = !this.readableListening;
      if (!this.resumeScheduled) nextTick(() => this.#startFlowing());
      this.resumeScheduled = true;
    }
    this.paused = false;
  }

  #startFlowing() {
    const stream = this.#stream;
    if (!this.reading) stream.read(0);
    this.resumeScheduled = false;
    stream.emit("resume");
    this.#flow();
    if (this.flowing && !this.reading) stream.read(0);
  }

  pause() {
    if (this.destroyed) return;
    if (this.flowing !== false) {
      this.flowing = false;
      this.#stream.emit("pause");
    }
    this.paused = true;
  }

  onDataListener() {
    this.dataListening = true;
    if (this.#stream.listenerCount("readable") > 0) this.readableListening = true;
    if (this.flowing !== false) this.#stream.resume();
  }

  onReadableListener() {
    if (this.endEmitted || this.readableListening) return;
    this.readableListening = this.needReadable = true;
    this.flowing = this.emittedReadable = false;
    if (this.length > 0) this.#announceSoon();
    else if (!this.reading) nextTick(() => this.#stream.read(0));
  }

  /** Waits a tick, so that `once("readable")` can be renewed without the data starting to flow. */
  onReadableListenerRemoved() {
    nextTick(() => {
      const stream = this.#stream;
      this.readableListening = stream.listenerCount("readable") > 0;
      if (this.resumeScheduled && this.paused === false) this.flowing = true;
      else if (this.dataListening) stream.resume();
      else if (!this.readableListening) this.flowing = null;
    });
  }

  #endSoon() {
    if (this.endEmitted) return;
    this.ended = true;
    nextTick(() => this.#end());
  }

  #end() {
    // The consumer may have put data back in the meantime.
    if (this.errored || this.closeEmitted || this.endEmitted || this.length > 0) return;
    const stream = this.#stream;
    this.endEmitted = true;
    stream.emit("end");
    const other = stream._writableState;
    if (stream.writable && stream.allowHalfOpen === false) {
      nextTick(() => stream.writable && !stream.writableEnded && !stream.destroyed && stream.end());
    } else if (this.autoDestroy) {
      if (!other || (other.autoDestroy && (other.finished || other.writable === false))) stream.destroy();
    }
  }
}

module.exports = { ReadableSide };

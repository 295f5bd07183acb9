// A pull-into descriptor: the buffer that a read has given to a byte stream, and how much of it is filled.
// https://streams.spec.whatwg.org/#pull-into-descriptor

const { Uint8Array, transferBuffer } = require("runtime/intrinsics");
const { typeOfView } = require("runtime/streams/views");

class PullInto {
  bytesFilled = 0;
  /** Set once its reader was released: what is written to it then goes to the stream's queue. */
  orphaned = false;

  /**
   * Detaches the view's buffer.
   * @param {import("runtime/streams/views").View} view
   * @param {number} minimumElements
   */
  constructor(view, minimumElements) {
    this.viewType = typeOfView(view);
    this.elementSize = this.viewType.BYTES_PER_ELEMENT ?? 1;
    this.minimumFill = minimumElements * this.elementSize;
    this.byteOffset = view.byteOffset;
    this.byteLength = view.byteLength;
    this.bufferByteLength = view.buffer.byteLength;
    /** @type {ArrayBuffer} */
    this.buffer = transferBuffer(view.buffer);
  }

  /** The bytes of an element that is only partly written. */
  get remainder() {
    return this.bytesFilled % this.elementSize;
  }

  /** @param {number} count */
  lastFilledBytes(count) {
    return new Uint8Array(this.buffer, this.byteOffset + this.bytesFilled - count, count);
  }

  unfilledBytes() {
    return new Uint8Array(
      this.buffer,
      this.byteOffset + this.bytesFilled,
      this.byteLength - this.bytesFilled,
    );
  }

  /** Takes the memory back from whoever was given a view of it. */
  reclaim() {
    this.buffer = transferBuffer(this.buffer);
  }

  /** What the read results in. */
  toView() {
    return new this.viewType(
      transferBuffer(this.buffer),
      this.byteOffset,
      this.bytesFilled / this.elementSize,
    );
  }
}

module.exports = { PullInto };

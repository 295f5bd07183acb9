// DEFLATE packs numbers into bytes from the lowest bit up.

/** What a reader throws when its input ends too soon. More may come, so it is no error yet. */
const STARVED = Symbol("starved");

/** @type {(first: Uint8Array, second: Uint8Array) => Uint8Array} */
function joined(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

class BitReader {
  /** @type {Uint8Array} */
  #bytes = new Uint8Array(0);
  #index = 0;
  #bit = 0;
  #markedIndex = 0;
  #markedBit = 0;

  /** @param {Uint8Array} bytes */
  append(bytes) {
    this.#bytes = joined(this.#bytes.subarray(this.#index), bytes);
    this.#index = 0;
  }

  /** Notes where to go on from, should the input end before the next mark. */
  mark() {
    this.#markedIndex = this.#index;
    this.#markedBit = this.#bit;
  }

  rewind() {
    this.#index = this.#markedIndex;
    this.#bit = this.#markedBit;
  }

  /** At least the next 16 bits, with zeros beyond the end. */
  peek() {
    const bytes = this.#bytes;
    const index = this.#index;
    return (bytes[index] | (bytes[index + 1] << 8) | (bytes[index + 2] << 16)) >> this.#bit;
  }

  /** @param {number} count */
  skip(count) {
    const bits = this.#bit + count;
    this.#index += bits >> 3;
    this.#bit = bits & 7;
    if (this.#index + (bits & 7 ? 1 : 0) > this.#bytes.length) throw STARVED;
  }

  /** @param {number} count At most 16. */
  read(count) {
    const value = this.peek() & ((1 << count) - 1);
    this.skip(count);
    return value;
  }

  skipToByte() {
    this.skip(-this.#bit & 7);
  }

  /** @param {number} most At least one byte is given. */
  readBytes(most) {
    const bytes = this.#bytes.subarray(this.#index, this.#index + most);
    if (bytes.length === 0) throw STARVED;
    this.#index += bytes.length;
    return bytes;
  }

  get bytesLeft() {
    return this.#bytes.length - this.#index;
  }
}

class BitWriter {
  /** @type {number[]} */
  #bytes = [];
  #pending = 0;
  #pendingCount = 0;

  /** @type {(value: number, count: number) => void} */
  write(value, count) {
    this.#pending |= value << this.#pendingCount;
    for (this.#pendingCount += count; this.#pendingCount >= 8; this.#pendingCount -= 8) {
      this.#bytes.push(this.#pending & 0xff);
      this.#pending >>= 8;
    }
  }

  /** @param {Iterable<number>} bytes They start at a whole byte. */
  writeBytes(bytes) {
    this.write(0, -this.#pendingCount & 7);
    for (const byte of bytes) this.#bytes.push(byte);
  }

  /** The whole bytes that were written since the last call. */
  take() {
    return new Uint8Array(this.#bytes.splice(0));
  }
}

module.exports = { BitReader, BitWriter, STARVED, joined };

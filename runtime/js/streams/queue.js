// https://streams.spec.whatwg.org/#queue-with-sizes

const { RangeError } = require("runtime/intrinsics");

/**
 * @template T
 * @typedef {{ value: T, size: number, next: Link<T> | null }} Link
 */

/** @template T */
class Queue {
  length = 0;
  totalSize = 0;
  /** @type {Link<T> | null} */
  #first = null;
  /** @type {Link<T> | null} */
  #last = null;

  /** @param {T} value */
  push(value, size = 0) {
    if (!(size >= 0 && size < Infinity)) {
      throw new RangeError("The size of a chunk must be a finite number that is not negative.");
    }
    const link = { value, size, next: null };
    if (this.#last) this.#last.next = link;
    else this.#first = link;
    this.#last = link;
    this.length++;
    this.totalSize += size;
  }

  /** The queue must not be empty. */
  peek() {
    return /** @type {Link<T>} */ (this.#first).value;
  }

  /** The queue must not be empty. */
  shift() {
    const { value, size, next } = /** @type {Link<T>} */ (this.#first);
    this.#first = next;
    if (!next) this.#last = null;
    this.length--;
    // Rounding can take the sum below zero.
    this.totalSize = this.totalSize > size ? this.totalSize - size : 0;
    return value;
  }

  clear() {
    this.#first = this.#last = null;
    this.length = this.totalSize = 0;
  }

  /**
   * Empties the queue, and then visits what it held.
   * @param {(value: T) => void} visit
   */
  drain(visit) {
    let link = this.#first;
    this.clear();
    for (; link; link = link.next) visit(link.value);
  }
}

module.exports = { Queue };

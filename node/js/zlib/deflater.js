// Compression. Input is held back until it fills a block or is flushed.

const { BitWriter, joined } = require("node/zlib/bits");
const { writeBlock, writeStored } = require("node/zlib/blocks");
const { WINDOW } = require("node/zlib/codes");
const { Z_FINISH, Z_FULL_FLUSH, Z_NO_FLUSH } = require("node/zlib/constants");
const { findMatches } = require("node/zlib/matches");

/** The most that a stored block holds, so that any block can fall back on being one. */
const BLOCK_SIZE = 0xffff;
const NOTHING = new Uint8Array(0);

class Deflater {
  #output = new BitWriter();
  #held = new Uint8Array(BLOCK_SIZE);
  #heldCount = 0;
  /** @type {Uint8Array} */
  #window = NOTHING;
  #container;
  #level;
  #checksum;
  #size = 0;
  isComplete = false;
  hasLeftovers = false;

  /**
   * @param {import("node/zlib/containers").Container} container
   * @param {number} level From 0, which only stores, to 9.
   */
  constructor(container, level) {
    this.#container = container;
    this.#level = level;
    this.#checksum = container.checksum(NOTHING);
    this.#output.writeBytes(container.header(level));
  }

  /**
   * @param {Uint8Array} bytes
   * @param {number} flush
   */
  *process(bytes, flush) {
    if (this.isComplete) return;
    for (let at = 0; at < bytes.length;) {
      if (this.#heldCount === BLOCK_SIZE) {
        this.#writeHeld(false);
        yield this.#output.take();
      }
      const part = bytes.subarray(at, at + BLOCK_SIZE - this.#heldCount);
      this.#held.set(part, this.#heldCount);
      this.#heldCount += part.length;
      at += part.length;
    }
    if (flush === Z_FINISH) this.#finish();
    else if (flush !== Z_NO_FLUSH) this.#flush(flush);
    const rest = this.#output.take();
    if (rest.length > 0) yield rest;
  }

  /** @param {boolean} isLast */
  #writeHeld(isLast) {
    const bytes = this.#held.subarray(0, this.#heldCount);
    this.#heldCount = 0;
    this.#checksum = this.#container.checksum(bytes, this.#checksum);
    this.#size += bytes.length;
    if (this.#level === 0) return writeStored(this.#output, bytes, isLast);
    const known = joined(this.#window, bytes);
    writeBlock(this.#output, bytes, findMatches(known, this.#window.length, this.#level ** 2), isLast);
    this.#window = known.subarray(-WINDOW);
  }

  /** @param {number} kind */
  #flush(kind) {
    if (this.#heldCount > 0) this.#writeHeld(false);
    // An empty stored block ends on a whole byte, so no bit stays behind.
    writeStored(this.#output, NOTHING, false);
    if (kind === Z_FULL_FLUSH) this.#window = NOTHING;
  }

  #finish() {
    this.#writeHeld(true);
    this.#output.writeBytes(this.#container.trailer(this.#checksum, this.#size));
    this.isComplete = true;
  }
}

exports.Deflater = Deflater;

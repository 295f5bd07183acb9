// Decompression, as a machine whose every step reads one header or one symbol. A step changes
// nothing until it has read all that it needs, so if the input ends it can be taken again later.

const { BitReader, STARVED } = require("node/zlib/bits");
const codes = require("node/zlib/codes");
const { dataError, detectContainer, gzip } = require("node/zlib/containers");

const { BLOCK, DISTANCES, END_OF_BLOCK, FIRST_LENGTH, FIRST_REPEAT, LENGTHS, LONGEST_MATCH, WINDOW } = codes;

/** @typedef {import("node/zlib/containers").Container} Container */

/**
 * Maps the next bits of the input to `symbol << 4 | length`, or to 0 where no code begins so.
 * @type {(lengths: Uint8Array, fault?: string) => Uint16Array}
 */
function tableFor(lengths, fault = "") {
  const bits = codes.codesFor(lengths);
  if (!bits) throw dataError(fault);
  const table = new Uint16Array(1 << Math.max(...lengths));
  lengths.forEach((length, symbol) => {
    if (length === 0) return;
    for (let at = bits[symbol]; at < table.length; at += 1 << length) table[at] = (symbol << 4) | length;
  });
  return table;
}

const FIXED_TABLES = [tableFor(codes.FIXED_LITERALS), tableFor(codes.FIXED_DISTANCES)];

class Inflater {
  #input = new BitReader();
  /** The window that matches copy from, followed by the output that has not been taken. */
  #output;
  #end = 0;
  #taken = 0;
  #chunkSize;
  #container;
  /** @type {number | undefined} */
  #checksum;
  #size = 0;
  #isLastBlock = false;
  #storedLeft = 0;
  #tables = FIXED_TABLES;
  /** @type {(() => void) | undefined} */
  #step = this.#readHeader;

  /**
   * @param {Container | undefined} container Undefined for either gzip or zlib.
   * @param {number} chunkSize
   */
  constructor(container, chunkSize) {
    this.#container = container;
    this.#chunkSize = chunkSize;
    this.#output = new Uint8Array(2 * WINDOW + chunkSize + LONGEST_MATCH);
  }

  /** Whether the data may end here. */
  get isComplete() {
    return !this.#step || this.#step === this.#lookForMember;
  }

  /** Whether the data has ended, and something else follows it. */
  get hasLeftovers() {
    return !this.#step && this.#input.bytesLeft > 0;
  }

  /**
   * Works only as far as it is asked to, since a little input can make very much output.
   * @param {Uint8Array} bytes
   */
  *process(bytes) {
    if (this.hasLeftovers) return;
    this.#input.append(bytes);
    for (let isStarved = false; this.#step && !isStarved;) {
      isStarved = !this.#fillChunk();
      if (this.#end > this.#taken) yield this.#takeChunk();
    }
  }

  /** False if the input ran out. Stops before a trailer too, which checks what has been taken. */
  #fillChunk() {
    try {
      do {
        this.#input.mark();
        this.#step?.();
      } while (this.#step && this.#step !== this.#readTrailer && this.#end - this.#taken < this.#chunkSize);
      return true;
    } catch (thrown) {
      if (thrown !== STARVED) throw thrown;
      this.#input.rewind();
      return false;
    }
  }

  #takeChunk() {
    const chunk = this.#output.slice(this.#taken, this.#end);
    this.#checksum = this.#container?.checksum(chunk, this.#checksum);
    this.#size += chunk.length;
    if (this.#end > 2 * WINDOW) {
      this.#output.copyWithin(0, this.#end - WINDOW, this.#end);
      this.#end = WINDOW;
    }
    this.#taken = this.#end;
    return chunk;
  }

  #readHeader() {
    const container = this.#container ?? detectContainer(this.#input);
    container.readHeader(this.#input);
    this.#container = container;
    this.#checksum = container.checksum(new Uint8Array(0));
    this.#size = this.#end = this.#taken = 0;
    this.#step = this.#readBlockHeader;
  }

  #readBlockHeader() {
    const input = this.#input;
    this.#isLastBlock = input.read(1) === 1;
    const type = input.read(2);
    if (type > BLOCK.dynamic) throw dataError("invalid block type");
    if (type === BLOCK.stored) {
      input.skipToByte();
      this.#storedLeft = input.read(16);
      if (input.read(16) !== (this.#storedLeft ^ 0xffff)) throw dataError("invalid stored block lengths");
    } else this.#tables = type === BLOCK.fixed ? FIXED_TABLES : this.#readTables();
    this.#step = type === BLOCK.stored ? this.#copyStored : this.#readLiteralOrMatch;
  }

  #readTables() {
    const input = this.#input;
    const [literalCount, distanceCount] = [input.read(5) + FIRST_LENGTH, input.read(5) + 1];
    const listed = codes.LENGTH_ORDER.slice(0, input.read(4) + 4);
    if (literalCount > FIRST_LENGTH + LENGTHS.length || distanceCount > DISTANCES.length)
      throw dataError("too many length or distance symbols");
    const lengthsOfLengths = new Uint8Array(codes.LENGTH_ORDER.length);
    for (const symbol of listed) lengthsOfLengths[symbol] = input.read(3);
    const table = tableFor(lengthsOfLengths, "invalid code lengths set");

    const lengths = new Uint8Array(literalCount + distanceCount);
    for (let at = 0; at < lengths.length;) {
      const symbol = this.#readSymbol(table, "invalid code lengths set");
      const repeat = codes.REPEATS[symbol - FIRST_REPEAT];
      const count = repeat ? repeat.base + input.read(repeat.extra) : 1;
      const length = !repeat ? symbol : symbol === FIRST_REPEAT ? lengths[at - 1] : 0;
      if (length === undefined || at + count > lengths.length) throw dataError("invalid bit length repeat");
      lengths.fill(length, at, (at += count));
    }
    if (lengths[END_OF_BLOCK] === 0) throw dataError("invalid code -- missing end-of-block");
    return [
      tableFor(lengths.subarray(0, literalCount), "invalid literal/lengths set"),
      tableFor(lengths.subarray(literalCount), "invalid distances set"),
    ];
  }

  /** @type {(table: Uint16Array, fault: string) => number} */
  #readSymbol(table, fault) {
    const entry = table[this.#input.peek() & (table.length - 1)];
    if (entry === 0) throw dataError(fault);
    this.#input.skip(entry & 0xf);
    return entry >> 4;
  }

  #readLiteralOrMatch() {
    const output = this.#output;
    const symbol = this.#readSymbol(this.#tables[0], "invalid literal/length code");
    if (symbol < END_OF_BLOCK) return void (output[this.#end++] = symbol);
    if (symbol === END_OF_BLOCK) return this.#endBlock();

    const length = this.#readInRange(LENGTHS[symbol - FIRST_LENGTH], "invalid literal/length code");
    const fault = "invalid distance code";
    const distance = this.#readInRange(DISTANCES[this.#readSymbol(this.#tables[1], fault)], fault);
    let end = this.#end;
    if (distance > end) throw dataError("invalid distance too far back");
    // Byte by byte, because a match may copy what it has just written.
    for (this.#end += length; end < this.#end; end++) output[end] = output[end - distance];
  }

  /** @type {(range: { base: number, extra: number } | undefined, fault: string) => number} */
  #readInRange(range, fault) {
    if (!range) throw dataError(fault);
    return range.base + this.#input.read(range.extra);
  }

  #copyStored() {
    if (this.#storedLeft === 0) return this.#endBlock();
    const room = this.#taken + this.#chunkSize - this.#end;
    const bytes = this.#input.readBytes(Math.min(this.#storedLeft, room));
    this.#output.set(bytes, this.#end);
    this.#end += bytes.length;
    this.#storedLeft -= bytes.length;
  }

  #endBlock() {
    this.#step = this.#isLastBlock ? this.#readTrailer : this.#readBlockHeader;
  }

  #readTrailer() {
    this.#input.skipToByte();
    this.#container?.trailer(this.#checksum ?? 0, this.#size).forEach((byte, index) => {
      if (this.#input.read(8) !== byte) throw dataError(`incorrect ${index < 4 ? "data" : "length"} check`);
    });
    this.#step = this.#container === gzip ? this.#lookForMember : undefined;
  }

  /** A gzip file may be several in a row, or be padded with zeros. */
  #lookForMember() {
    const isPadding = this.#input.read(8) === 0;
    this.#input.rewind();
    this.#step = isPadding ? undefined : this.#readHeader;
  }
}

exports.Inflater = Inflater;

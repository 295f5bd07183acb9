// The second half of compression: literals and matches are written in whichever kind of block is shortest.

const codes = require("node/zlib/codes");

const { BLOCK, DISTANCES, END_OF_BLOCK, FIRST_LENGTH, FIRST_REPEAT, LENGTHS, LENGTH_ORDER, REPEATS } = codes;

/** @typedef {InstanceType<typeof import("node/zlib/bits").BitWriter>} BitWriter */
/** @typedef {[value: number, bits: number]} Field */

/** @type {(ranges: { base: number }[], highest: number) => Uint8Array} */
function symbolsByValue(ranges, highest) {
  const symbols = new Uint8Array(highest + 1);
  ranges.forEach(({ base }, symbol) => symbols.fill(symbol, base));
  return symbols;
}

const LENGTH_SYMBOLS = symbolsByValue(LENGTHS, codes.LONGEST_MATCH);
const DISTANCE_SYMBOLS = symbolsByValue(DISTANCES, codes.WINDOW);

/** @param {Uint8Array} lengths They come from Huffman's algorithm, so they are possible. */
const codesFor = (lengths) => /** @type {Uint16Array} */ (codes.codesFor(lengths));

/** @type {(output: BitWriter, bytes: Uint8Array, isLast: boolean) => void} */
function writeStored(output, bytes, isLast) {
  output.write((BLOCK.stored << 1) | Number(isLast), 3);
  const size = [bytes.length & 0xff, bytes.length >> 8];
  output.writeBytes([...size, ...size.map((byte) => byte ^ 0xff)]);
  output.writeBytes(bytes);
}

/**
 * How a dynamic block tells its two codes: their lengths, with runs shortened, in a third code.
 * @type {(literals: Uint8Array, distances: Uint8Array) => Field[]}
 */
function describeCodes(literals, distances) {
  const [literalsUsed, distancesUsed] = [literals, distances].map((lengths) =>
    lengths.subarray(0, lengths.findLastIndex(Boolean) + 1),
  );
  const lengths = [...literalsUsed, ...distancesUsed];
  const counts = new Uint16Array(LENGTH_ORDER.length);
  /** @type {{ symbol: number, extra: Field }[]} */
  const runs = [];
  for (let at = 0; at < lengths.length;) {
    let run = 1;
    while (lengths[at + run] === lengths[at]) run++;
    const kind = lengths[at] > 0 ? 0 : run < REPEATS[2].base ? 1 : 2;
    const { base, extra } = REPEATS[kind];
    const repeats = run >= base && (kind > 0 || lengths[at - 1] === lengths[at]);
    const count = repeats ? Math.min(run, base + (1 << extra) - 1) : 1;
    const symbol = repeats ? FIRST_REPEAT + kind : lengths[at];
    runs.push({ symbol, extra: repeats ? [count - base, extra] : [0, 0] });
    counts[symbol]++;
    at += count;
  }
  const runLengths = codes.lengthsFor(counts, 7);
  const runCodes = codesFor(runLengths);
  const listed = LENGTH_ORDER.slice(0, LENGTH_ORDER.findLastIndex((symbol) => runLengths[symbol]) + 1);
  return /** @type {Field[]} */ ([
    [literalsUsed.length - FIRST_LENGTH, 5],
    [distancesUsed.length - 1, 5],
    [listed.length - 4, 4],
    ...listed.map((symbol) => [runLengths[symbol], 3]),
    ...runs.flatMap(({ symbol, extra }) => [[runCodes[symbol], runLengths[symbol]], extra]),
  ]);
}

/** @type {(output: BitWriter, tokens: number[], literals: Uint8Array, distances: Uint8Array) => void} */
function writeTokens(output, tokens, literals, distances) {
  const [literalCodes, distanceCodes] = [codesFor(literals), codesFor(distances)];
  for (const token of tokens) {
    if (token < END_OF_BLOCK) {
      output.write(literalCodes[token], literals[token]);
      continue;
    }
    const length = token & 0x1ff;
    const lengthSymbol = LENGTH_SYMBOLS[length];
    output.write(literalCodes[FIRST_LENGTH + lengthSymbol], literals[FIRST_LENGTH + lengthSymbol]);
    output.write(length - LENGTHS[lengthSymbol].base, LENGTHS[lengthSymbol].extra);
    const distance = token >> 9;
    const distanceSymbol = DISTANCE_SYMBOLS[distance];
    output.write(distanceCodes[distanceSymbol], distances[distanceSymbol]);
    output.write(distance - DISTANCES[distanceSymbol].base, DISTANCES[distanceSymbol].extra);
  }
  output.write(literalCodes[END_OF_BLOCK], literals[END_OF_BLOCK]);
}

/** @param {number[]} tokens */
function countSymbols(tokens) {
  const literalCounts = new Uint32Array(FIRST_LENGTH + LENGTHS.length);
  const distanceCounts = new Uint32Array(DISTANCES.length);
  literalCounts[END_OF_BLOCK] = 1;
  for (const token of tokens) {
    literalCounts[token < END_OF_BLOCK ? token : FIRST_LENGTH + LENGTH_SYMBOLS[token & 0x1ff]]++;
    if (token > END_OF_BLOCK) distanceCounts[DISTANCE_SYMBOLS[token >> 9]]++;
  }
  return { literalCounts, distanceCounts };
}

/** @type {(output: BitWriter, bytes: Uint8Array, tokens: number[], isLast: boolean) => void} */
function writeBlock(output, bytes, tokens, isLast) {
  const { literalCounts, distanceCounts } = countSymbols(tokens);
  /** @type {(type: number, literals: Uint8Array, distances: Uint8Array) => any} */
  const candidate = (type, literals, distances) => {
    const header = type === BLOCK.dynamic ? describeCodes(literals, distances) : [];
    let bits = header.reduce((sum, field) => sum + field[1], 0);
    literalCounts.forEach((count, symbol) => {
      bits += count * (literals[symbol] + (LENGTHS[symbol - FIRST_LENGTH]?.extra ?? 0));
    });
    distanceCounts.forEach(
      (count, symbol) => (bits += count * (distances[symbol] + DISTANCES[symbol].extra)),
    );
    return { type, literals, distances, header, bits };
  };
  const fixed = candidate(BLOCK.fixed, codes.FIXED_LITERALS, codes.FIXED_DISTANCES);
  const dynamic = candidate(
    BLOCK.dynamic,
    codes.lengthsFor(literalCounts, 15),
    codes.lengthsFor(distanceCounts, 15),
  );
  const { type, literals, distances, header, bits } = dynamic.bits < fixed.bits ? dynamic : fixed;
  if (bits > (bytes.length + 4) * 8) return writeStored(output, bytes, isLast);
  output.write((type << 1) | Number(isLast), 3);
  for (const [value, count] of header) output.write(value, count);
  writeTokens(output, tokens, literals, distances);
}

module.exports = { writeBlock, writeStored };

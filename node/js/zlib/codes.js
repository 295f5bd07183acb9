// The alphabets and Huffman codes of DEFLATE, which both directions need.
// https://www.rfc-editor.org/rfc/rfc1951#section-3.2

const WINDOW = 32768;
const END_OF_BLOCK = 256;
const FIRST_LENGTH = 257;
const LONGEST_MATCH = 258;
const BLOCK = { stored: 0, fixed: 1, dynamic: 2 };

/** The order in which a dynamic block lists the lengths of the code that its other lengths are written in. */
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/**
 * Each symbol stands for a range of numbers, in which extra bits pick one. After two groups of
 * symbols with none, each group has one extra bit more.
 * @type {(count: number, first: number, group: number) => { base: number, extra: number }[]}
 */
function ranges(count, first, group) {
  let base = first;
  return Array.from({ length: count }, (_, symbol) => {
    const range = { base, extra: Math.max(Math.floor(symbol / group) - 1, 0) };
    base += 1 << range.extra;
    return range;
  });
}

const LENGTHS = [...ranges(28, 3, 4), { base: LONGEST_MATCH, extra: 0 }];
const DISTANCES = ranges(30, 1, 2);
/** Symbols 16, 17 and 18 among the code lengths: the last length again, some zeros, many zeros. */
const REPEATS = [
  { base: 3, extra: 2 },
  { base: 3, extra: 3 },
  { base: 11, extra: 7 },
];
const FIRST_REPEAT = 16;

const FIXED_LITERALS = new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280);
const FIXED_DISTANCES = new Uint8Array(32).fill(5);

/**
 * Each symbol's code, given the lengths, with its bits in the order of the stream.
 * Undefined if there are more codes than such lengths allow.
 * @param {Uint8Array} lengths
 */
function codesFor(lengths) {
  const counts = new Uint16Array(16);
  for (const length of lengths) if (length > 0) counts[length]++;
  const next = new Uint32Array(16);
  for (let length = 1; length < 16; length++) {
    next[length] = (next[length - 1] + counts[length - 1]) << 1;
    if (next[length] + counts[length] > 1 << length) return undefined;
  }
  return Uint16Array.from(lengths, (length) => {
    let reversed = 0;
    for (let bit = 0, code = next[length]++; bit < length; bit++, code >>= 1)
      reversed = (reversed << 1) | (code & 1);
    return reversed;
  });
}

/**
 * Huffman's algorithm. If a code comes out too long, the counts are evened out and it runs again.
 * @type {(counts: ArrayLike<number>, longest: number) => Uint8Array}
 */
function lengthsFor(counts, longest) {
  const all = Array.from(counts, (weight, symbol) => ({ weight, symbols: [symbol] }));
  all.sort((a, b) => b.weight - a.weight);
  // A complete code has two symbols at least.
  const trees = all.filter(({ weight }, index) => weight > 0 || index < 2);
  const lengths = new Uint8Array(counts.length);
  while (trees.length > 1) {
    const [a, b] = trees.splice(-2);
    const joined = { weight: a.weight + b.weight, symbols: a.symbols.concat(b.symbols) };
    for (const symbol of joined.symbols) lengths[symbol]++;
    trees.splice(trees.findLastIndex(({ weight }) => weight > joined.weight) + 1, 0, joined);
  }
  if (lengths.every((length) => length <= longest)) return lengths;
  const halved = Array.from(counts, (count) => Math.ceil(count / 2));
  return lengthsFor(halved, longest);
}

module.exports = {
  BLOCK,
  DISTANCES,
  END_OF_BLOCK,
  FIRST_LENGTH,
  FIRST_REPEAT,
  FIXED_DISTANCES,
  FIXED_LITERALS,
  LENGTHS,
  LENGTH_ORDER,
  LONGEST_MATCH,
  REPEATS,
  WINDOW,
  codesFor,
  lengthsFor,
};

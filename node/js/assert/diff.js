/** Beyond this many pairs of lines, the search for the shortest difference is given up. */
const LARGEST_TABLE = 1_000_000;

/**
 * For each pair of positions, the length of the longest common subsequence from there on.
 * @type {(left: string[], right: string[]) => (row: number, column: number) => number}
 */
function commonLengths(left, right) {
  const width = right.length + 1;
  if ((left.length + 1) * width > LARGEST_TABLE) return () => 0;
  const table = new Uint32Array((left.length + 1) * width);
  for (let row = left.length - 1; row >= 0; row--) {
    for (let column = right.length - 1; column >= 0; column--) {
      const at = row * width + column;
      table[at] =
        left[row] === right[column] ? table[at + width + 1] + 1 : Math.max(table[at + width], table[at + 1]);
    }
  }
  return (row, column) => table[row * width + column];
}

/**
 * Marks the lines that only `actual` has with "+", and those that only `expected` has with "-".
 * @type {(actual: string[], expected: string[]) => string[]}
 */
function diffLines(actual, expected) {
  // A trailing comma does not make two lines different.
  const [left, right] = [actual, expected].map((lines) => lines.map((line) => line.replace(/,$/, "")));
  const common = commonLengths(left, right);
  const lines = [];
  for (let row = 0, column = 0; row < left.length || column < right.length;) {
    if (left[row] === right[column]) {
      lines.push(`  ${actual[row].endsWith(",") ? actual[row] : expected[column]}`);
      row++;
      column++;
    } else if (
      column === right.length ||
      (row < left.length && common(row + 1, column) >= common(row, column + 1))
    ) {
      lines.push(`+ ${actual[row++]}`);
    } else {
      lines.push(`- ${expected[column++]}`);
    }
  }
  return lines;
}

exports.diffLines = diffLines;

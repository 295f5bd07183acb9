// 4x4 matrices, each an array of 16 numbers, column after column.
// https://drafts.csswg.org/css-transforms-2/#mathematical-description

const { Math, Number } = require("runtime/intrinsics");

/** @typedef {readonly number[]} Matrix */

/** @type {Matrix} */
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** Where `a` to `f` stand among the sixteen. */
const FLAT = [0, 1, 4, 5, 12, 13];
const FOUR = [0, 1, 2, 3];

/** @type {(degrees: number) => number} */
const toRadians = (degrees) => (degrees * Math.PI) / 180;

/** @type {(degrees: number) => number[]} Exact for quarter turns. */
function sineAndCosine(degrees) {
  const both = [Math.sin(toRadians(degrees)), Math.cos(toRadians(degrees))];
  return degrees % 90 === 0 ? both.map((value) => Math.round(value) + 0) : both;
}

/** @type {(...abcdef: number[]) => Matrix} */
const affine = (a, b, c, d, e, f) => [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, e, f, 0, 1];

/** @type {(matrix: Matrix) => number[]} The reverse of `affine`. */
const flatten = (matrix) => FLAT.map((index) => matrix[index]);

const translation = (x = 0, y = 0, z = 0) => [...IDENTITY.slice(0, 12), x, y, z, 1];

const scaling = (x = 1, y = x, z = 1) => IDENTITY.with(0, x).with(5, y).with(10, z);

const skewing = (x = 0, y = 0) => affine(1, Math.tan(toRadians(y)), Math.tan(toRadians(x)), 1, 0, 0);

/** About the axis (x, y, z), by Rodrigues' formula. */
function rotation(degrees = 0, x = 0, y = 0, z = 1) {
  const length = Math.hypot(x, y, z);
  if (length === 0) return IDENTITY;
  const axis = [x / length, y / length, z / length];
  const [sine, cosine] = sineAndCosine(degrees);
  const cross = [0, axis[2], -axis[1], 0, -axis[2], 0, axis[0], 0, axis[1], -axis[0], 0];
  return IDENTITY.map((one, i) => {
    const outer = axis[i >> 2] * axis[i & 3];
    return i > 10 || i % 4 === 3 ? one : outer + (one - outer) * cosine + cross[i] * sine + 0;
  });
}

/** @type {(matrix: Matrix, vector: readonly number[]) => number[]} */
const applyTo = (matrix, vector) =>
  FOUR.map((row) => vector.reduce((sum, value, column) => sum + matrix[4 * column + row] * value, 0));

/** @type {(...matrices: Matrix[]) => Matrix} */
const product = (...matrices) =>
  matrices.reduce(
    (left, right) => FOUR.flatMap((i) => applyTo(left, right.slice(4 * i, 4 * i + 4))),
    IDENTITY,
  );

/** @type {(matrix: Matrix, x: number, y: number, z?: number) => Matrix} The same, about another origin. */
const about = (matrix, x, y, z = 0) => product(translation(x, y, z), matrix, translation(-x, -y, -z));

/** @type {(matrix: Matrix, column: number, row: number) => number} */
function cofactor(matrix, column, row) {
  const [a, b, c, d, e, f, g, h, i] = matrix.filter((_, at) => at >> 2 !== column && at % 4 !== row);
  return (-1) ** (column + row) * (a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g));
}

/** @type {(matrix: Matrix) => Matrix | undefined} */
function inverseOf(matrix) {
  const determinant = FOUR.reduce((sum, row) => sum + matrix[row] * cofactor(matrix, 0, row), 0);
  if (determinant === 0 || !Number.isFinite(determinant)) return undefined;
  return matrix.map((_, at) => cofactor(matrix, at % 4, at >> 2) / determinant + 0);
}

module.exports = {
  FLAT,
  IDENTITY,
  about,
  affine,
  applyTo,
  flatten,
  inverseOf,
  product,
  rotation,
  scaling,
  skewing,
  translation,
};

// Two-dimensional transforms, as the six numbers `a` to `f`.

/** @import { Matrix } from "renderer/canvas/drawing-natives" */

const IDENTITY = [1, 0, 0, 1, 0, 0];

/** @type {(outer: Matrix, inner: Matrix) => Matrix} */
const multiply = (outer, inner) => [
  outer[0] * inner[0] + outer[2] * inner[1],
  outer[1] * inner[0] + outer[3] * inner[1],
  outer[0] * inner[2] + outer[2] * inner[3],
  outer[1] * inner[2] + outer[3] * inner[3],
  outer[0] * inner[4] + outer[2] * inner[5] + outer[4],
  outer[1] * inner[4] + outer[3] * inner[5] + outer[5],
];

/** @type {(matrix: Matrix) => Matrix | undefined} */
function invert([a, b, c, d, e, f]) {
  const determinant = a * d - b * c;
  if (determinant === 0 || !Number.isFinite(determinant)) return undefined;
  return [d, -b, -c, a, c * f - d * e, b * e - a * f].map((value) => value / determinant);
}

/** @type {(matrix: Matrix, x: number, y: number) => [x: number, y: number]} */
const applyTo = (matrix, x, y) => [
  matrix[0] * x + matrix[2] * y + matrix[4],
  matrix[1] * x + matrix[3] * y + matrix[5],
];

/** @type {(x: number, y: number) => Matrix} */
const translation = (x, y) => [1, 0, 0, 1, x, y];

/** @type {(radians: number) => Matrix} */
const rotation = (radians) => [
  Math.cos(radians),
  Math.sin(radians),
  -Math.sin(radians),
  Math.cos(radians),
  0,
  0,
];

/** @type {(init: unknown, where: string) => Matrix} */
function fromDictionary(init, where) {
  const { values } = require("renderer/geometry/matrix").stateFromDictionary(init, where);
  return require("renderer/geometry/matrix-math").flatten(values);
}

module.exports = { IDENTITY, applyTo, fromDictionary, invert, multiply, rotation, translation };

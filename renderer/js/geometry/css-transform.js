// The matrix of a CSS transform list. https://drafts.fxtf.org/geometry/#dommatrix-parse

const { getDeclaration, setDeclaration } = require("renderer/native");
const { Math } = require("runtime/intrinsics");
const {
  IDENTITY,
  affine,
  product,
  rotation,
  scaling,
  skewing,
  translation,
} = require("renderer/geometry/matrix-math");
const { PIXELS_IN } = require("renderer/css/units");

/** @import { Matrix } from "renderer/geometry/matrix-math" */

/** @type {Record<string, number>} In pixels or degrees. A relative unit has no element to refer to. */
const UNITS = {
  ...PIXELS_IN,
  deg: 1,
  grad: 0.9,
  rad: 180 / Math.PI,
  turn: 360,
};

/** @type {Record<string, (...args: number[]) => Matrix>} */
const FUNCTIONS = {
  matrix: affine,
  matrix3d: (...values) => values,
  perspective: (depth) => IDENTITY.with(11, -1 / Math.max(depth, 1)),
  rotate: rotation,
  rotate3d: (x, y, z, angle) => rotation(angle, x, y, z),
  rotateX: (angle) => rotation(angle, 1, 0, 0),
  rotateY: (angle) => rotation(angle, 0, 1, 0),
  rotateZ: rotation,
  scale: scaling,
  scale3d: scaling,
  scaleX: (x) => scaling(x, 1),
  scaleY: (y) => scaling(1, y),
  scaleZ: (z) => scaling(1, 1, z),
  skew: skewing,
  skewX: skewing,
  skewY: (angle) => skewing(0, angle),
  translate: translation,
  translate3d: translation,
  translateX: translation,
  translateY: (y) => translation(0, y),
  translateZ: (z) => translation(0, 0, z),
};

const CALL = /(\w+)\((.*?)\)(?:\s+(?=\w)|\s*$)/g;
const PLAIN_CALLS = /^(\s*\w+\([^()]*\))+\s*$/;

/** @param {string} text */
function toAmount(text) {
  const [, number, unit] = /^\s*(?:calc\()?([-+.\de]*\d)([a-z]*)\)?$/.exec(text) ?? [];
  return +number * UNITS[unit];
}

/** @type {(list: string) => Matrix} It holds NaN if a name or an amount is not understood. */
const matrixOf = (list) =>
  product(
    ...[...list.matchAll(CALL)].map(
      ([, name, args]) => FUNCTIONS[name]?.(...args.split(",").map(toAmount)) ?? [NaN],
    ),
  );

/** @type {(text: string) => { values: Matrix, is2D: boolean } | undefined} */
function parseTransformList(text) {
  // The style engine checks the grammar, and gives back one spelling of it.
  const list = getDeclaration(setDeclaration("", "transform", text || "none", false) ?? "", "transform");
  if (list !== "none" && !list.endsWith(")")) return undefined;
  // That spelling keeps six digits, so the page's own comes first.
  const spellings = PLAIN_CALLS.test(text) ? [text, list] : [list];
  const values = spellings.map(matrixOf).find((matrix) => !matrix.includes(NaN));
  return values && { values, is2D: !/3d|(scale|translate)Z|rotate[XY]|perspective/.test(list) };
}

module.exports = { parseTransformList };

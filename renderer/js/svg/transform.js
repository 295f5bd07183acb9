// Reading the `transform` attribute. To change it, a page sets the attribute.
// https://svgwg.org/svg2-draft/coords.html#InterfaceSVGTransformList

const { getAttribute } = require("renderer/native");
const { Brand } = require("runtime/brand");
const { Math, Object, hasOwn } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor, requireArguments } = require("runtime/webidl");
const { IDENTITY, multiply } = require("renderer/canvas/affine");
const { setAttributeValue } = require("renderer/dom/attributes");
const { failure } = require("renderer/dom/errors");
const { DOMMatrix } = require("renderer/geometry/matrix");
const {
  about,
  affine,
  flatten,
  product,
  rotation,
  scaling,
  skewing,
  translation,
} = require("renderer/geometry/matrix-math");
const { defineAnimated } = require("renderer/svg/animated");
const { listOf, numbersIn } = require("renderer/svg/lists");

/** @import { Node } from "renderer/native" */
/** @import { Matrix } from "renderer/geometry/matrix-math" */

/** @typedef {{ type: number, angle: number, values: Matrix }} Transform */

/** @type {Record<string, [counts: number[], make: (...args: number[]) => Matrix]>} In the order of their constants. */
const FUNCTIONS = {
  matrix: [[6], affine],
  translate: [[1, 2], translation],
  scale: [[1, 2], scaling],
  rotate: [[1, 3], (angle, x = 0, y = 0) => about(rotation(angle), x, y)],
  skewX: [[1], skewing],
  skewY: [[1], (angle) => skewing(0, angle)],
};
const TYPES = ["unknown", ...Object.keys(FUNCTIONS)];
const readCalls = listOf(/(\w+)\s*\(([^)]*)\)/);

/** @type {Brand<Transform>} */
const transforms = new Brand("SVGTransform");
/** @type {Brand<{ element: Node }>} */
const lists = new Brand("SVGTransformList");
const animated = defineAnimated("SVGAnimatedTransformList");

/** @type {(list: object) => Transform[]} */
const itemsOf = (list) => transformsOf(lists.of(list).element);

/** @type {(element: Node) => Transform[]} */
function transformsOf(element) {
  const text = getAttribute(element, "transform") ?? "";
  const items = [];
  for (const [, , name, args] of readCalls(text)) {
    const numbers = numbersIn(args).map(Math.fround);
    if (!hasOwn(FUNCTIONS, name)) return [];
    const [counts, make] = FUNCTIONS[name];
    if (!counts.includes(numbers.length)) return [];
    const angle = /rotate|skew/.test(name) ? numbers[0] : 0;
    items.push({ type: TYPES.indexOf(name), angle, values: make(...numbers) });
  }
  return items;
}

class SVGTransform {
  constructor() {
    throw illegalConstructor();
  }

  get type() {
    return transforms.of(this).type;
  }

  get angle() {
    return transforms.of(this).angle;
  }

  get matrix() {
    return new DOMMatrix(flatten(transforms.of(this).values));
  }
}

class SVGTransformList {
  constructor() {
    throw illegalConstructor();
  }

  get numberOfItems() {
    return itemsOf(this).length;
  }

  get length() {
    return itemsOf(this).length;
  }

  /** @param {number} index */
  getItem(index) {
    const where = "SVGTransformList.getItem";
    requireArguments(arguments.length, 1, where);
    const items = itemsOf(this);
    index >>>= 0;
    if (index < items.length) return transforms.wrap(SVGTransform.prototype, items[index]);
    const bound = `greater than ${index === items.length ? "or equal to " : ""}the maximum bound (${items.length})`;
    throw failure(where, "IndexSizeError", `The index provided (${index}) is ${bound}.`);
  }

  consolidate() {
    const items = itemsOf(this);
    if (items.length === 0) return null;
    const values = product(...items.map((item) => item.values));
    setAttributeValue(lists.of(this).element, "transform", `matrix(${flatten(values).join(" ")})`);
    return transforms.wrap(SVGTransform.prototype, { type: TYPES.indexOf("matrix"), angle: 0, values });
  }
}

module.exports = {
  SVGAnimatedTransformList: animated.Interface,
  SVGTransform: defineInterface(
    SVGTransform,
    Object.fromEntries(TYPES.map((name, type) => [`SVG_TRANSFORM_${name.toUpperCase()}`, type])),
  ),
  SVGTransformList: defineInterface(SVGTransformList),
  /** @type {(element: Node) => number[]} Its `transform` attribute, as `a` to `f`. */
  matrixOf: (element) =>
    transformsOf(element).reduce((matrix, { values }) => multiply(matrix, flatten(values)), IDENTITY),
  /** @param {Node} element */
  reflectAttribute: (element) => animated.wrap(lists.wrap(SVGTransformList.prototype, { element })),
};

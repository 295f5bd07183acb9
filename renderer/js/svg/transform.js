// Reading the `transform` attribute. To change it, a page sets the attribute.
// https://svgwg.org/svg2-draft/coords.html#InterfaceSVGTransformList

const { getAttribute } = require("renderer/native");
const { Brand } = require("runtime/brand");
const { Object } = require("runtime/intrinsics");
const { defineInterface, domException, illegalConstructor } = require("runtime/webidl");
const { setAttributeValue } = require("renderer/dom/attributes");
const { flatMatrix } = require("renderer/geometry/matrix");
const {
  about,
  affine,
  product,
  rotation,
  scaling,
  skewing,
  translation,
} = require("renderer/geometry/matrix-math");
const { defineAnimated, numbersIn } = require("renderer/svg/animated");

/** @import { Node } from "renderer/native" */
/** @import { Matrix } from "renderer/geometry/matrix-math" */

/** @typedef {{ type: number, angle: number, values: Matrix }} Transform */

/** @type {Record<string, (...args: number[]) => Matrix>} In the order of their constants. */
const FUNCTIONS = {
  matrix: affine,
  translate: (x, y) => translation(x, y),
  scale: (x, y) => scaling(x, y),
  rotate: (angle, x = 0, y = 0) => about(rotation(angle), x, y),
  skewX: (angle) => skewing(angle),
  skewY: (angle) => skewing(0, angle),
};
const TYPES = ["unknown", ...Object.keys(FUNCTIONS)];
const CALL = /(matrix|translate|scale|rotate|skew[XY])\s*\(([^)]*)\)/g;

/** @type {Brand<Transform>} */
const transforms = new Brand("SVGTransform");
/** @type {Brand<{ element: Node }>} */
const lists = new Brand("SVGTransformList");
const animated = defineAnimated("SVGAnimatedTransformList");

/** @type {(list: object) => Transform[]} */
function itemsOf(list) {
  const text = getAttribute(lists.of(list).element, "transform") ?? "";
  return [...text.matchAll(CALL)].map(([, name, args]) => {
    const numbers = numbersIn(args);
    const angle = /rotate|skew/.test(name) ? numbers[0] : 0;
    return { type: TYPES.indexOf(name), angle, values: FUNCTIONS[name](...numbers) };
  });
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
    return flatMatrix(transforms.of(this).values);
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
    const item = itemsOf(this)[index >>> 0];
    if (!item) throw domException("IndexSizeError", `There is no transform at the index ${index}.`);
    return transforms.wrap(SVGTransform.prototype, item);
  }

  consolidate() {
    const items = itemsOf(this);
    if (items.length === 0) return null;
    const values = product(...items.map((item) => item.values));
    const numbers = [0, 1, 4, 5, 12, 13].map((index) => +values[index].toPrecision(6));
    setAttributeValue(lists.of(this).element, "transform", `matrix(${numbers.join(" ")})`);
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
  /** @param {Node} element */
  reflectAttribute: (element) => animated.wrap(lists.wrap(SVGTransformList.prototype, { element })),
};

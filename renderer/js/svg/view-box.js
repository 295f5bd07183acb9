// `svg.viewBox`. https://svgwg.org/svg2-draft/types.html#InterfaceSVGAnimatedRect

const { getAttribute } = require("renderer/native");
const { Brand } = require("runtime/brand");
const { Math, defineProperty } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor, toDouble } = require("runtime/webidl");
const { setAttributeValue } = require("renderer/dom/attributes");
const { defineAnimated } = require("renderer/svg/animated");
const { numbersIn } = require("renderer/svg/lists");

/** @import { Node } from "renderer/native" */

/** @type {Brand<{ read: () => number[], write: (sides: number[]) => void }>} */
const rects = new Brand("SVGRect");
const animated = defineAnimated("SVGAnimatedRect");

/** @param {Node} element */
function viewBoxOf(element) {
  const numbers = numbersIn(getAttribute(element, "viewBox") ?? "");
  return numbers.length === 4 ? numbers : [0, 0, 0, 0];
}

class SVGRect {
  constructor() {
    throw illegalConstructor();
  }
}
["x", "y", "width", "height"].forEach((name, index) => {
  defineProperty(SVGRect.prototype, name, {
    get() {
      return Math.fround(rects.of(this).read()[index]);
    },
    set(value) {
      const { read, write } = rects.of(this);
      write(read().with(index, toDouble(value, "SVGRect")));
    },
    configurable: true,
  });
});

module.exports = {
  SVGAnimatedRect: animated.Interface,
  SVGRect: defineInterface(SVGRect),
  /** @param {Node} element */
  reflectAttribute(element) {
    const write = (/** @type {number[]} */ sides) => setAttributeValue(element, "viewBox", sides.join(" "));
    return animated.wrap(rects.wrap(SVGRect.prototype, { read: () => viewBoxOf(element), write }));
  },
  /** @param {number[]} sides */
  createRect: (sides) => rects.wrap(SVGRect.prototype, { read: () => sides, write: (own) => (sides = own) }),
  viewBoxOf,
};

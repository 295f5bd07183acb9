// `svg.viewBox`. https://svgwg.org/svg2-draft/types.html#InterfaceSVGAnimatedRect

const { getAttribute } = require("renderer/native");
const { Brand } = require("runtime/brand");
const { Math, defineProperty } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor, toDouble } = require("runtime/webidl");
const { setAttributeValue } = require("renderer/dom/attributes");
const { defineAnimated } = require("renderer/svg/animated");
const { numbersIn } = require("renderer/svg/lists");

/** @import { Node } from "renderer/native" */

/** @type {Brand<{ element: Node }>} */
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
      return Math.fround(viewBoxOf(rects.of(this).element)[index]);
    },
    set(value) {
      const { element } = rects.of(this);
      setAttributeValue(
        element,
        "viewBox",
        viewBoxOf(element).with(index, toDouble(value, "SVGRect")).join(" "),
      );
    },
    configurable: true,
  });
});

module.exports = {
  SVGAnimatedRect: animated.Interface,
  SVGRect: defineInterface(SVGRect),
  /** @param {Node} element */
  reflectAttribute: (element) => animated.wrap(rects.wrap(SVGRect.prototype, { element })),
  viewBoxOf,
};

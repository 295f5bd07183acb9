// https://svgwg.org/svg2-draft/types.html#InterfaceSVGElement
// What needs the layout of shapes, such as `getBBox`, is absent.

const { closest, getAttribute, parent } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { INTERNAL, defineInterface, requireInternal } = require("runtime/webidl");
const { setByName } = require("renderer/dom/attributes");
const { Element } = require("renderer/dom/element");
const { isHtmlElement } = require("renderer/dom/names");
const { addCommonMembers } = require("renderer/html/common-members");
const { IS_SVG } = require("renderer/rendering/forced-layout");
const { extendSvgElement } = require("renderer/window/partials");

/** @import { Node } from "renderer/native" */

const CLASS_NAME = /** @type {any} */ (privateSymbol("className"));

class SVGAnimatedString {
  #element;
  #name;

  /**
   * @param {unknown} key
   * @param {Node} element
   * @param {string} name
   */
  constructor(key = undefined, element = undefined, name = "") {
    requireInternal(key);
    this.#element = element;
    this.#name = name;
  }

  get baseVal() {
    return getAttribute(this.#element, this.#attributeName()) ?? "";
  }
  set baseVal(value) {
    setByName(this.#element, this.#attributeName(), `${value}`);
  }

  get animVal() {
    return getAttribute(this.#element, this.#attributeName()) ?? "";
  }

  /** `xlink:href` stands in for a missing `href`. */
  #attributeName() {
    const has = (/** @type {string} */ name) => getAttribute(this.#element, name) !== null;
    return this.#name === "href" && !has("href") && has("xlink:href") ? "xlink:href" : this.#name;
  }
}

/** @type {(element: Node, name: string) => object} */
const reflectAttribute = (element, name) => new SVGAnimatedString(INTERNAL, element, name);

/** @type {(element: Node) => any} */
const classNameOf = (element) => (element[CLASS_NAME] ??= reflectAttribute(element, "class"));

class SVGElement extends Element {
  get className() {
    return classNameOf(this);
  }

  get ownerSVGElement() {
    const above = parent(this);
    return above && above.nodeType === 1 && !isHtmlElement(above) ? closest(above, "svg") : null;
  }
}

defineInterface(SVGAnimatedString);
addCommonMembers(defineInterface(SVGElement));
extendSvgElement(SVGElement.prototype);
/** @type {any} */ (SVGElement.prototype)[IS_SVG] = true;

module.exports = { SVGAnimatedString, SVGElement, reflectAttribute };

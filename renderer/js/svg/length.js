// https://svgwg.org/svg2-draft/types.html#InterfaceSVGLength

const native = require("renderer/native");
const { Math, Number } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, domException, requireInternal, toDouble } = require("runtime/webidl");
const { PIXELS_IN } = require("renderer/css/units");
const { setAttributeValue } = require("renderer/dom/attributes");
const { parentElement } = require("renderer/dom/traversal");
const { computedValue, measure } = require("renderer/rendering/forced-layout");
const { defineAnimated } = require("renderer/svg/animated");
const { NUMBER } = require("renderer/svg/lists");
const { viewBoxOf } = require("renderer/svg/view-box");

/** @import { Node } from "renderer/native" */

const animated = defineAnimated("SVGAnimatedLength");

/** @type {[name: string, unit: string | undefined][]} In the order of their constants. */
const UNITS = [
  ["UNKNOWN", undefined],
  ["NUMBER", ""],
  ["PERCENTAGE", "%"],
  ["EMS", "em"],
  ["EXS", "ex"],
  ["PX", "px"],
  ["CM", "cm"],
  ["MM", "mm"],
  ["IN", "in"],
  ["PT", "pt"],
  ["PC", "pc"],
];

const LENGTH = new RegExp(`^\\s*(${NUMBER.source})(%|r?em|ex|px|cm|mm|in|pt|pc|)\\s*$`, "i");

/** @type {(element: Node, name: string) => { number: number, unit: string }} */
function lengthOf(element, name) {
  const match = LENGTH.exec(native.getAttribute(element, name) ?? "");
  if (match) return { number: +match[1], unit: match[2].toLowerCase() };
  const fillsViewport = native.localName(element) === "svg" && /width|height/.test(name);
  return fillsViewport ? { number: 100, unit: "%" } : { number: 0, unit: "" };
}

/** @type {(element: Node) => Node | null} */
function svgAround(element) {
  const parent = parentElement(element);
  return parent && native.closest(parent, "svg");
}

/** @type {(element: Node) => number[]} The width and height that its percentages refer to. */
function viewportOf(element) {
  const svg = svgAround(element);
  if (svg && viewBoxOf(svg)[2] > 0) return viewBoxOf(svg).slice(2);
  // Only the outermost one has a box.
  if (svg && svgAround(svg)) return [pixelsOf(svg, "width"), pixelsOf(svg, "height")];
  const box = measure(svg ?? element);
  return [box?.contentWidth ?? 0, box?.contentHeight ?? 0];
}

/** @type {(element: Node, name: string, unit: string) => number} */
function pixelsPerUnit(element, name, unit) {
  if (PIXELS_IN[unit]) return PIXELS_IN[unit];
  if (unit !== "%") {
    const source = (unit === "rem" && native.closest(element, ":root")) || element;
    return Number.parseFloat(computedValue(source, "font-size") || "16") / (unit === "ex" ? 2 : 1);
  }
  const [width, height] = viewportOf(element);
  if (name === "r") return Math.hypot(width, height) / Math.SQRT2 / 100;
  return (/x|width/.test(name) ? width : height) / 100;
}

/** @type {(element: Node, name: string) => number} */
function pixelsOf(element, name) {
  const { number, unit } = lengthOf(element, name);
  return number * pixelsPerUnit(element, name, unit);
}

class SVGLength {
  #element;
  #name;

  /**
   * @param {unknown} key
   * @param {Node} element
   */
  constructor(key = undefined, element = undefined, name = "") {
    requireInternal(key);
    this.#element = element;
    this.#name = name;
  }

  #parse() {
    return lengthOf(this.#element, this.#name);
  }

  /** @param {string} text */
  #write(text) {
    setAttributeValue(this.#element, this.#name, text);
  }

  get unitType() {
    const { unit } = this.#parse();
    return Math.max(
      UNITS.findIndex((each) => each[1] === unit),
      0,
    );
  }

  get value() {
    return Math.fround(pixelsOf(this.#element, this.#name));
  }
  set value(value) {
    const pixels = toDouble(value, "SVGLength");
    const { unit } = this.#parse();
    const scale = pixelsPerUnit(this.#element, this.#name, unit);
    this.#write(scale ? pixels / scale + unit : `${pixels}`);
  }

  get valueInSpecifiedUnits() {
    return Math.fround(this.#parse().number);
  }
  set valueInSpecifiedUnits(value) {
    this.#write(toDouble(value, "SVGLength") + this.#parse().unit);
  }

  get valueAsString() {
    const { number, unit } = this.#parse();
    return number + unit;
  }
  set valueAsString(value) {
    const text = `${value}`;
    // CSS has more lengths than are read here, such as `calc()`.
    if (!LENGTH.test(text) && !native.setDeclaration("", "padding-left", text, false)) {
      const message = `The value provided ('${text}') is invalid.`;
      throw domException(
        "SyntaxError",
        `Failed to set the 'valueAsString' property on 'SVGLength': ${message}`,
      );
    }
    this.#write(text);
  }
}
defineInterface(SVGLength, Object.fromEntries(UNITS.map(([name], type) => [`SVG_LENGTHTYPE_${name}`, type])));

module.exports = {
  SVGAnimatedLength: animated.Interface,
  SVGLength,
  pixelsOf,
  /** @type {(element: Node, name: string) => object} */
  reflectAttribute: (element, name) => animated.wrap(new SVGLength(INTERNAL, element, name)),
};

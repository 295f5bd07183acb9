// https://svgwg.org/svg2-draft/types.html#InterfaceSVGLength

const native = require("renderer/native");
const { Math, Number } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, requireInternal, toDouble } = require("runtime/webidl");
const { PIXELS_IN } = require("renderer/css/units");
const { setAttributeValue } = require("renderer/dom/attributes");
const { parentElement } = require("renderer/dom/traversal");
const { computedValue, measure } = require("renderer/rendering/forced-layout");
const { defineAnimated } = require("renderer/svg/animated");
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

/** @type {(element: Node) => number[]} The width and height that its percentages refer to. */
function viewportOf(element) {
  const parent = parentElement(element);
  const svg = parent && native.closest(parent, "svg");
  if (svg && viewBoxOf(svg)[2] > 0) return viewBoxOf(svg).slice(2);
  const box = measure(svg ?? element);
  return [box?.contentWidth ?? 0, box?.contentHeight ?? 0];
}

/** @type {(element: Node, name: string, unitType: number) => number} */
function pixelsPerUnit(element, name, unitType) {
  const unit = UNITS[unitType][1];
  const pixels = unit === undefined ? undefined : PIXELS_IN[unit];
  if (pixels) return pixels;
  if (unit !== "%")
    return (Number.parseFloat(computedValue(element, "font-size")) || 16) / (unit === "ex" ? 2 : 1);
  const [width, height] = viewportOf(element);
  if (name === "r") return Math.hypot(width, height) / Math.SQRT2 / 100;
  return (/x|width/.test(name) ? width : height) / 100;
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
    const fallback =
      native.localName(this.#element) === "svg" && /width|height/.test(this.#name) ? "100%" : "0";
    const text = native.getAttribute(this.#element, this.#name) ?? fallback;
    const [, number = "0", unit = ""] = /^\s*([-+]?[\d.]+(?:e[-+]?\d+)?)([a-z%]*)\s*$/.exec(text) ?? [];
    return {
      number: +number || 0,
      unit,
      type: Math.max(
        UNITS.findIndex((each) => each[1] === unit),
        0,
      ),
    };
  }

  get unitType() {
    return this.#parse().type;
  }

  get value() {
    const { number, type } = this.#parse();
    return Math.fround(number * pixelsPerUnit(this.#element, this.#name, type));
  }
  set value(value) {
    this.valueAsString = `${toDouble(value, "SVGLength")}`;
  }

  get valueInSpecifiedUnits() {
    return Math.fround(this.#parse().number);
  }
  set valueInSpecifiedUnits(value) {
    this.valueAsString = toDouble(value, "SVGLength") + this.#parse().unit;
  }

  get valueAsString() {
    const { number, unit } = this.#parse();
    return number + unit;
  }
  set valueAsString(value) {
    setAttributeValue(this.#element, this.#name, `${value}`);
  }
}
defineInterface(SVGLength, Object.fromEntries(UNITS.map(([name], type) => [`SVG_LENGTHTYPE_${name}`, type])));

module.exports = {
  SVGAnimatedLength: animated.Interface,
  SVGLength,
  /** @type {(element: Node, name: string) => object} */
  reflectAttribute: (element, name) => animated.wrap(new SVGLength(INTERNAL, element, name)),
};

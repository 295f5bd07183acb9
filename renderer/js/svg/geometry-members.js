// `getBBox` and its kin. https://svgwg.org/svg2-draft/types.html#InterfaceSVGGraphicsElement

const { requireArguments, toDictionary, toDouble } = require("runtime/webidl");
const { isInStroke, measureText, pathLength, pointAtLength } = require("renderer/canvas/natives");
const { failure } = require("renderer/dom/errors");
const { DOMMatrix } = require("renderer/geometry/matrix");
const { DOMPoint } = require("renderer/geometry/point");
const { measure } = require("renderer/rendering/forced-layout");
const { boundsOf, fillHolds, lineStyleOf, toScreen, toViewport } = require("renderer/svg/coordinates");
const { fontOf, outlineOf, textOf } = require("renderer/svg/shapes");
const { createRect } = require("renderer/svg/view-box");

/** @import { Node } from "renderer/native" */

const { fround } = Math;

/** @type {(point: unknown) => [x: number, y: number]} */
function toPoint(point) {
  const { x = 0, y = 0 } = toDictionary(point, "SVGGeometryElement.isPointInFill");
  return [+x, +y];
}

/** @param {Node} element */
const pathOf = (element) => outlineOf(element) ?? [];
/** @type {(element: Node, text: string) => number} */
const widthOf = (element, text) => (measure(element) ? fround(measureText(text, fontOf(element)).width) : 0);

const SVGGraphicsElement = {
  getBBox() {
    const isInPicture = measure(/** @type {Node} */ (this).closest("svg") ?? this) !== null;
    return createRect((isInPicture && boundsOf(this)) || [0, 0, 0, 0]);
  },
  getCTM() {
    return new DOMMatrix(toViewport(this));
  },
  getScreenCTM() {
    return new DOMMatrix(toScreen(this));
  },
};

const SVGGeometryElement = {
  getTotalLength() {
    return fround(pathLength(pathOf(this)));
  },
  /** @param {number} distance */
  getPointAtLength(distance) {
    const where = "SVGGeometryElement.getPointAtLength";
    requireArguments(arguments.length, 1, where);
    const point = pointAtLength(pathOf(this), toDouble(distance, where));
    if (!point) throw failure(where, "InvalidStateError", "The element's path is empty.");
    return new DOMPoint(...point.map(fround));
  },
  isPointInFill(point = undefined) {
    return fillHolds(this, pathOf(this), ...toPoint(point));
  },
  isPointInStroke(point = undefined) {
    return isInStroke(pathOf(this), ...toPoint(point), lineStyleOf(this));
  },
};

const SVGTextContentElement = {
  getNumberOfChars() {
    return textOf(this).length;
  },
  getComputedTextLength() {
    return widthOf(this, textOf(this));
  },
  /** @type {(start: number, count: number) => number} */
  getSubStringLength(start, count) {
    const [where, text] = ["SVGTextContentElement.getSubStringLength", textOf(this)];
    requireArguments(arguments.length, 2, where);
    if (start >>> 0 >= text.length)
      throw failure(where, "IndexSizeError", `There is no character at ${start >>> 0}.`);
    return widthOf(this, text.slice(start >>> 0).slice(0, count >>> 0));
  },
};

const SVGSVGElement = {
  createSVGMatrix: () => new DOMMatrix(),
  createSVGPoint: () => new DOMPoint(),
  createSVGRect: () => createRect([0, 0, 0, 0]),
};

module.exports = { SVGGeometryElement, SVGGraphicsElement, SVGSVGElement, SVGTextContentElement };

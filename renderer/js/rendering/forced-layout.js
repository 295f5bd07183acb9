// Questions that only `gui` can answer. Each lends it the DOM, and waits while it brings style and
// layout up to date: that is why reading `offsetWidth` between writes is slow in every browser.

const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { firstElementChild } = require("renderer/dom/traversal");
const { prepareForLayout } = require("renderer/rendering/update");

/** @import { Box, Node } from "renderer/native" */

/** True on SVG elements, of which `gui` knows only the outermost. */
const IS_SVG = /** @type {any} */ (privateSymbol("is an SVG element"));

/** @type {(element: Node) => boolean} */
const isRenderable = (element) => native.composedRoot(element) === native.mainDocument();

/**
 * For an element that another window shows.
 * @type {(name: string, element: Node, ...rest: unknown[]) => any}
 */
const askOwner = (name, element, ...rest) =>
  native.callIn(native.foreignOwner(element), "renderer/rendering/forced-layout", name, element, ...rest);

/** @type {(element: Node) => Box | null} */
function measure(element) {
  if (!isRenderable(element)) return askOwner("measure", element) ?? null;
  prepareForLayout();
  const box = native.measure(element);
  return box && element[IS_SVG] ? svgBox(element, box) : box;
}

/** @param {Node} element */
function hasBox(element) {
  if (!isRenderable(element) || element[IS_SVG]) return measure(element) !== null;
  prepareForLayout();
  return native.hasBox(element);
}

/** @type {(element: Node, box: Box) => Box | null} */
const svgBox = (element, box) =>
  native.parent(element)[IS_SVG] ? require("renderer/svg/coordinates").boxOf(element, box) : box;

/** @type {(node: Node, start: number, end: number) => native.CharacterBox[]} */
function characterBoxes(node, start, end) {
  if (!isRenderable(node)) return [];
  prepareForLayout();
  return native.characterBoxes(node, start, end);
}

/** @type {(element: Node, property: string, pseudoElement?: string) => string} */
function computedValue(element, property, pseudoElement) {
  if (!isRenderable(element)) return askOwner("computedValue", element, property, pseudoElement) ?? "";
  prepareForLayout();
  return native.computedValue(element, property, pseudoElement);
}

/** @type {(x: number, y: number) => Node[]} */
function elementsAt(x, y) {
  prepareForLayout();
  const elements = native.elementsAt(x, y);
  /** @type {Node[]} */
  const hits = [];
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index];
    // The shapes of an `svg` matter only where nothing lies over it. They may take hits that it does not.
    if (element[IS_SVG] && hits.length === 0)
      hits.push(...require("renderer/svg/coordinates").shapesAt(element, x, y));
    if (!element[IS_SVG] || computedValue(element, "pointer-events") !== "none") hits[hits.length] = element;
  }
  return hits;
}

/** @type {(field: Node, x: number, y: number) => number | null} */
function caretPositionAt(field, x, y) {
  prepareForLayout();
  return native.caretPositionAt(field, x, y);
}

/** @type {() => Node | null} */
const rootElement = () => firstElementChild(native.mainDocument());

/**
 * The element whose `client*` and `scroll*` members describe the viewport: the body in quirks mode.
 * @returns {Node | null}
 */
function viewportElement() {
  const document = native.mainDocument();
  return native.isQuirksMode(document) ? native.querySelector(document, ":root > body") : rootElement();
}

module.exports = {
  IS_SVG,
  caretPositionAt,
  characterBoxes,
  computedValue,
  elementsAt,
  hasBox,
  isRenderable,
  measure,
  rootElement,
  viewportElement,
};

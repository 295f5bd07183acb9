// Questions that only `gui` can answer. Each lends it the DOM, and waits while it brings style and
// layout up to date: that is why reading `offsetWidth` between writes is slow in every browser.

const native = require("renderer/native");
const { firstElementChild } = require("renderer/dom/traversal");
const { steps } = require("renderer/rendering/update");

/** @import { Box, Node } from "renderer/native" */

/** @type {(element: Node) => boolean} */
const isRenderable = (element) => native.composedRoot(element) === native.mainDocument();

/** @type {(element: Node) => Box | null} */
function measure(element) {
  if (!isRenderable(element)) return null;
  steps.flushSheetEdits?.();
  return native.measure(element);
}

/** @type {(element: Node, property: string, pseudoElement?: string) => string} */
function computedValue(element, property, pseudoElement) {
  if (!isRenderable(element)) return "";
  steps.flushSheetEdits?.();
  return native.computedValue(element, property, pseudoElement);
}

/** @type {(x: number, y: number) => Node[]} */
function elementsAt(x, y) {
  steps.flushSheetEdits?.();
  return native.elementsAt(x, y);
}

/** @type {(field: Node, x: number, y: number) => number | null} */
function caretPositionAt(field, x, y) {
  steps.flushSheetEdits?.();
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
  caretPositionAt,
  computedValue,
  elementsAt,
  isRenderable,
  measure,
  rootElement,
  viewportElement,
};

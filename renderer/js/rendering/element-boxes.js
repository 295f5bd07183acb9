// Where an element is and how large, and which element is at a point.
// https://drafts.csswg.org/cssom-view/#extension-to-the-element-interface

const native = require("renderer/native");
const { map } = require("runtime/intrinsics");
const { requireArguments, toDictionary, toDouble } = require("runtime/webidl");
const { flatParentElement } = require("renderer/dom/flat-tree");
const { firstElementChild } = require("renderer/dom/traversal");
const {
  computedValue,
  elementsAt,
  hasBox,
  measure,
  rootElement,
  viewportElement,
} = require("renderer/rendering/forced-layout");
const { state } = require("renderer/window/document-state");

/** @import { Box, Node } from "renderer/native" */

const { round } = Math;

/** @typedef {Exclude<keyof Box, "rects" | "offsetParent">} Length */

/** @type {(element: Node, length: Length) => number} */
const wholePixels = (element, length) => round(measure(element)?.[length] ?? 0) | 0;

/** @param {Node} element */
function isTransparent(element) {
  for (let node = element; node; node = flatParentElement(node)) {
    if (computedValue(node, "opacity") === "0") return true;
  }
  return false;
}

const elementMembers = {
  getBoundingClientRect() {
    const { DOMRect } = require("renderer/rendering/geometry");
    const box = measure(this);
    return box ? new DOMRect(box.x, box.y, box.width, box.height) : new DOMRect();
  },
  getClientRects() {
    const { DOMRect, createRectList } = require("renderer/rendering/geometry");
    return createRectList(map(measure(this)?.rects ?? [], (sides) => new DOMRect(...sides)));
  },
  /** @param {unknown} options */
  checkVisibility(options = undefined) {
    const wanted = toDictionary(options, "Element.checkVisibility");
    if (!hasBox(this)) return false;
    if ((wanted.checkOpacity || wanted.opacityProperty) && isTransparent(this)) return false;
    return (
      !(wanted.checkVisibilityCSS || wanted.visibilityProperty) ||
      computedValue(this, "visibility") === "visible"
    );
  },
  get clientLeft() {
    return wholePixels(this, "clientLeft");
  },
  get clientTop() {
    return wholePixels(this, "clientTop");
  },
  get clientWidth() {
    return this === viewportElement() ? state.width : wholePixels(this, "clientWidth");
  },
  get clientHeight() {
    return this === viewportElement() ? state.height : wholePixels(this, "clientHeight");
  },
};

/**
 * An offset parent that lies in a shadow tree which the element cannot see is passed over.
 * @type {(element: Node) => { parent: Node | null, left: number, top: number }}
 */
function offsetOf(element) {
  const offset = { parent: /** @type {Node | null} */ (null), left: 0, top: 0 };
  for (let box = measure(element); box !== null; box = measure(offset.parent)) {
    offset.parent = box.offsetParent;
    offset.left += box.offsetLeft;
    offset.top += box.offsetTop;
    if (offset.parent === null || native.composedContains(native.root(offset.parent), element)) break;
  }
  return offset;
}

const htmlElementMembers = {
  get offsetParent() {
    return offsetOf(this).parent;
  },
  get offsetLeft() {
    return round(offsetOf(this).left) | 0;
  },
  get offsetTop() {
    return round(offsetOf(this).top) | 0;
  },
  get offsetWidth() {
    return wholePixels(this, "offsetWidth");
  },
  get offsetHeight() {
    return wholePixels(this, "offsetHeight");
  },
};

/** @type {(tree: Node, point: IArguments, where: string) => Node[]} For a document or a shadow root. */
function hitTest(tree, point, where) {
  requireArguments(point.length, 2, where);
  const x = toDouble(point[0], where);
  const y = toDouble(point[1], where);
  if (
    native.composedRoot(tree) !== native.mainDocument() ||
    x < 0 ||
    y < 0 ||
    x >= state.width ||
    y >= state.height
  )
    return [];
  const elements = native.hasShadowRoots()
    ? require("renderer/shadow/retarget").retargetAll(elementsAt(x, y), tree)
    : elementsAt(x, y);
  // The root is behind every point of the viewport, however small its box.
  const root = rootElement();
  return root === null || elements.at(-1) === root ? elements : [...elements, root];
}

const documentMembers = {
  /** @type {(x: number, y: number) => Node | null} */
  elementFromPoint(_x, _y) {
    return hitTest(this, arguments, "Document.elementFromPoint")[0] ?? null;
  },
  /** @type {(x: number, y: number) => Node[]} */
  elementsFromPoint(_x, _y) {
    return hitTest(this, arguments, "Document.elementsFromPoint");
  },
  get scrollingElement() {
    return this === native.mainDocument() ? viewportElement() : firstElementChild(this);
  },
};

module.exports = { documentMembers, elementMembers, htmlElementMembers };

// The tree that the user sees: a host holds its shadow tree, and a slot the nodes that are assigned to it.
// https://drafts.csswg.org/css-scoping/#flat-tree

const native = require("renderer/native");
const { filter } = require("renderer/dom/infra");
const { ELEMENT, TYPE } = require("renderer/dom/node-types");

/** @import { Node } from "renderer/native" */

/** @type {(node: Node) => Node | null} */
function flatParentElement(node) {
  const parent = native.flatParent(node);
  return parent?.[TYPE] === ELEMENT ? parent : null;
}

/** @type {(ancestor: Node, node: Node) => boolean} */
function flatContains(ancestor, node) {
  if (!native.hasShadowRoots()) return native.contains(ancestor, node);
  while (node !== null && node !== ancestor) node = native.flatParent(node);
  return node !== null;
}

/** @type {(element: Node, selectors: string) => Node | null} */
function flatClosest(element, selectors) {
  if (!native.hasShadowRoots()) return native.closest(element, selectors);
  while (element !== null && !native.matches(element, selectors)) element = flatParentElement(element);
  return element;
}

/** @type {(node: Node) => Node[]} */
const flatChildElements = (node) => filter(native.flatChildren(node), (child) => child[TYPE] === ELEMENT);

module.exports = { flatChildElements, flatClosest, flatContains, flatParentElement };

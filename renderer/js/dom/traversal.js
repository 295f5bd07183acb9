// Moving about a tree. https://dom.spec.whatwg.org/#trees

const native = require("renderer/native");
const { uncurry } = require("runtime/intrinsics");
const { CDATA_SECTION, COMMENT, PROCESSING_INSTRUCTION, TEXT, TYPE } = require("renderer/dom/node-types");

/** @import { Node } from "renderer/native" */

const { getters, parent: parentOf } = native;

/** @typedef {(node: Node) => Node | null} Step */
/** @type {Step} */
const firstChild = uncurry(getters.firstChild);
/** @type {Step} */
const lastChild = uncurry(getters.lastChild);
/** @type {Step} */
const nextSibling = uncurry(getters.nextSibling);
/** @type {Step} */
const previousSibling = uncurry(getters.previousSibling);
/** @type {Step} */
const firstElementChild = uncurry(getters.firstElementChild);
/** @type {Step} */
const parentElement = uncurry(getters.parentElement);
/** @type {(node: Node) => boolean} */
const isConnected = uncurry(getters.isConnected);

/** @type {(node: Node | null) => boolean} */
const isText = (node) => node !== null && (node[TYPE] === TEXT || node[TYPE] === CDATA_SECTION);

/** @type {(node: Node) => boolean} */
const isCharacterData = (node) =>
  isText(node) || node[TYPE] === COMMENT || node[TYPE] === PROCESSING_INSTRUCTION;

/**
 * The next node in tree order, within `root`.
 * @type {(node: Node, root: Node | null) => Node | null}
 */
const following = (node, root) => firstChild(node) ?? followingOutside(node, root);

/**
 * The same, skipping the descendants of `node`.
 * @type {(node: Node, root: Node | null) => Node | null}
 */
function followingOutside(node, root) {
  for (; node !== null && node !== root; node = parentOf(node)) {
    const sibling = nextSibling(node);
    if (sibling !== null) return sibling;
  }
  return null;
}

/**
 * The previous node in tree order, within `root`.
 * @type {(node: Node, root: Node | null) => Node | null}
 */
function preceding(node, root) {
  if (node === root) return null;
  let before = previousSibling(node);
  if (before === null) return parentOf(node);
  for (let last; (last = lastChild(before)) !== null;) before = last;
  return before;
}

/** @type {(node: Node) => number} */
function indexOfNode(node) {
  const parent = parentOf(node);
  return parent === null ? 0 : require("renderer/dom/lists/children").childNodesOf(parent).indexOf(node);
}

/**
 * The child of `ancestor` that is `node` or holds it.
 * @type {(ancestor: Node, node: Node) => Node}
 */
function childHolding(ancestor, node) {
  for (let parent; (parent = parentOf(node)) !== ancestor;) node = parent;
  return node;
}

/**
 * Null for nodes of different trees.
 * @type {(a: Node, b: Node) => Node | null}
 */
function commonAncestor(a, b) {
  while (a !== null && !native.contains(a, b)) a = parentOf(a);
  return a;
}

const NEARBY = 4;

/**
 * Whether `a` comes before `b`, a different node of the same tree.
 * @type {(a: Node, b: Node) => boolean}
 */
function precedes(a, b) {
  const ancestor = commonAncestor(a, b);
  if (ancestor === a || ancestor === b) return ancestor === a;
  const first = childHolding(ancestor, a);
  const second = childHolding(ancestor, b);
  // Neighbours are the usual case, and need no list of all their siblings.
  for (let ahead = first, behind = first, distance = 0; distance < NEARBY; distance++) {
    ahead = nextSibling(ahead);
    behind = previousSibling(behind);
    if (ahead === second || behind === null) return true;
    if (behind === second || ahead === null) return false;
  }
  return indexOfNode(first) < indexOfNode(second);
}

/** @type {(node: Node) => string} */
function childTextContent(node) {
  let text = "";
  for (let child = firstChild(node); child !== null; child = nextSibling(child)) {
    if (isText(child)) text += native.data(child);
  }
  return text;
}

module.exports = {
  childHolding,
  childTextContent,
  commonAncestor,
  firstChild,
  firstElementChild,
  following,
  followingOutside,
  indexOfNode,
  isCharacterData,
  isConnected,
  isText,
  lastChild,
  nextSibling,
  parentElement,
  precedes,
  preceding,
  previousSibling,
};

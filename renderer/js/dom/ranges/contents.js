// Reading, copying, moving and deleting what lies between two boundary points.
// https://dom.spec.whatwg.org/#concept-range-extract

const native = require("renderer/native");
const { childNodesOf } = require("renderer/dom/lists/children");
const { cloneNode } = require("renderer/dom/clone");
const { failure } = require("renderer/dom/errors");
const { find, slice } = require("renderer/dom/infra");
const { append, ensureValidity, preInsert, remove } = require("renderer/dom/mutation");
const { DOCUMENT_FRAGMENT, DOCUMENT_TYPE, TYPE } = require("renderer/dom/node-types");
const { isCollapsed, lengthOf, pointAfter, setBounds } = require("renderer/dom/ranges/boundary-points");
const { replaceData, splitText } = require("renderer/dom/text-mutation");
const traversal = require("renderer/dom/traversal");
const { asOneChange } = require("renderer/dom/watchers");

const {
  childHolding,
  commonAncestor,
  following,
  followingOutside,
  indexOfNode,
  isCharacterData,
  isText,
  lastChild,
  nextSibling,
} = traversal;

/** @import { Node } from "renderer/native" */
/** @import { Bounds, Point } from "renderer/dom/ranges/boundary-points" */

/** @typedef {"clone" | "extract" | "delete"} Action */

/** @type {(point: Point) => Node | null} */
const childAt = ({ node, offset }) => childNodesOf(node).item(offset) ?? null;

/**
 * The standard's three algorithms, which differ only in what happens to each part.
 * @type {(start: Point, end: Point, action: Action, into: Node | null) => void}
 */
function processBetween(start, end, action, into) {
  if (start.node === end.node && isCharacterData(start.node)) return processData(start, end, action, into);

  const ancestor = commonAncestor(start.node, end.node);
  const firstPartial = start.node === ancestor ? null : childHolding(ancestor, start.node);
  const lastPartial = end.node === ancestor ? null : childHolding(ancestor, end.node);
  const contained = [];
  const stop = lastPartial ?? childAt(end);
  for (
    let child = firstPartial ? nextSibling(firstPartial) : childAt(start);
    child !== stop;
    child = nextSibling(child)
  ) {
    contained[contained.length] = child;
  }
  if (action !== "delete" && find(contained, (child) => child[TYPE] === DOCUMENT_TYPE)) {
    throw failure(`Range.${action}Contents`, "HierarchyRequestError", "The Range contains a doctype node.");
  }

  if (firstPartial)
    processPartial(firstPartial, start, { node: firstPartial, offset: lengthOf(firstPartial) }, action, into);
  for (let i = 0; i < contained.length; i++) {
    if (action === "delete") remove(contained[i]);
    else append(into, action === "clone" ? copyOf(contained[i], true) : contained[i]);
  }
  if (lastPartial) processPartial(lastPartial, { node: lastPartial, offset: 0 }, end, action, into);
}

/** @type {(node: Node, deep: boolean) => Node} */
const copyOf = (node, deep) => cloneNode(node, deep, native.documentOf(node));

/** @type {(node: Node, start: Point, end: Point, action: Action, into: Node | null) => void} */
function processPartial(node, start, end, action, into) {
  if (isCharacterData(node)) processData(start, end, action, into);
  else processBetween(start, end, action, into && append(into, copyOf(node, false)));
}

/** @type {(start: Point, end: Point, action: Action, into: Node | null) => void} */
function processData({ node, offset }, end, action, into) {
  if (into !== null) {
    const copy = copyOf(node, false);
    native.setData(copy, slice(native.data(node), offset, end.offset));
    append(into, copy);
  }
  if (action !== "clone") replaceData(node, offset, end.offset - offset, "");
}

/**
 * Returns the fragment that was copied or moved, and null for "delete".
 * @type {(bounds: Bounds, action: Action) => Node | null}
 */
function processContents(bounds, action) {
  const start = { ...bounds.start };
  const end = { ...bounds.end };
  const fragment = action === "delete" ? null : native.createFragment(native.documentOf(start.node));
  if (isCollapsed(bounds)) return fragment;

  const ancestor = commonAncestor(start.node, end.node);
  const gap =
    ancestor === start.node
      ? start
      : { node: ancestor, offset: indexOfNode(childHolding(ancestor, start.node)) + 1 };
  asOneChange(() => {
    processBetween(start, end, action, fragment);
    if (action !== "clone") setBounds(bounds, gap);
  });
  return fragment;
}

/**
 * https://dom.spec.whatwg.org/#concept-range-insert
 * @type {(bounds: Bounds, node: Node, where: string) => void}
 */
function insertAtStart(bounds, node, where) {
  const start = { ...bounds.start };
  const inText = isText(start.node);
  const parent = inText ? native.parent(start.node) : start.node;
  if (parent === null || isCharacterData(parent) || start.node === node) {
    throw failure(where, "HierarchyRequestError", "The node cannot be inserted where the Range starts.");
  }
  let reference = inText ? start.node : childAt(start);
  ensureValidity(parent, node, reference, false, where);
  if (inText) reference = splitText(start.node, start.offset);
  if (node === reference) reference = nextSibling(node);
  const last = node[TYPE] === DOCUMENT_FRAGMENT ? lastChild(node) : node;
  asOneChange(() => {
    remove(node);
    preInsert(parent, node, reference, where);
    // A script that was inserted may already have moved what came with it.
    if (isCollapsed(bounds) && last !== null && native.parent(last) === parent) {
      setBounds(bounds, bounds.start, pointAfter(last, where));
    }
  });
}

/** @type {(bounds: Bounds) => string} */
function textBetween({ start, end }) {
  /** @type {(point: Point) => Node | null} */
  const nodeAfter = (point) => childAt(point) ?? followingOutside(point.node, null);
  const stop = nodeAfter(end);
  let text = "";
  for (
    let node = isText(start.node) ? start.node : nodeAfter(start);
    node !== stop;
    node = following(node, null)
  ) {
    if (!isText(node)) continue;
    text += slice(
      native.data(node),
      node === start.node ? start.offset : 0,
      node === end.node ? end.offset : undefined,
    );
  }
  return text;
}

module.exports = { insertAtStart, processContents, textBetween };

// https://dom.spec.whatwg.org/#boundary-points

const native = require("renderer/native");
const { childNodesOf } = require("renderer/dom/lists/children");
const { failure, requireNode } = require("renderer/dom/errors");
const { DOCUMENT_TYPE, TYPE } = require("renderer/dom/node-types");
const { childHolding, indexOfNode, isCharacterData, precedes } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {{ node: Node, offset: number }} Point
 * @typedef {{ start: Point, end: Point, live?: boolean, changed?: () => void }} Bounds The two never share a Point.
 */

/** @type {(node: Node) => number} */
const lengthOf = (node) => (isCharacterData(node) ? native.data(node) : childNodesOf(node)).length;

/** @type {(bounds: Bounds) => boolean} */
const isCollapsed = ({ start, end }) => start.node === end.node && start.offset === end.offset;

/** @type {(a: Node, b: Node) => boolean} */
const shareRoot = (a, b) => native.root(a) === native.root(b);

/**
 * -1, 0 or 1 as `a` lies before, at or after `b` in the same tree.
 * @type {(a: Point, b: Point) => number}
 */
function comparePoints(a, b) {
  if (a.node === b.node) return a.offset === b.offset ? 0 : a.offset < b.offset ? -1 : 1;
  if (precedes(b.node, a.node)) return 0 - comparePoints(b, a);
  return native.contains(a.node, b.node) && indexOfNode(childHolding(a.node, b.node)) < a.offset ? 1 : -1;
}

/** @type {(node: Node, where: string) => void} */
function refuseDoctype(node, where) {
  if (requireNode(node, where)[TYPE] !== DOCUMENT_TYPE) return;
  throw failure(where, "InvalidNodeTypeError", `The node provided is of type '${native.localName(node)}'.`);
}

/** @type {(node: Node, offsetArgument: number, where: string) => Point} */
function toPoint(node, offsetArgument, where) {
  refuseDoctype(node, where);
  const offset = offsetArgument >>> 0;
  if (offset === 0 || offset <= lengthOf(node)) return { node, offset };
  const message = isCharacterData(node)
    ? `The offset ${offset} is larger than the node's length (${lengthOf(node)}).`
    : `There is no child at offset ${offset}.`;
  throw failure(where, "IndexSizeError", message);
}

/** @type {(node: Node, where: string) => Point} */
function pointBefore(node, where) {
  const parent = native.parent(requireNode(node, where));
  if (parent === null) throw failure(where, "InvalidNodeTypeError", "the given Node has no parent.");
  return { node: parent, offset: indexOfNode(node) };
}

/** @type {(node: Node, where: string) => Point} */
function pointAfter(node, where) {
  const point = pointBefore(node, where);
  point.offset++;
  return point;
}

/** @type {(bounds: Bounds, start: Point, end?: Point) => void} */
function setBounds(bounds, start, end = start) {
  bounds.start = { ...start };
  bounds.end = { ...end };
  bounds.changed?.();
}

module.exports = {
  comparePoints,
  isCollapsed,
  lengthOf,
  pointAfter,
  pointBefore,
  refuseDoctype,
  setBounds,
  shareRoot,
  toPoint,
};

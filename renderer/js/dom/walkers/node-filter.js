// What TreeWalker and NodeIterator share. https://dom.spec.whatwg.org/#traversal

const { TypeError, apply, defineProperty } = require("runtime/intrinsics");
const { domException, isObject } = require("runtime/webidl");
const { notConstructible, requireNode, wrongType } = require("renderer/dom/errors");
const { TYPE } = require("renderer/dom/node-types");

/** @import { Node } from "renderer/native" */

/** @typedef {{ root: Node, whatToShow: number, filter: any, active: boolean, current: Node }} Traverser */

const ACCEPT = 1;
const REJECT = 2;
const SKIP = 3;

/** @type {Record<string, number>} */
const CONSTANTS = {
  FILTER_ACCEPT: ACCEPT,
  FILTER_REJECT: REJECT,
  FILTER_SKIP: SKIP,
  SHOW_ALL: 0xffffffff,
  SHOW_ELEMENT: 0x1,
  SHOW_ATTRIBUTE: 0x2,
  SHOW_TEXT: 0x4,
  SHOW_CDATA_SECTION: 0x8,
  SHOW_ENTITY_REFERENCE: 0x10,
  SHOW_ENTITY: 0x20,
  SHOW_PROCESSING_INSTRUCTION: 0x40,
  SHOW_COMMENT: 0x80,
  SHOW_DOCUMENT: 0x100,
  SHOW_DOCUMENT_TYPE: 0x200,
  SHOW_DOCUMENT_FRAGMENT: 0x400,
  SHOW_NOTATION: 0x800,
};

const NodeFilter = () => {
  throw notConstructible("NodeFilter");
};
for (const name in CONSTANTS) defineProperty(NodeFilter, name, { value: CONSTANTS[name], enumerable: true });

/** @type {(root: unknown, whatToShow: number, filter: unknown, where: string) => Traverser} */
function createTraverser(root, whatToShow, filter, where) {
  requireNode(root, where);
  if (filter !== null && !isObject(filter)) throw wrongType(where, 3, "Object");
  return { root, whatToShow: whatToShow >>> 0, filter, active: false, current: root };
}

/**
 * https://dom.spec.whatwg.org/#concept-node-filter
 * @type {(traverser: Traverser, node: Node) => number}
 */
function filterNode(traverser, node) {
  if (traverser.active) throw domException("InvalidStateError", "Filter function can't be recursive");
  if (!(traverser.whatToShow & (1 << (node[TYPE] - 1)))) return SKIP;
  const { filter } = traverser;
  if (filter === null) return ACCEPT;
  traverser.active = true;
  try {
    if (typeof filter === "function") return filter(node) & 0xffff;
    const { acceptNode } = filter;
    if (typeof acceptNode !== "function") throw new TypeError("The filter's acceptNode is not a function.");
    return apply(acceptNode, filter, [node]) & 0xffff;
  } finally {
    traverser.active = false;
  }
}

module.exports = { ACCEPT, NodeFilter, REJECT, SKIP, createTraverser, filterNode };

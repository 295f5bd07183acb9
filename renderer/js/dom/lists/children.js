// The lists behind `childNodes` and `children`, which also give a node's index among its siblings.

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { ChildList } = require("renderer/dom/lists/live-list");
const { ELEMENT, TYPE } = require("renderer/dom/node-types");

/** @import { Node } from "renderer/native" */
/** @import { Sequence } from "renderer/dom/lists/sequence" */

const NODES = privateSymbol("child nodes");
const ELEMENTS = privateSymbol("child elements");

const isNode = () => true;
/** @param {Node} node */
const isElement = (node) => node[TYPE] === ELEMENT;

/** @type {(parent: Node, elementsOnly: boolean) => ChildList} */
const listOf = (parent, elementsOnly) =>
  new ChildList(parent, elementsOnly ? isElement : isNode, () => native.children(parent, elementsOnly));

/** @type {(parent: Node) => Sequence} */
const childNodesOf = (parent) => (parent[NODES] ??= listOf(parent, false)).nodes();

/** @type {(parent: Node) => Sequence} */
const childElementsOf = (parent) => (parent[ELEMENTS] ??= listOf(parent, true)).nodes();

module.exports = { childElementsOf, childNodesOf };

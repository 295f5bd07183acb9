// The children of a node whose `childNodes` or `children` was read. Each list is kept in step with
// its own parent, so that a loop which changes the tree as it goes does not rebuild it every time.

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { removeItem } = require("renderer/dom/infra");
const { ELEMENT, TYPE } = require("renderer/dom/node-types");
const { WATCHED } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */

/** @typedef {{ epoch: number, nodes: Node[] | null, elements: Node[] | null }} Cache */

const CACHE = privateSymbol("child cache");
let epoch = 0;

/** @type {(parent: Node) => Cache} */
function cacheOf(parent) {
  const cache = parent[CACHE];
  if (cache?.epoch === epoch) return cache;
  parent[WATCHED] = true;
  return (parent[CACHE] = { epoch, nodes: null, elements: null });
}

/** @type {(parent: Node) => Node[]} */
const childNodesOf = (parent) => (cacheOf(parent).nodes ??= native.children(parent, false));

/** @type {(parent: Node) => Node[]} */
const childElementsOf = (parent) => (cacheOf(parent).elements ??= native.children(parent, true));

/** @type {(parent: Node) => void} */
function forgetChildren(parent) {
  if (parent[CACHE]) parent[CACHE] = null;
}

/** For the parser, which does not say where it changed the tree. */
function forgetAllChildren() {
  epoch++;
}

/** @type {(parent: Node, added: Node[], before: Node | null) => void} */
function noteInsertion(parent, added, before) {
  /** @type {Cache | undefined} */
  const cache = parent[CACHE];
  if (!cache || before !== null) return forgetChildren(parent);
  const { nodes, elements } = cache;
  for (let i = 0; i < added.length; i++) {
    if (nodes) nodes[nodes.length] = added[i];
    if (elements && added[i][TYPE] === ELEMENT) elements[elements.length] = added[i];
  }
}

/** @type {(parent: Node, node: Node) => void} */
function noteRemoval(parent, node) {
  /** @type {Cache | undefined} */
  const cache = parent[CACHE];
  if (cache?.nodes) removeItem(cache.nodes, node);
  if (cache?.elements) removeItem(cache.elements, node);
}

module.exports = {
  childElementsOf,
  childNodesOf,
  forgetAllChildren,
  forgetChildren,
  noteInsertion,
  noteRemoval,
};

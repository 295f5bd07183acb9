// https://dom.spec.whatwg.org/#concept-node-clone

const native = require("renderer/native");
const { getPrototypeOf, setPrototypeOf } = require("runtime/intrinsics");
const { documentState } = require("renderer/dom/document-state");
const { filter } = require("renderer/dom/infra");
const { ATTRIBUTE, DOCUMENT, TYPE } = require("renderer/dom/node-types");
const { runSteps } = require("renderer/dom/steps");
const { customElementHooks } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */

/** @type {(node: Node, deep: boolean, document: Node) => Node} */
function cloneNode(node, deep, document) {
  if (node[TYPE] === ATTRIBUTE) return require("renderer/dom/attr").cloneAttr(node, document);

  const copy = native.clone(node, deep, document);
  if (node[TYPE] === DOCUMENT) copyDocumentState(node, copy);
  const copies = native.activeElements(copy);
  if (copies !== null) {
    // Both lists are in tree order, so they pair up.
    const originals = activeOriginals(node, deep);
    for (let i = 0; i < copies.length; i++) runSteps(copies[i], "cloned", originals[i]);
    customElementHooks.reactions?.created(copy);
    customElementHooks.reactions?.flush();
  }
  return copy;
}

/**
 * Those of the active elements that a clone of `node` has copies of.
 * @type {(node: Node, deep: boolean) => Node[]}
 */
function activeOriginals(node, deep) {
  if (!deep && native.shadowRoot(node) === null) return [node];
  const all = /** @type {Node[]} */ (native.activeElements(node));
  if (!native.hasShadowRoots()) return all;
  const ownRoot = native.root(node);
  return filter(all, (element) => {
    for (let root; (root = native.root(element)) !== ownRoot; element = native.host(root)) {
      if (!native.shadowOptions(root)?.clonable) return false;
    }
    return deep || element === node;
  });
}

/** @type {(document: Node, copy: Node) => void} */
function copyDocumentState(document, copy) {
  const { url, contentType, characterSet } = documentState(document);
  const state = documentState(setPrototypeOf(copy, getPrototypeOf(document)));
  state.url = url;
  state.contentType = contentType;
  state.characterSet = characterSet;
}

module.exports = { cloneNode };

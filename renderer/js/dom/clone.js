// https://dom.spec.whatwg.org/#concept-node-clone

const native = require("renderer/native");
const { getPrototypeOf, setPrototypeOf } = require("runtime/intrinsics");
const { documentState } = require("renderer/dom/document-state");
const { ATTRIBUTE, DOCUMENT, TYPE } = require("renderer/dom/node-types");
const { runSteps } = require("renderer/dom/steps");

/** @import { Node } from "renderer/native" */

/** @type {(node: Node, deep: boolean, document: Node) => Node} */
function cloneNode(node, deep, document) {
  if (node[TYPE] === ATTRIBUTE) return require("renderer/dom/attr").cloneAttr(node, document);

  const copy = native.clone(node, deep, document);
  if (node[TYPE] === DOCUMENT) copyDocumentState(node, copy);
  const copies = native.activeElements(copy);
  if (copies !== null) {
    // Both lists are in tree order, so they pair up.
    const originals = deep ? /** @type {Node[]} */ (native.activeElements(node)) : [node];
    for (let i = 0; i < copies.length; i++) runSteps(copies[i], "cloned", originals[i]);
  }
  return copy;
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

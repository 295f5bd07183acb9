// https://dom.spec.whatwg.org/#concept-node-clone

const native = require("renderer/native");
const { getPrototypeOf } = require("runtime/intrinsics");
const { createXmlDocument, documentState } = require("renderer/dom/document-state");
const { ATTRIBUTE, DOCUMENT, TYPE } = require("renderer/dom/node-types");
const { runSteps } = require("renderer/dom/steps");

/** @import { Node } from "renderer/native" */

/** @type {(node: Node, deep: boolean, document: Node) => Node} */
function cloneNode(node, deep, document) {
  if (node[TYPE] === ATTRIBUTE) return require("renderer/dom/attr").cloneAttr(node, document);
  if (node[TYPE] === DOCUMENT) return cloneDocument(node, deep);

  const copy = native.clone(node, deep, document);
  const copies = native.activeElements(copy);
  if (copies !== null) {
    // Both lists are in tree order, so they pair up.
    const originals = deep ? /** @type {Node[]} */ (native.activeElements(node)) : [node];
    for (let i = 0; i < copies.length; i++) runSteps(copies[i], "cloned", originals[i]);
  }
  return copy;
}

/** @type {(document: Node, deep: boolean) => Node} */
function cloneDocument(document, deep) {
  const { url, contentType, characterSet } = documentState(document);
  const copy = native.isHtmlDocument(document)
    ? native.createDocument(true)
    : createXmlDocument(getPrototypeOf(document), contentType);
  const state = documentState(copy);
  state.url = url;
  state.contentType = contentType;
  state.characterSet = characterSet;

  const children = deep ? native.children(document, false) : [];
  for (let i = 0; i < children.length; i++) native.insert(copy, cloneNode(children[i], true, copy), null);
  return copy;
}

module.exports = { cloneNode };

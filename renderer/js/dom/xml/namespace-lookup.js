// Which namespace a prefix means at a node, and the reverse. https://dom.spec.whatwg.org/#locate-a-namespace

const native = require("renderer/native");
const { find } = require("renderer/dom/infra");
const { XML_NS, XMLNS_NS, prefixOf } = require("renderer/dom/names");
const { ATTRIBUTE, DOCUMENT, ELEMENT, TYPE } = require("renderer/dom/node-types");
const { firstElementChild, parentElement } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */

/** @type {(node: Node) => Node | null} */
function nearestElement(node) {
  if (node[TYPE] === ELEMENT) return node;
  if (node[TYPE] === ATTRIBUTE) return require("renderer/dom/attr").attrState(node).element;
  return node[TYPE] === DOCUMENT ? firstElementChild(node) : parentElement(node);
}

/** @type {(node: Node, prefix: string | null) => string | null} */
function locateNamespace(node, prefix) {
  for (let element = nearestElement(node); element !== null; element = parentElement(element)) {
    if (prefix === "xml") return XML_NS;
    if (prefix === "xmlns") return XMLNS_NS;
    const namespace = native.namespace(element);
    if (namespace !== null && prefixOf(element) === prefix) return namespace;
    const declared = native.getAttributeNS(element, XMLNS_NS, prefix ?? "xmlns");
    if (declared !== null) return declared || null;
  }
  return null;
}

/** @type {(node: Node, namespace: string | null) => string | null} */
function locatePrefix(node, namespace) {
  if (namespace === null) return null;
  for (let element = nearestElement(node); element !== null; element = parentElement(element)) {
    if (native.namespace(element) === namespace && prefixOf(element) !== null) return prefixOf(element);
    const declaration = find(
      native.attributes(element),
      (each) => each[1] === "xmlns" && each[3] === namespace,
    );
    if (declaration) return declaration[2];
  }
  return null;
}

module.exports = { locateNamespace, locatePrefix };

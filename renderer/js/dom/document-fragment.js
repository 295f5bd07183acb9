// https://dom.spec.whatwg.org/#interface-documentfragment

const native = require("renderer/native");
const { INTERNAL } = require("runtime/webidl");
const { includeNonElementParentNode, includeParentNode } = require("renderer/dom/mixins");
const { Node, defineNodeInterface } = require("renderer/dom/node");
const { DOCUMENT_FRAGMENT } = require("renderer/dom/node-types");
const { applyExtensions } = require("renderer/dom/registry");

class DocumentFragment extends Node {
  constructor() {
    super(INTERNAL, native.createFragment(native.mainDocument()));
  }
}
defineNodeInterface(DocumentFragment, DOCUMENT_FRAGMENT);
includeParentNode(DocumentFragment);
includeNonElementParentNode(DocumentFragment);

module.exports = { DocumentFragment };
applyExtensions(DocumentFragment);

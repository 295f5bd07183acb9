// https://dom.spec.whatwg.org/#interface-documenttype

const native = require("renderer/native");
const { includeChildNode } = require("renderer/dom/mixins");
const { Node, defineNodeInterface } = require("renderer/dom/node");
const { DOCUMENT_TYPE } = require("renderer/dom/node-types");

class DocumentType extends Node {
  get name() {
    return native.localName(this);
  }

  get publicId() {
    return native.doctypeIds(this)[0];
  }

  get systemId() {
    return native.doctypeIds(this)[1];
  }
}
defineNodeInterface(DocumentType, DOCUMENT_TYPE);
includeChildNode(DocumentType);

module.exports = { DocumentType };

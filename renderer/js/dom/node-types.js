// The kinds of node. https://dom.spec.whatwg.org/#dom-node-nodetype

const { privateSymbol } = require("runtime/native");

module.exports = {
  /** On the prototype of each kind of node: its type, which can then be read with no native call. */
  TYPE: /** @type {any} */ (privateSymbol("node type")),

  ELEMENT: 1,
  ATTRIBUTE: 2,
  TEXT: 3,
  CDATA_SECTION: 4,
  PROCESSING_INSTRUCTION: 7,
  COMMENT: 8,
  DOCUMENT: 9,
  DOCUMENT_TYPE: 10,
  DOCUMENT_FRAGMENT: 11,
};

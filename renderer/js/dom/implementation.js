// https://dom.spec.whatwg.org/#interface-domimplementation

const native = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const { defineInterface, requireArguments } = require("runtime/webidl");
const { XMLDocument } = require("renderer/dom/document");
const { createXmlDocument } = require("renderer/dom/document-state");
const { failure, notConstructible, stateOfReceiver, wrongType } = require("renderer/dom/errors");
const { append } = require("renderer/dom/mutation");
const { HTML_NS, SVG_NS, isDoctypeName, isElementName, toNamespace } = require("renderer/dom/names");
const { DOCUMENT_TYPE, TEXT, TYPE } = require("renderer/dom/node-types");
const { validateAndExtract } = require("renderer/dom/qualified-names");

const IMPLEMENTATION = privateSymbol("implementation");
const OWNER = privateSymbol("owner document");

/** @type {(namespace: string | null) => string} */
function contentTypeFor(namespace) {
  if (namespace === HTML_NS) return "application/xhtml+xml";
  return namespace === SVG_NS ? "image/svg+xml" : "application/xml";
}

class DOMImplementation {
  constructor() {
    throw notConstructible("DOMImplementation");
  }

  /**
   * @param {unknown} name
   * @param {unknown} publicId
   * @param {unknown} systemId
   */
  createDocumentType(name, publicId, systemId) {
    const where = "DOMImplementation.createDocumentType";
    requireArguments(arguments.length, 3, where);
    const text = `${name}`;
    if (!isDoctypeName(text))
      throw failure(where, "InvalidCharacterError", `'${text}' is not a valid doctype name.`);
    return native.createDoctype(stateOfReceiver(this, OWNER), text, `${publicId}`, `${systemId}`);
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} qualifiedName
   * @param {any} doctype
   */
  createDocument(namespace, qualifiedName, doctype = null) {
    const where = "DOMImplementation.createDocument";
    requireArguments(arguments.length, 2, where);
    if (doctype !== null && doctype[TYPE] !== DOCUMENT_TYPE) throw wrongType(where, 3, "DocumentType");
    const rootName = qualifiedName === null ? "" : `${qualifiedName}`;
    const name = rootName && validateAndExtract(namespace, rootName, isElementName, where);

    const document = createXmlDocument(XMLDocument.prototype, contentTypeFor(toNamespace(namespace)));
    if (doctype !== null) append(document, doctype);
    if (name) append(document, native.createElement(document, name.namespace, name.prefix, name.localName));
    return document;
  }

  createHTMLDocument(title = undefined) {
    const document = native.createDocument(true);
    /** @type {(parent: any, name: string) => any} */
    const add = (parent, name) => append(parent, native.createElement(document, HTML_NS, null, name));
    append(document, native.createDoctype(document, "html", "", ""));
    const html = add(document, "html");
    const head = add(html, "head");
    if (title !== undefined)
      append(add(head, "title"), native.createCharacterData(document, TEXT, `${title}`));
    add(html, "body");
    return document;
  }

  /** The standard says that it always answers so. */
  hasFeature() {
    return true;
  }
}
defineInterface(DOMImplementation);

/** @type {(document: any) => DOMImplementation} */
function implementationOf(document) {
  const implementation = (document[IMPLEMENTATION] ??= create(DOMImplementation.prototype));
  implementation[OWNER] = document;
  return implementation;
}

module.exports = { DOMImplementation, implementationOf };

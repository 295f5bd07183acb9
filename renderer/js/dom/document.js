// https://dom.spec.whatwg.org/#interface-document

const native = require("renderer/native");
const { INTERNAL, defineInterface, isObject, requireArguments } = require("runtime/webidl");
const { GET_PARENT } = require("runtime/events/slots");
const { documentState } = require("renderer/dom/document-state");
const { state: pageState } = require("renderer/window/document-state");
const { failure, notConstructible, requireNode } = require("renderer/dom/errors");
const { find, positionOf } = require("renderer/dom/infra");
const {
  includeElementLookups,
  includeNonElementParentNode,
  includeParentNode,
} = require("renderer/dom/mixins");
const { adopt } = require("renderer/dom/mutation");
const { HTML_NS, isAttributeName, isElementName, lowerCaseName } = require("renderer/dom/names");
const { Node, defineNodeInterface } = require("renderer/dom/node");
const types = require("renderer/dom/node-types");
const { applyExtensions } = require("renderer/dom/registry");
const { firstElementChild } = require("renderer/dom/traversal");
const { customElementHooks } = require("renderer/dom/watchers");

const { ATTRIBUTE, DOCUMENT, TYPE } = types;
const window = globalThis;

/** @type {(namespace: unknown, name: unknown, isLocalName: (name: string) => boolean, where: string) => any} */
const extractName = (namespace, name, isLocalName, where) =>
  require("renderer/dom/qualified-names").validateAndExtract(namespace, `${name}`, isLocalName, where);

/** @type {(element: any, options: unknown) => any} */
const customize = (element, options) =>
  options === undefined && (customElementHooks.reactions === null || native.customName(element) === null)
    ? element
    : require("renderer/custom/construction").finishCreating(element, options);

class Document extends Node {
  constructor() {
    if (new.target === HTMLDocument || new.target === XMLDocument) throw notConstructible(new.target.name);
    super(INTERNAL, native.createDocument(false));
  }

  /** @returns {any} */
  get implementation() {
    return require("renderer/dom/implementation").implementationOf(this);
  }

  get URL() {
    return documentState(this).url;
  }

  get documentURI() {
    return documentState(this).url;
  }

  get compatMode() {
    return native.isQuirksMode(this) ? "BackCompat" : "CSS1Compat";
  }

  get characterSet() {
    return documentState(this).characterSet;
  }

  get charset() {
    return documentState(this).characterSet;
  }

  get inputEncoding() {
    return documentState(this).characterSet;
  }

  get contentType() {
    return documentState(this).contentType;
  }

  get doctype() {
    return find(native.children(this, false), (child) => child[TYPE] === types.DOCUMENT_TYPE) ?? null;
  }

  get documentElement() {
    return firstElementChild(this);
  }

  /** @param {unknown} localName */
  createElement(localName, options = undefined) {
    if (localName === undefined) requireArguments(arguments.length, 1, "Document.createElement");
    const name = `${localName}`;
    if (!isElementName(name)) {
      const message = `The tag name provided ('${name}') is not a valid name.`;
      throw failure("Document.createElement", "InvalidCharacterError", message);
    }
    if (native.isHtmlDocument(this)) {
      const element = native.createHtmlElement(this, lowerCaseName(name));
      return options === undefined && customElementHooks.reactions === null
        ? element
        : customize(element, options);
    }
    const isXhtml = documentState(this).contentType === "application/xhtml+xml";
    return customize(native.createElement(this, isXhtml ? HTML_NS : null, null, name), options);
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} qualifiedName
   */
  createElementNS(namespace, qualifiedName, options = undefined) {
    requireArguments(arguments.length, 2, "Document.createElementNS");
    const name = extractName(namespace, qualifiedName, isElementName, "Document.createElementNS");
    return customize(native.createElement(this, name.namespace, name.prefix, name.localName), options);
  }

  createDocumentFragment() {
    return native.createFragment(this);
  }

  /** @param {unknown} data */
  createTextNode(data) {
    if (data === undefined) requireArguments(arguments.length, 1, "Document.createTextNode");
    return native.createCharacterData(this, types.TEXT, `${data}`);
  }

  /** @param {unknown} data */
  createComment(data) {
    if (data === undefined) requireArguments(arguments.length, 1, "Document.createComment");
    return native.createCharacterData(this, types.COMMENT, `${data}`);
  }

  /** @param {unknown} value */
  createCDATASection(value) {
    const where = "Document.createCDATASection";
    requireArguments(arguments.length, 1, where);
    const data = `${value}`;
    if (native.isHtmlDocument(this)) {
      throw failure(where, "NotSupportedError", "This operation is not supported for HTML documents.");
    }
    if (positionOf(data, "]]>") >= 0) {
      const message = "String cannot contain ']]>' since that is the end delimiter of a CData section.";
      throw failure(where, "InvalidCharacterError", message);
    }
    return native.createCharacterData(this, types.CDATA_SECTION, data);
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  createProcessingInstruction(name, value) {
    const where = "Document.createProcessingInstruction";
    requireArguments(arguments.length, 2, where);
    const target = `${name}`;
    const data = `${value}`;
    if (!require("renderer/dom/xml/names").isXmlName(target)) {
      throw failure(where, "InvalidCharacterError", `The target provided ('${target}') is not a valid name.`);
    }
    if (positionOf(data, "?>") >= 0) {
      throw failure(where, "InvalidCharacterError", `The data provided ('${data}') contains '?>'.`);
    }
    return native.createCharacterData(this, types.PROCESSING_INSTRUCTION, data, target);
  }

  /**
   * @param {any} node
   * @param {any} options
   */
  importNode(node, options = false) {
    if (requireNode(node, "Document.importNode")[TYPE] === DOCUMENT) {
      const message = "The node provided is a document, which may not be imported.";
      throw failure("Document.importNode", "NotSupportedError", message);
    }
    if (native.host(node) !== null) {
      const message = "The node provided is a shadow root, which may not be imported.";
      throw failure("Document.importNode", "NotSupportedError", message);
    }
    return require("renderer/dom/clone").cloneNode(
      node,
      isObject(options) ? !options.selfOnly : !!options,
      this,
    );
  }

  /** @param {any} node */
  adoptNode(node) {
    const where = "Document.adoptNode";
    if (requireNode(node, where)[TYPE] === DOCUMENT) {
      throw failure(
        where,
        "NotSupportedError",
        "The node provided is of type '#document', which may not be adopted.",
      );
    }
    if (native.host(node) !== null)
      throw failure(
        where,
        "HierarchyRequestError",
        "The node provided is a shadow root, which may not be adopted.",
      );
    if (node[TYPE] === ATTRIBUTE) {
      const { attrState, removeAttr } = require("renderer/dom/attr");
      const { element } = attrState(node);
      if (element !== null) removeAttr(element, node, where);
    }
    adopt(node, this);
    return node;
  }

  /** @param {unknown} localName */
  createAttribute(localName) {
    const where = "Document.createAttribute";
    requireArguments(arguments.length, 1, where);
    const name = native.isHtmlDocument(this) ? lowerCaseName(`${localName}`) : `${localName}`;
    if (!isAttributeName(name)) {
      throw failure(
        where,
        "InvalidCharacterError",
        `The localName provided ('${name}') contains an invalid character.`,
      );
    }
    return require("renderer/dom/attr").createAttr(this, null, null, name);
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} qualifiedName
   */
  createAttributeNS(namespace, qualifiedName) {
    requireArguments(arguments.length, 2, "Document.createAttributeNS");
    const name = extractName(namespace, qualifiedName, isAttributeName, "Document.createAttributeNS");
    return require("renderer/dom/attr").createAttr(this, name.namespace, name.prefix, name.localName);
  }

  /** @param {unknown} interfaceName */
  createEvent(interfaceName) {
    requireArguments(arguments.length, 1, "Document.createEvent");
    return require("renderer/dom/create-event").createEventByName(`${interfaceName}`);
  }

  createRange() {
    return require("renderer/dom/ranges/range").createRange({ node: this, offset: 0 });
  }

  getSelection() {
    return this === native.mainDocument() ? require("renderer/dom/ranges/selection").getSelection() : null;
  }

  /** @param {unknown} root */
  createNodeIterator(root, whatToShow = 0xffffffff, filter = null) {
    return require("renderer/dom/walkers/node-iterator").createNodeIterator(root, whatToShow, filter);
  }

  /** @param {unknown} root */
  createTreeWalker(root, whatToShow = 0xffffffff, filter = null) {
    return require("renderer/dom/walkers/tree-walker").createTreeWalker(root, whatToShow, filter);
  }

  /** @param {unknown} html */
  static parseHTMLUnsafe(html) {
    requireArguments(arguments.length, 1, "Document.parseHTMLUnsafe");
    return native.parseDocument(`${html}`, true);
  }
}
defineNodeInterface(Document, DOCUMENT);
includeParentNode(Document);
includeNonElementParentNode(Document);
includeElementLookups(Document);

/** @type {any} */ (Document.prototype)[GET_PARENT] = function (/** @type {string} */ type) {
  return type !== "load" && this === native.mainDocument() && !pageState.isUnloaded ? window : null;
};

class HTMLDocument extends Document {}
defineInterface(HTMLDocument);

class XMLDocument extends Document {}
defineInterface(XMLDocument);

module.exports = { Document, HTMLDocument, XMLDocument };
applyExtensions(Document);

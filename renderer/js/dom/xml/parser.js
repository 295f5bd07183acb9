// Builds a tree from XML with namespaces. https://html.spec.whatwg.org/#parsing-xhtml-documents
//
// Of a doctype's internal subset only entities are read, and those as text, never as markup.
// No script can see the nodes before the parser is done, so it goes straight to the native tree.

const native = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { documentState } = require("renderer/dom/document-state");
const { exec, positionOf, replaceMatches } = require("renderer/dom/infra");
const { HTML_NS, XML_NS, XMLNS_NS, isHtmlElement, lowerCaseName } = require("renderer/dom/names");
const { CDATA_SECTION, COMMENT, PROCESSING_INSTRUCTION, TEXT } = require("renderer/dom/node-types");
const { firstChild, firstElementChild } = require("renderer/dom/traversal");
const { locateNamespace } = require("renderer/dom/xml/namespace-lookup");
const { NotWellFormed, Scanner } = require("renderer/dom/xml/scanner");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} OpenElement
 * @property {string} name
 * @property {Node} container Where its children go.
 * @property {Record<string, string | undefined>} namespaces By prefix; "" is the default one.
 * @property {OpenElement | null} outer
 */

const DECLARATION = /<\?xml\s+version\s*=\s*(["'])1\.\d+\1[^>]*\?>/y;
const APOSTROPHE = /'/g;
const CHARACTERS = /[^<]+/y;
const ENTITY = /<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')\s*>/y;
const OTHER_SUBSET_ITEM = /\s+|%[^;]*;|<!--[^]*?-->|<(?:[^"'>]|"[^"]*"|'[^']*')*>/y;
const QUALIFIED_NAME = /^(?:([^:]+):)?([^:]+)$/;
const TAB_OR_NEWLINE = /[\t\n]/g;

class Parser {
  /**
   * @param {string} text
   * @param {Node} root A document, or a fragment.
   * @param {Node | null} context The element whose namespaces a fragment may use.
   */
  constructor(text, root, context) {
    this.input = new Scanner(text);
    this.root = root;
    this.context = context;
    this.document = native.documentOf(root);
    const namespaces = create(null);
    namespaces.xml = XML_NS;
    /** @type {OpenElement} */
    this.open = { name: "", container: root, namespaces, outer: null };
  }

  get isOutsideRootElement() {
    return this.open.container === this.document;
  }

  run() {
    const { input } = this;
    const declaration = this.context === null && input.match(DECLARATION);
    if (declaration)
      documentState(this.document).xmlDeclaration = replaceMatches(declaration[0], APOSTROPHE, () => '"');
    while (!input.atEnd) {
      if (input.skip("</")) this.endTag();
      else if (input.skip("<!--")) this.comment();
      else if (input.skip("<?")) this.processingInstruction();
      else if (!this.isOutsideRootElement && input.skip("<![CDATA["))
        this.addData(CDATA_SECTION, input.until("]]>"));
      else if (this.isOutsideRootElement && input.skip("<!DOCTYPE")) this.doctype();
      else if (input.skip("<")) this.startTag();
      else this.text();
    }
    if (this.open.outer !== null) throw input.error(`Premature end of data in tag ${this.open.name}`);
    if (this.context === null && firstElementChild(this.root) === null)
      throw input.error("Document is empty");
  }

  /** @param {Node} node */
  add(node) {
    try {
      native.checkInsertion(this.open.container, node, null, false);
    } catch (error) {
      const outside = this.isOutsideRootElement;
      throw this.input.error(
        outside ? "Extra content at the end of the document" : /** @type {Error} */ (error).message,
      );
    }
    native.insert(this.open.container, node, null);
  }

  /** @type {(type: number, data: string, target?: string) => void} */
  addData(type, data, target) {
    this.add(native.createCharacterData(this.document, type, data, target));
  }

  text() {
    const { input } = this;
    if (this.isOutsideRootElement) {
      if (input.skipSpace()) return;
      throw input.error(
        firstElementChild(this.root)
          ? "Extra content at the end of the document"
          : "Start tag expected, '<' not found",
      );
    }
    const raw = input.match(CHARACTERS)?.[0] ?? "";
    if (positionOf(raw, "]]>") >= 0) throw input.error("Sequence ']]>' not allowed in content");
    this.addData(TEXT, input.resolve(raw));
  }

  comment() {
    const data = this.input.until("--");
    if (!this.input.skip(">")) throw this.input.error("Double hyphen within comment");
    this.addData(COMMENT, data);
  }

  processingInstruction() {
    const { input } = this;
    const target = input.name();
    if (lowerCaseName(target) === "xml") throw input.error("XML or text declaration not at start of entity");
    input.skipSpace();
    this.addData(PROCESSING_INSTRUCTION, input.until("?>"), target);
  }

  doctype() {
    const { input } = this;
    input.skipSpace();
    const name = input.name();
    input.skipSpace();
    const isPublic = input.skip("PUBLIC");
    const publicId = isPublic ? input.quoted() : "";
    const systemId = isPublic || input.skip("SYSTEM") ? input.quoted() : "";
    input.skipSpace();
    if (input.skip("[")) this.internalSubset();
    input.skipSpace();
    input.expect(">");
    this.add(native.createDoctype(this.document, name, publicId, systemId));
  }

  internalSubset() {
    const { input } = this;
    while (!input.skip("]")) {
      const entity = input.match(ENTITY);
      if (entity) input.entities[entity[1]] ??= input.resolve(entity[2] ?? entity[3]);
      else if (!input.match(OTHER_SUBSET_ITEM)) throw input.error("expected ']' to end the doctype");
    }
  }

  startTag() {
    const { input } = this;
    const name = input.name();
    let { namespaces } = this.open;
    const attributes = [];
    let isEmpty;
    for (;;) {
      const hasSpace = input.skipSpace();
      if ((isEmpty = input.skip("/>")) || input.skip(">")) break;
      if (!hasSpace) throw input.error(`Couldn't find end of Start Tag ${name}`);
      const attribute = (attributes[attributes.length] = this.attribute());
      if (!attribute.isDeclaration) continue;
      if (namespaces === this.open.namespaces) namespaces = create(namespaces);
      namespaces[attribute.prefix === null ? "" : attribute.localName] = attribute.value;
    }

    const { prefix, localName } = this.split(name);
    const element = native.createElement(
      this.document,
      this.namespaceOf(prefix, namespaces),
      prefix,
      localName,
    );
    for (let i = 0; i < attributes.length; i++)
      if (attributes[i].isDeclaration) this.setAttribute(element, XMLNS_NS, attributes[i]);
    for (let i = 0; i < attributes.length; i++) {
      const attribute = attributes[i];
      if (attribute.isDeclaration) continue;
      this.setAttribute(
        element,
        attribute.prefix && this.namespaceOf(attribute.prefix, namespaces),
        attribute,
      );
    }
    if (isHtmlElement(element, "script")) native.makeScriptInert(element);
    this.add(element);
    const container = isHtmlElement(element, "template") ? native.templateContent(element) : element;
    if (!isEmpty) this.open = { name, container, namespaces, outer: this.open };
  }

  attribute() {
    const { input } = this;
    const name = input.name();
    input.skipSpace();
    input.expect("=");
    const raw = input.quoted();
    if (positionOf(raw, "<") >= 0) throw input.error("Unescaped '<' not allowed in attributes values");
    const { prefix, localName } = this.split(name);
    const value = input.resolve(replaceMatches(raw, TAB_OR_NEWLINE, () => " "));
    return { prefix, localName, value, isDeclaration: (prefix ?? localName) === "xmlns" };
  }

  /** @type {(element: Node, namespace: string | null, attribute: ReturnType<Parser["attribute"]>) => void} */
  setAttribute(element, namespace, { prefix, localName, value }) {
    const earlier = native.setAttributeNS(element, namespace, prefix, localName, value);
    if (earlier !== null) throw this.input.error(`Attribute ${localName} redefined`);
  }

  endTag() {
    const { input, open } = this;
    const name = input.name();
    input.skipSpace();
    input.expect(">");
    if (open.outer === null) throw input.error(`Unexpected end tag : ${name}`);
    if (name !== open.name) throw input.error(`Opening and ending tag mismatch: ${open.name} and ${name}`);
    this.open = open.outer;
  }

  /** @type {(name: string) => { prefix: string | null, localName: string }} */
  split(name) {
    const parts = exec(QUALIFIED_NAME, name);
    if (!parts) throw this.input.error(`Failed to parse QName '${name}'`);
    return { prefix: parts[1] ?? null, localName: parts[2] };
  }

  /** @type {(prefix: string | null, namespaces: OpenElement["namespaces"]) => string | null} */
  namespaceOf(prefix, namespaces) {
    const namespace = namespaces[prefix ?? ""] ?? (this.context && locateNamespace(this.context, prefix));
    if (!namespace && prefix !== null) throw this.input.error(`Namespace prefix ${prefix} is not defined`);
    return namespace || null;
  }
}

/**
 * Why the text is not well formed; undefined if it is.
 * @type {(text: string, root: Node, context: Node | null) => string | undefined}
 */
function parse(text, root, context) {
  try {
    new Parser(text, root, context).run();
    return undefined;
  } catch (error) {
    if (error instanceof NotWellFormed) return error.message;
    throw error;
  }
}

/**
 * As in Chromium, the tree up to an error stays, with a <parsererror> at its top.
 * @type {(document: Node, text: string) => void}
 */
function parseXmlDocument(document, text) {
  const fault = parse(text, document, null);
  if (fault === undefined) return;
  /** @type {(parent: Node, name: string, content?: string, before?: Node | null) => Node} */
  const add = (parent, name, content = "", before = null) => {
    const element = native.createElement(document, HTML_NS, null, name);
    native.replaceChildrenWithText(element, content);
    native.insert(parent, element, before);
    return element;
  };
  const root = firstElementChild(document) ?? add(add(document, "html"), "body");
  const report = add(root, "parsererror", "", firstChild(root));
  add(report, "h3", "This page contains the following errors:");
  add(report, "div", `${fault}\n`);
  add(report, "h3", "Below is a rendering of the page up to the first error.");
}

/** @type {(context: Node, text: string) => Node} */
function parseXmlFragment(context, text) {
  const fragment = native.createFragment(native.documentOf(context));
  const fault = parse(text, fragment, context);
  if (fault !== undefined) throw domException("SyntaxError", `The provided markup is invalid XML: ${fault}`);
  return fragment;
}

module.exports = { parseXmlDocument, parseXmlFragment };

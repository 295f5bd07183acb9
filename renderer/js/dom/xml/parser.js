// What the HTML standard and Chromium add to the XML parser, which is in Rust.
// https://html.spec.whatwg.org/#parsing-xhtml-documents

const native = require("renderer/native");
const { charCodeAt, create, exec, replaceAll } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { documentState } = require("renderer/dom/document-state");
const { HTML_NS, XMLNS_NS, prefixOf } = require("renderer/dom/names");
const { firstChild, firstElementChild, parentElement } = require("renderer/dom/traversal");
const { locateNamespace } = require("renderer/dom/xml/namespace-lookup");

/** @import { Node } from "renderer/native" */

const DECLARATION = /^<\?xml\s+version\s*=\s*(["'])1\.\d+\1[^>]*\?>/;

/**
 * As in Chromium, the tree up to an error stays, with a <parsererror> at its top.
 * @type {(document: Node, text: string) => void}
 */
function parseXmlDocument(document, text) {
  const declaration = exec(DECLARATION, text)?.[0];
  if (declaration) documentState(document).xmlDeclaration = replaceAll(declaration, "'", '"');
  const fault = native.parseXml(document, text);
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

/**
 * The attributes that declare every namespace that is in scope at an element.
 * @param {Node} context
 */
function namespaceDeclarationsAt(context) {
  /** @type {Record<string, true>} "" stands for the default namespace. */
  const prefixes = create(null);
  for (let element = context; element !== null; element = parentElement(element)) {
    prefixes[prefixOf(element) ?? ""] = true;
    for (const { 0: namespace, 1: prefix, 2: localName } of native.attributes(element))
      if (namespace === XMLNS_NS) prefixes[prefix === null ? "" : localName] = true;
  }
  let text = "";
  for (const prefix in prefixes) {
    const namespace = locateNamespace(context, prefix || null) ?? "";
    const escaped = replaceAll(namespace, /[&<"]/g, (character) => `&#${charCodeAt(character, 0)};`);
    if (namespace) text += ` xmlns${prefix && `:${prefix}`}="${escaped}"`;
  }
  return text;
}

/**
 * https://html.spec.whatwg.org/#xml-fragment-parsing-algorithm
 * @type {(context: Node, text: string) => Node}
 */
function parseXmlFragment(context, text) {
  const document = native.createDocument(false);
  const fault = native.parseXml(document, `<context${namespaceDeclarationsAt(context)}>${text}</context>`);
  if (fault !== undefined) throw domException("SyntaxError", `The provided markup is invalid XML: ${fault}`);
  const fragment = native.createFragment(native.documentOf(context));
  for (const child of native.children(firstElementChild(document), false))
    native.insert(fragment, child, null);
  return fragment;
}

module.exports = { parseXmlDocument, parseXmlFragment };

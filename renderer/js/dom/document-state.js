// What a document knows besides its tree. https://dom.spec.whatwg.org/#concept-document-url

const native = require("renderer/native");
const { setPrototypeOf } = require("runtime/intrinsics");
const { privateSymbol, resolveUrl } = require("runtime/native");
const { state: pageState } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

/** @typedef {{ url: string, contentType: string, characterSet: string, xmlDeclaration?: string }} DocumentState */

const STATE = privateSymbol("document state");

/** @type {(document: Node) => DocumentState} */
function documentState(document) {
  if (document === native.mainDocument()) return pageState;
  const contentType = native.isHtmlDocument(document) ? "text/html" : "application/xml";
  return (document[STATE] ??= { url: "about:blank", contentType, characterSet: "UTF-8" });
}

/**
 * https://html.spec.whatwg.org/#document-base-url
 * @type {(document: Node) => string}
 */
function baseUrlOf(document) {
  if (document === native.mainDocument()) return pageState.baseUrl;
  const { url } = documentState(document);
  const base = native.querySelector(document, "base[href]");
  return (base && resolveUrl(native.getAttribute(base, "href") ?? "", url)) ?? url;
}

/** @type {(prototype: object, contentType: string) => Node} */
function createXmlDocument(prototype, contentType) {
  const document = setPrototypeOf(native.createDocument(false), prototype);
  documentState(document).contentType = contentType;
  return document;
}

module.exports = { baseUrlOf, createXmlDocument, documentState };

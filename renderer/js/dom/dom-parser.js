// https://html.spec.whatwg.org/#the-domparser-interface

const native = require("renderer/native");
const { defineInterface, requireArguments, toEnum } = require("runtime/webidl");
const { XMLDocument } = require("renderer/dom/document");
const { createXmlDocument, documentState } = require("renderer/dom/document-state");

const TYPES = ["text/html", "text/xml", "application/xml", "application/xhtml+xml", "image/svg+xml"];

/** @type {(text: string, contentType: string) => any} */
function parseDocumentFromString(text, contentType) {
  const isHtml = contentType === "text/html";
  const document = isHtml
    ? native.parseDocument(text)
    : createXmlDocument(XMLDocument.prototype, contentType);
  if (!isHtml) require("renderer/dom/xml/parser").parseXmlDocument(document, text);
  documentState(document).url = documentState(native.mainDocument()).url;
  return document;
}

class DOMParser {
  /**
   * @param {unknown} text
   * @param {unknown} type
   */
  parseFromString(text, type) {
    const where = "DOMParser.parseFromString";
    requireArguments(arguments.length, 2, where);
    return parseDocumentFromString(`${text}`, toEnum(type, TYPES, where));
  }
}
defineInterface(DOMParser);

module.exports = { DOMParser, parseDocumentFromString };

// Documents as the body of an XMLHttpRequest or of its response. Only a window loads this module,
// and only a window has the DOM that it calls on. https://xhr.spec.whatwg.org/#document-response

const { decode, encodingName } = require("runtime/native");
const { exec } = require("runtime/intrinsics");
const { isomorphicDecode, viewOf } = require("runtime/files/bytes");
const dom = require("renderer/native");
const { documentState } = require("renderer/dom/document-state");
const { parseDocumentFromString } = require("renderer/dom/dom-parser");

const DOCUMENT_TYPE = /^(?:text\/html|text\/xml|application\/xml|.*\+xml)$/;
const DECLARED_ENCODING = /(?:^<\?xml[^>]*\sencoding|<meta[^>]*[\s;"']charset)\s*=\s*["']?([\w-]+)/i;
const PRESCAN_LENGTH = 1024;

/**
 * Null for another type, and for XML that is not well formed.
 * @param {import("runtime/files/bytes").Bytes} bytes
 * @param {string} type
 * @param {string | undefined} encoding As the headers give it.
 * @param {string} url
 * @returns {object | null}
 */
function parseDocument(bytes, type, encoding, url) {
  if (bytes.length === 0 || !exec(DOCUMENT_TYPE, type)) return null;
  const start = isomorphicDecode(bytes.length > PRESCAN_LENGTH ? viewOf(bytes, 0, PRESCAN_LENGTH) : bytes);
  const characterSet = encoding ?? encodingName(exec(DECLARED_ENCODING, start)?.[1] ?? "") ?? "UTF-8";
  const document = parseDocumentFromString(decode(bytes, characterSet), type);
  if (type !== "text/html" && dom.querySelector(document, "parsererror")) return null;
  const state = documentState(document);
  state.url = url;
  state.characterSet = characterSet;
  return document;
}

/** @type {(document: any) => { text: string, type: string }} */
function serializeDocument(document) {
  if (dom.isHtmlDocument(document))
    return { text: dom.serialize(document, false), type: "text/html;charset=UTF-8" };
  const text = require("renderer/dom/xml/serializer").serializeXml(document, false);
  return { text, type: "application/xml;charset=UTF-8" };
}

module.exports = { parseDocument, serializeDocument };

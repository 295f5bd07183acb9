// Namespaces, and the names of elements and attributes. https://dom.spec.whatwg.org/#namespaces

const native = require("renderer/native");
const { uncurry } = require("runtime/intrinsics");
const { asciiLowercase, asciiUppercase, exec, remember, splitOnWhitespace } = require("renderer/dom/infra");
const { ELEMENT, TYPE } = require("renderer/dom/node-types");

/** @import { Node } from "renderer/native" */

const HTML_NS = "http://www.w3.org/1999/xhtml";
const MATHML_NS = "http://www.w3.org/1998/Math/MathML";
const SVG_NS = "http://www.w3.org/2000/svg";
const XLINK_NS = "http://www.w3.org/1999/xlink";
const XML_NS = "http://www.w3.org/XML/1998/namespace";
const XMLNS_NS = "http://www.w3.org/2000/xmlns/";

// oxlint-disable no-control-regex -- no name may hold a NUL
const ELEMENT_NAME = /^(?:[A-Za-z][^\0\t\n\f\r />]*|[:_\x80-\uffff][-.:\w\x80-\uffff]*)$/;
const ATTRIBUTE_NAME = /^[^\0\t\n\f\r /=>]+$/;
const PREFIX = /^[^\0\t\n\f\r />]+$/;
const DOCTYPE_NAME = /^[^\0\t\n\f\r >]*$/;
// oxlint-enable no-control-regex

const isElementName = remember((name) => exec(ELEMENT_NAME, name) !== null);
const isAttributeName = remember((name) => exec(ATTRIBUTE_NAME, name) !== null);
/** @type {(name: string) => boolean} */
const isPrefix = (name) => exec(PREFIX, name) !== null;
/** @type {(name: string) => boolean} */
const isDoctypeName = (name) => exec(DOCTYPE_NAME, name) !== null;

const lowerCaseName = remember(asciiLowercase);
const upperCaseName = remember(asciiUppercase);

/** @type {(element: Node) => string | null} */
const prefixOf = uncurry(native.getters.prefix);

/** @type {(prefix: string | null, localName: string) => string} */
const qualify = (prefix, localName) => (prefix === null ? localName : `${prefix}:${localName}`);

/** @type {(element: Node) => string} */
const qualifiedNameOf = (element) => qualify(prefixOf(element), native.localName(element));

/** @type {(node: Node, localName?: string) => boolean} */
const isHtmlElement = (node, localName) =>
  node?.[TYPE] === ELEMENT &&
  (localName === undefined || native.localName(node) === localName) &&
  native.namespace(node) === HTML_NS;

/**
 * Only an HTML element in an HTML document treats names without regard to case.
 * @type {(element: Node) => boolean}
 */
const ignoresCase = (element) =>
  native.namespace(element) === HTML_NS && native.isHtmlDocument(native.documentOf(element));

/** @type {(element: Node) => string} */
function tagNameOf(element) {
  const name = qualifiedNameOf(element);
  return ignoresCase(element) ? upperCaseName(name) : name;
}

/**
 * Converts a `DOMString?` argument for which "" also means "none".
 * @type {(value: unknown) => string | null}
 */
const toNamespace = (value) => (value === null || value === undefined ? null : `${value}` || null);

module.exports = {
  HTML_NS,
  MATHML_NS,
  SVG_NS,
  XLINK_NS,
  XML_NS,
  XMLNS_NS,
  asciiLowercase,
  ignoresCase,
  isAttributeName,
  isDoctypeName,
  isElementName,
  isHtmlElement,
  isPrefix,
  lowerCaseName,
  prefixOf,
  qualifiedNameOf,
  qualify,
  splitOnWhitespace,
  tagNameOf,
  toNamespace,
};

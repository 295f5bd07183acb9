// `innerHTML` and related APIs. https://html.spec.whatwg.org/#dom-parsing-and-serialization

const native = require("renderer/native");
const { domException, toDictionary, toSequence } = require("runtime/webidl");
const { failure, typeFailure } = require("renderer/dom/errors");
const { ensureValidity, preInsert, replace, replaceAllWithFragment } = require("renderer/dom/mutation");
const { HTML_NS, ignoresCase, isHtmlElement, lowerCaseName } = require("renderer/dom/names");
const { DOCUMENT, ELEMENT, TYPE } = require("renderer/dom/node-types");
const { mergeWithNextText } = require("renderer/dom/text-mutation");
const { firstChild, nextSibling, previousSibling } = require("renderer/dom/traversal");
const { versions } = require("renderer/dom/versions");
const { asOneChange, customElementHooks } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */

/** @type {(node: Node) => boolean} */
const isInHtmlDocument = (node) => native.isHtmlDocument(native.documentOf(node));

/** @type {(element: Node, includeSelf: boolean) => string} */
function serializeFragment(element, includeSelf) {
  versions.attributeReads++;
  if (isInHtmlDocument(element)) return native.serialize(element, includeSelf);
  return require("renderer/dom/xml/serializer").serializeXml(element, includeSelf);
}

/** @type {(node: Node, options: unknown, where: string) => string} */
function getHtml(node, options, where) {
  const { serializableShadowRoots, shadowRoots = [] } = toDictionary(options, where);
  const listed = toSequence(shadowRoots, where, (root) => {
    if (native.isNode(root) && native.host(root) !== null) return root;
    throw typeFailure(where, "Failed to convert value to 'ShadowRoot'.");
  });
  versions.attributeReads++;
  return native.serializeWithShadowRoots(node, !!serializableShadowRoots, listed);
}

/**
 * Its custom elements are upgraded at the end of the change that the caller goes on to make.
 * @type {(context: Node, markup: string, allowsShadowRoots?: boolean) => Node}
 */
function parseFragment(context, markup, allowsShadowRoots = false) {
  const fragment =
    allowsShadowRoots || isInHtmlDocument(context)
      ? native.parseFragment(context, markup, allowsShadowRoots)
      : require("renderer/dom/xml/parser").parseXmlFragment(context, markup);
  if (!isHtmlElement(context, "template")) customElementHooks.reactions?.created(fragment);
  return fragment;
}

/**
 * Parses as if inside `node`, or inside a body where `node` is no element or is the root.
 * @type {(node: Node, markup: string) => Node}
 */
function parseInside(node, markup) {
  const usable = node[TYPE] === ELEMENT && !(ignoresCase(node) && native.localName(node) === "html");
  return parseFragment(
    usable ? node : native.createElement(native.documentOf(node), HTML_NS, null, "body"),
    markup,
  );
}

/**
 * The fragment parser marks its scripts as already started, and that mark never comes off. So each
 * is exchanged for a new element.
 * @type {(node: Node, markup: string) => Node}
 */
function parseWithRunnableScripts(node, markup) {
  const fragment = parseInside(node, markup);
  const scripts = native.querySelectorAll(fragment, "script");
  for (let i = 0; i < scripts.length; i++) {
    const inert = scripts[i];
    const script = native.createElement(native.documentOf(inert), native.namespace(inert), null, "script");
    const attributes = native.attributes(inert);
    for (let j = 0; j < attributes.length; j++) {
      const { 0: namespace, 1: prefix, 2: localName, 3: value } = attributes[j];
      native.setAttributeNS(script, namespace, prefix, localName, value);
    }
    native.replaceChildrenWithText(script, native.textContent(inert));
    replace(native.parent(inert), script, inert);
  }
  customElementHooks.reactions?.flush();
  return fragment;
}

/** @type {(element: Node, markup: string, allowsShadowRoots?: boolean) => void} Also for a shadow root. */
function setInnerHtml(element, markup, allowsShadowRoots = false) {
  const parent = isHtmlElement(element, "template") ? native.templateContent(element) : element;
  const fragment = parseFragment(native.host(element) ?? element, markup, allowsShadowRoots);
  ensureValidity(parent, fragment, null, false, "Element.innerHTML");
  replaceAllWithFragment(parent, fragment);
}

/** @type {(element: Node, markup: string) => void} */
function setOuterHtml(element, markup) {
  const parent = native.parent(element);
  if (parent === null) return;
  if (parent[TYPE] === DOCUMENT) {
    throw domException(
      "NoModificationAllowedError",
      "Failed to set the 'outerHTML' property on 'Element': This element's parent is a Document, which may not be modified.",
    );
  }
  const fragment = parent[TYPE] === ELEMENT ? parseFragment(parent, markup) : parseInside(parent, markup);
  const previous = previousSibling(element);
  const next = nextSibling(element);
  asOneChange(() => {
    replace(parent, fragment, element);
    // Chromium joins the text on both sides, which the standard does not ask for.
    mergeWithNextText(next && previousSibling(next));
    mergeWithNextText(previous);
  });
}

/** @type {(element: Node, position: string, where: string) => { parent: Node | null, before: Node | null }} */
function adjacentPlace(element, position, where) {
  switch (lowerCaseName(position)) {
    case "beforebegin":
      return { parent: native.parent(element), before: element };
    case "afterbegin":
      return { parent: element, before: firstChild(element) };
    case "beforeend":
      return { parent: element, before: null };
    case "afterend":
      return { parent: native.parent(element), before: nextSibling(element) };
    default: {
      const message = `The value provided ('${position}') is not one of 'beforeBegin', 'afterBegin', 'beforeEnd', or 'afterEnd'.`;
      throw failure(where, "SyntaxError", message);
    }
  }
}

/** @type {(element: Node, position: string, node: Node, where: string) => Node | null} */
function insertAdjacent(element, position, node, where) {
  const { parent, before } = adjacentPlace(element, position, where);
  return parent && preInsert(parent, node, before, where);
}

/** @type {(element: Node, position: string, markup: string) => void} */
function insertAdjacentHtml(element, position, markup) {
  const where = "Element.insertAdjacentHTML";
  const { parent, before } = adjacentPlace(element, position, where);
  if (parent === null || parent[TYPE] === DOCUMENT) {
    throw failure(where, "NoModificationAllowedError", "The element has no parent.");
  }
  preInsert(parent, parseInside(parent, markup), before, where);
}

module.exports = {
  getHtml,
  insertAdjacent,
  insertAdjacentHtml,
  parseWithRunnableScripts,
  serializeFragment,
  setInnerHtml,
  setOuterHtml,
};

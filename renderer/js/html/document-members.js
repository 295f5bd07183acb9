// What HTML adds to Document. https://html.spec.whatwg.org/multipage/dom.html#dom-tree-accessors

const native = require("renderer/native");
const { domException, requireArguments } = require("runtime/webidl");
const { find, join } = require("renderer/dom/infra");
const { HTML_NS, isHtmlElement, splitOnWhitespace } = require("renderer/dom/names");
const { firstElementChild, nextSibling } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */

/** @type {(document: Node) => Node | null} */
function htmlElementOf(document) {
  const root = firstElementChild(document);
  return isHtmlElement(root, "html") ? root : null;
}

/** @type {(document: Node, localName: string) => Node | null} */
function childOfRoot(document, localName) {
  const root = htmlElementOf(document);
  let child = root && firstElementChild(root);
  while (child && !isHtmlElement(child, localName)) child = nextSibling(child);
  return child;
}

/** @param {Node} document */
const bodyOf = (document) => childOfRoot(document, "body") ?? childOfRoot(document, "frameset");

/** @param {Node} document */
function titleElementOf(document) {
  const first = native.querySelector(document, "title");
  if (first === null || isHtmlElement(first)) return first;
  return find(native.querySelectorAll(document, "title"), (title) => isHtmlElement(title));
}

const WITH_NAME = { selectors: "[name]", attributes: ["name"] };

/** @type {(document: Node, selectors: string, attributes?: string[]) => any} */
const collection = (document, selectors, attributes) =>
  require("renderer/html/cached-collections").descendantsMatching(document, selectors, attributes);

const documentMembers = {
  get title() {
    const element = titleElementOf(this);
    return element ? join(splitOnWhitespace(native.textContent(element)), " ") : "";
  },
  set title(value) {
    const text = `${value}`;
    const { append, replaceAllWithText } = require("renderer/dom/mutation");
    let element = titleElementOf(this);
    if (!element) {
      const head = childOfRoot(this, "head");
      if (!head) return;
      element = native.createElement(this, HTML_NS, null, "title");
      append(head, element);
    }
    replaceAllWithText(element, text);
  },

  /** @returns {string} */
  get dir() {
    const root = htmlElementOf(this);
    const keyword = root && require("renderer/html/reflect").keywordAttribute(root, "dir");
    return keyword === "ltr" || keyword === "rtl" || keyword === "auto" ? keyword : "";
  },
  set dir(value) {
    const root = htmlElementOf(this);
    if (root) require("renderer/dom/attributes").setAttributeValue(root, "dir", `${value}`);
  },

  get head() {
    return childOfRoot(this, "head");
  },

  get body() {
    return bodyOf(this);
  },
  set body(body) {
    const root = firstElementChild(this);
    if (!root || !(isHtmlElement(body, "body") || isHtmlElement(body, "frameset"))) {
      throw domException(
        "HierarchyRequestError",
        "The new body must be a 'BODY' or 'FRAMESET' element below the root element.",
      );
    }
    const { append, replace } = require("renderer/dom/mutation");
    const old = bodyOf(this);
    if (!old) append(root, body);
    else if (old !== body) replace(root, body, old);
  },

  get images() {
    return collection(this, "img");
  },
  get embeds() {
    return collection(this, "embed");
  },
  get plugins() {
    return collection(this, "embed");
  },
  get links() {
    return collection(this, "a[href], area[href]", ["href"]);
  },
  get anchors() {
    return collection(this, "a[name]", ["name"]);
  },
  get forms() {
    return collection(this, "form");
  },
  get scripts() {
    return collection(this, "script");
  },

  /** @param {string} name */
  getElementsByName(name) {
    requireArguments(arguments.length, 1, "Document.getElementsByName");
    const wanted = `${name}`;
    const { BY_HTML_NAME, nodeListOver } = require("renderer/dom/collections");
    const { descendantsOf } = require("renderer/html/cached-collections");
    return nodeListOver(() => descendantsOf(this, WITH_NAME).group(BY_HTML_NAME, wanted));
  },

  /** @returns {Node | null} */
  get activeElement() {
    const focused = this === native.mainDocument() ? require("renderer/html/focus").focusedElement() : null;
    if (focused === null) return bodyOf(this);
    return native.root(focused) === this
      ? focused
      : require("renderer/shadow/retarget").retarget(focused, this);
  },

  hasFocus() {
    return this === native.mainDocument() && require("renderer/html/focus").documentHasFocus();
  },
};

module.exports = { bodyOf, documentMembers };

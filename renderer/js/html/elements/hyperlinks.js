// `<a>` and `<area>`. https://html.spec.whatwg.org/multipage/links.html#api-for-a-and-area-elements

const { documentOf, getAttribute, textContent } = require("renderer/native");
const { parseUrl, setUrlPart } = require("runtime/native");
const { defineProperty } = require("runtime/intrinsics");
const { ACTIVATION } = require("runtime/events/slots");
const { setAttributeValue } = require("renderer/dom/attributes");
const { baseUrlOf } = require("renderer/dom/document-state");
const { replaceAllWithText } = require("renderer/dom/mutation");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement, hasAttribute } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

/** @type {import("runtime/native").UrlPart[]} */
const URL_PARTS = [
  "origin",
  "protocol",
  "username",
  "password",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
];

/** @param {Node} element */
function urlOf(element) {
  const text = getAttribute(element, "href");
  return text === null ? undefined : parseUrl(text, baseUrlOf(documentOf(element)));
}

/** @type {import("runtime/events/slots").ActivationBehavior} */
const activation = {
  applies: (element) => hasAttribute(element, "href"),
  run: (element) => require("renderer/window/navigation").followHyperlink(element),
};

class HTMLAnchorElement extends HTMLElement {
  get text() {
    return textContent(this);
  }
  set text(value) {
    replaceAllWithText(this, `${value}`);
  }
}

class HTMLAreaElement extends HTMLElement {}

/** @param {any} prototype */
function makeHyperlink(prototype) {
  for (const part of URL_PARTS) {
    /** @type {(this: Node, value: unknown) => void} */
    const set = function (value) {
      const text = `${value}`;
      const url = urlOf(this);
      if (url) setAttributeValue(this, "href", setUrlPart(url.href, part, text).href);
    };
    defineProperty(prototype, part, {
      get() {
        return urlOf(this)?.[part] ?? (part === "protocol" ? ":" : "");
      },
      set: part === "origin" ? undefined : set,
      configurable: true,
    });
  }
  prototype.toString = function toString() {
    return urlOf(this)?.href ?? getAttribute(this, "href") ?? "";
  };
  prototype[ACTIVATION] = activation;
}
makeHyperlink(HTMLAnchorElement.prototype);
makeHyperlink(HTMLAreaElement.prototype);

const REFLECTED = "href:url target download ping rel relList=rel:tokens referrerPolicy";

module.exports = {
  HTMLAnchorElement: defineElement(HTMLAnchorElement, `${REFLECTED} hreflang type name`),
  HTMLAreaElement: defineElement(HTMLAreaElement, `${REFLECTED} alt coords shape`),
};

// `<a>` and `<area>`. https://html.spec.whatwg.org/multipage/links.html#api-for-a-and-area-elements

const { getAttribute, textContent } = require("renderer/native");
const { parseUrl, setUrlPart } = require("runtime/native");
const { defineProperty } = require("runtime/intrinsics");
const { ACTIVATION } = require("runtime/events/slots");
const { setAttributeValue } = require("renderer/dom/attributes");
const { replaceAllWithText } = require("renderer/dom/mutation");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement, hasAttribute, resolveAgainst } = require("renderer/html/reflect");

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
  const href = text === null ? undefined : resolveAgainst(element, text);
  return href === undefined ? undefined : parseUrl(href);
}

/** @type {import("runtime/events/slots").ActivationBehavior} */
const activation = {
  applies: (element) => hasAttribute(element, "href"),
  run(element, event) {
    const wantsNewTab = event.isTrusted && (event.ctrlKey || event.shiftKey);
    require("renderer/window/navigation").followHyperlink(element, wantsNewTab);
  },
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

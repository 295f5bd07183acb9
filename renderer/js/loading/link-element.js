// https://html.spec.whatwg.org/multipage/semantics.html#the-link-element

const { tokenListOf } = require("renderer/dom/token-list");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

const SUPPORTED_RELATIONS = ["alternate", "modulepreload", "preload", "stylesheet"];

class HTMLLinkElement extends HTMLElement {
  get relList() {
    return tokenListOf(this, "rel", SUPPORTED_RELATIONS);
  }

  get sheet() {
    return require("renderer/css/style-sheet").styleSheetOf(this);
  }
}
defineElement(
  HTMLLinkElement,
  "href:url rel as type media disabled:boolean crossOrigin:cors hreflang sizes:tokens integrity referrerPolicy",
);

module.exports = { HTMLLinkElement };

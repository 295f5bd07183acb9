// https://html.spec.whatwg.org/multipage/iframe-embed-object.html#the-iframe-element

const { keys } = require("runtime/intrinsics");
const { tokenListOf } = require("renderer/dom/token-list");
const { setAttributeValue } = require("renderer/dom/attributes");
const { contentDocumentOf, contentWindowOf } = require("renderer/frames/container");
const { KEYWORDS } = require("renderer/frames/sandboxing");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

class HTMLIFrameElement extends HTMLElement {
  get sandbox() {
    return tokenListOf(this, "sandbox", keys(KEYWORDS));
  }

  set sandbox(value) {
    setAttributeValue(this, "sandbox", `${value}`);
  }

  get contentWindow() {
    return contentWindowOf(this);
  }

  get contentDocument() {
    return contentDocumentOf(this);
  }

  getSVGDocument() {
    const document = contentDocumentOf(this);
    return document?.contentType === "image/svg+xml" ? document : null;
  }
}
defineElement(
  HTMLIFrameElement,
  "src:url srcdoc name allow allowFullscreen:boolean width height referrerPolicy " +
    "align frameBorder longDesc:url marginHeight marginWidth scrolling",
);

module.exports = { HTMLIFrameElement };

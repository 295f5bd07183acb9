// https://html.spec.whatwg.org/multipage/obsolete.html#frames

const { contentDocumentOf, contentWindowOf } = require("renderer/frames/container");
const { defineBodyEventHandlers } = require("renderer/html/handlers");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

class HTMLFrameSetElement extends HTMLElement {}
defineBodyEventHandlers(HTMLFrameSetElement.prototype);

class HTMLFrameElement extends HTMLElement {
  get contentWindow() {
    return contentWindowOf(this);
  }

  get contentDocument() {
    return contentDocumentOf(this);
  }
}

module.exports = {
  HTMLFrameElement: defineElement(
    HTMLFrameElement,
    "src:url name noResize:boolean frameBorder longDesc:url marginHeight marginWidth scrolling",
  ),
  HTMLFrameSetElement: defineElement(HTMLFrameSetElement, "cols rows"),
};

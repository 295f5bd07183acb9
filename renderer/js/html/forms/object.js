// https://html.spec.whatwg.org/multipage/iframe-embed-object.html#the-object-element

const { formOwner } = require("renderer/html/forms/association");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

class HTMLObjectElement extends HTMLElement {
  get form() {
    return formOwner(this);
  }
}

module.exports = { HTMLObjectElement: defineElement(HTMLObjectElement, "data:url type name width height") };

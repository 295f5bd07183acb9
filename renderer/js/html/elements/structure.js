// The elements that give a document its structure and have a little behaviour of their own.

const { documentOf, getAttribute, templateContent } = require("renderer/native");
const { resolveUrl } = require("runtime/native");
const { setAttributeValue } = require("renderer/dom/attributes");
const { documentState } = require("renderer/dom/document-state");
const { replaceAllWithText } = require("renderer/dom/mutation");
const { childTextContent } = require("renderer/dom/traversal");
const { defineBodyEventHandlers } = require("renderer/html/handlers");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

class HTMLBaseElement extends HTMLElement {
  get href() {
    const text = getAttribute(this, "href") ?? "";
    return resolveUrl(text, documentState(documentOf(this)).url) ?? text;
  }
  set href(value) {
    setAttributeValue(this, "href", `${value}`);
  }
}

class HTMLTitleElement extends HTMLElement {
  get text() {
    return childTextContent(this);
  }
  set text(value) {
    replaceAllWithText(this, `${value}`);
  }
}

class HTMLBodyElement extends HTMLElement {}
defineBodyEventHandlers(HTMLBodyElement.prototype);

class HTMLTemplateElement extends HTMLElement {
  get content() {
    return templateContent(this);
  }
}

module.exports = {
  HTMLBaseElement: defineElement(HTMLBaseElement, "target"),
  HTMLBodyElement: defineElement(HTMLBodyElement, "bgColor background text"),
  HTMLTemplateElement: defineElement(
    HTMLTemplateElement,
    "shadowRootMode:enum(|open|closed) shadowRootDelegatesFocus:boolean shadowRootClonable:boolean shadowRootSerializable:boolean",
  ),
  HTMLTitleElement: defineElement(HTMLTitleElement),
};

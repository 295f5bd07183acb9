// https://html.spec.whatwg.org/multipage/scripting.html#the-script-element

const { replaceAllWithText } = require("renderer/dom/mutation");
const { childTextContent } = require("renderer/dom/traversal");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement, setBooleanAttribute } = require("renderer/html/reflect");
const { clearForceAsync, isAsync } = require("renderer/loading/scripts");

class HTMLScriptElement extends HTMLElement {
  /** @param {string} type */
  static supports(type) {
    return ["classic", "module", "importmap"].includes(`${type}`);
  }

  get async() {
    return isAsync(this);
  }

  set async(value) {
    clearForceAsync(this);
    setBooleanAttribute(this, "async", value);
  }

  get text() {
    return childTextContent(this);
  }

  set text(value) {
    replaceAllWithText(this, `${value}`);
  }
}
defineElement(
  HTMLScriptElement,
  "src:url type noModule:boolean defer:boolean crossOrigin:cors charset integrity referrerPolicy fetchPriority:enum(auto|high|low)",
);

module.exports = { HTMLScriptElement };

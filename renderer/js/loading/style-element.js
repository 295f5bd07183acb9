// https://html.spec.whatwg.org/multipage/semantics.html#the-style-element

const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");
const { applySheet, sheetOf } = require("renderer/loading/style-sheets");

class HTMLStyleElement extends HTMLElement {
  get disabled() {
    return sheetOf(this)?.disabled ?? false;
  }

  set disabled(value) {
    const sheet = sheetOf(this);
    if (sheet) sheet.disabled = !!value;
    applySheet(this);
  }

  get sheet() {
    return require("renderer/css/style-sheet").styleSheetOf(this);
  }
}
defineElement(HTMLStyleElement, "media type");

module.exports = { HTMLStyleElement };

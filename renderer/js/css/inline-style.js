// `element.style`. The attribute is the only copy of its declarations.
// https://drafts.csswg.org/cssom/#the-elementcssinlinestyle-mixin

const { privateSymbol } = require("runtime/native");
const { getAttribute } = require("renderer/native");
const { createDeclaration } = require("renderer/css/declaration");
const { setStyleAttribute } = require("renderer/dom/attributes");

/** @import { Node } from "renderer/native" */

const STYLE = /** @type {any} */ (privateSymbol("inline style"));

class StyleAttribute {
  /** @param {Node} element */
  constructor(element) {
    this.element = element;
  }

  read() {
    return getAttribute(this.element, "style") ?? "";
  }

  /** @param {string} cssText */
  write(cssText) {
    setStyleAttribute(this.element, cssText);
  }
}

/** @type {(element: Node) => ReturnType<typeof createDeclaration>} */
const inlineStyleOf = (element) => (element[STYLE] ??= createDeclaration(new StyleAttribute(element)));

const elementMembers = {
  get style() {
    return inlineStyleOf(this);
  },
  set style(/** @type {any} */ cssText) {
    inlineStyleOf(this).cssText = cssText;
  },
};

module.exports = { elementMembers };

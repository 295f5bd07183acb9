// `element.style`. The attribute is the only copy of its declarations.
// https://drafts.csswg.org/cssom/#the-elementcssinlinestyle-mixin

const { privateSymbol } = require("runtime/native");
const { getAttribute } = require("renderer/native");
const { createDeclaration } = require("renderer/css/declaration");
const { setStyleAttribute } = require("renderer/dom/attributes");

/** @import { Node } from "renderer/native" */

const STYLE = /** @type {any} */ (privateSymbol("inline style"));

/** @type {(element: Node) => ReturnType<typeof createDeclaration>} */
function inlineStyleOf(element) {
  return (element[STYLE] ??= createDeclaration({
    read: () => getAttribute(element, "style") ?? "",
    write: (cssText) => setStyleAttribute(element, cssText),
  }));
}

const elementMembers = {
  get style() {
    return inlineStyleOf(this);
  },
  set style(/** @type {any} */ cssText) {
    inlineStyleOf(this).cssText = cssText;
  },
};

module.exports = { elementMembers };

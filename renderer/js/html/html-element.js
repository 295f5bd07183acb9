// https://html.spec.whatwg.org/multipage/dom.html#htmlelement

// oxlint-disable constructor-super -- the native tree makes the objects of elements

const { closest, getAttribute, localName } = require("renderer/native");
const { ACTIVATION } = require("runtime/events/slots");
const { domException } = require("runtime/webidl");
const { removeAttributeValue, setAttributeValue } = require("renderer/dom/attributes");
const { Element } = require("renderer/dom/element");
const { addCommonMembers } = require("renderer/html/common-members");
const {
  defineElement,
  hasAttribute,
  keywordAttribute,
  setBooleanAttribute,
} = require("renderer/html/reflect");
const { extendHtmlElement } = require("renderer/window/partials");

/** @import { Node } from "renderer/native" */

/**
 * Whether the nearest element that says yes or no in this attribute says yes, which is the default.
 * @type {(element: Node, name: string, yes: string, no: string) => boolean}
 */
function inheritedSwitch(element, name, yes, no) {
  const decider = closest(element, `[${name}=""], [${name}="${yes}" i], [${name}="${no}" i]`);
  return decider === null || keywordAttribute(decider, name) !== no;
}

class HTMLElement extends Element {
  /** Only the class of a custom element may call it. */
  // @ts-expect-error It calls no `super()`.
  constructor() {
    return require("renderer/custom/construction").constructHtmlElement(new.target);
  }

  /** @returns {boolean | string} */
  get hidden() {
    return keywordAttribute(this, "hidden") === "until-found" ? "until-found" : hasAttribute(this, "hidden");
  }
  set hidden(value) {
    if (value === "until-found") setAttributeValue(this, "hidden", value);
    else setBooleanAttribute(this, "hidden", value);
  }

  /** @returns {string} */
  get innerText() {
    return require("renderer/html/inner-text").renderedText(this);
  }
  set innerText(value) {
    require("renderer/html/inner-text").setInnerText(this, value === null ? "" : `${value}`);
  }

  /** @returns {string} */
  get outerText() {
    return require("renderer/html/inner-text").renderedText(this);
  }
  set outerText(value) {
    require("renderer/html/inner-text").setOuterText(this, value === null ? "" : `${value}`);
  }

  get draggable() {
    const keyword = keywordAttribute(this, "draggable");
    if (keyword === "true" || keyword === "false") return keyword === "true";
    return localName(this) === "img" || (localName(this) === "a" && hasAttribute(this, "href"));
  }
  set draggable(value) {
    setAttributeValue(this, "draggable", `${!!value}`);
  }

  get spellcheck() {
    return inheritedSwitch(this, "spellcheck", "true", "false");
  }
  set spellcheck(value) {
    setAttributeValue(this, "spellcheck", `${!!value}`);
  }

  get translate() {
    return inheritedSwitch(this, "translate", "yes", "no");
  }
  set translate(value) {
    setAttributeValue(this, "translate", value ? "yes" : "no");
  }

  /** @returns {string} */
  get contentEditable() {
    const keyword =
      getAttribute(this, "contenteditable") === "" ? "true" : keywordAttribute(this, "contenteditable");
    return isEditableKeyword(keyword) ? keyword : "inherit";
  }
  set contentEditable(value) {
    const keyword = `${value}`.toLowerCase();
    if (keyword === "inherit") removeAttributeValue(this, "contenteditable");
    else if (isEditableKeyword(keyword)) setAttributeValue(this, "contenteditable", keyword);
    else
      throw domException(
        "SyntaxError",
        `'${value}' is not one of 'true', 'false', 'plaintext-only' or 'inherit'.`,
      );
  }

  /** @returns {boolean} */
  get isContentEditable() {
    return require("renderer/html/focusable").editingHostOf(this) !== null;
  }

  click() {
    require("renderer/html/synthetic-click").click(this);
  }

  /** @returns {unknown} */
  attachInternals() {
    return require("renderer/custom/internals").attachInternals(this);
  }
}

/** @param {string} keyword */
const isEditableKeyword = (keyword) =>
  keyword === "true" || keyword === "false" || keyword === "plaintext-only";

defineElement(
  HTMLElement,
  "title lang dir:enum(|ltr|rtl|auto) inert:boolean accessKey inputMode enterKeyHint autocapitalize",
);
addCommonMembers(HTMLElement);
extendHtmlElement(HTMLElement.prototype);

// `<summary>` has an activation behaviour, but no interface of its own to carry it.
/** @type {any} */ (HTMLElement.prototype)[ACTIVATION] = {
  applies: (/** @type {Node} */ element) => localName(element) === "summary",
  run: (/** @type {Node} */ summary) => require("renderer/html/elements/details").activateSummary(summary),
};

module.exports = { HTMLElement };

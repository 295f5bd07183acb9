// https://html.spec.whatwg.org/multipage/form-elements.html#the-option-element

const native = require("renderer/native");
const { TypeError, defineProperty } = require("runtime/intrinsics");
const { setAttributeValue } = require("renderer/dom/attributes");
const { replaceAllWithText } = require("renderer/dom/mutation");
const { HTML_NS } = require("renderer/dom/names");
const { descendantsMatching } = require("renderer/html/cached-collections");
const { formOwner } = require("renderer/html/forms/association");
const { exposeIndexes } = require("renderer/html/forms/named-access");
const selectedness = require("renderer/html/forms/selectedness");
const { tellListsOfAttribute } = require("renderer/dom/lists/changes");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

const { optionText, optionsOf, selectOf } = selectedness;

class HTMLOptionElement extends HTMLElement {
  get form() {
    const select = selectOf(this);
    return select && formOwner(select);
  }

  get label() {
    return native.getAttribute(this, "label") ?? optionText(this);
  }
  set label(value) {
    setAttributeValue(this, "label", `${value}`);
  }

  get value() {
    return selectedness.optionValue(this);
  }
  set value(value) {
    setAttributeValue(this, "value", `${value}`);
  }

  get text() {
    return optionText(this);
  }
  set text(value) {
    replaceAllWithText(this, `${value}`);
  }

  get selected() {
    return selectedness.isSelected(this);
  }
  set selected(value) {
    selectedness.setSelected(this, !!value);
  }

  get index() {
    const select = selectOf(this);
    return select ? optionsOf(select).indexOf(this) : 0;
  }
}

class HTMLDataListElement extends HTMLElement {
  get options() {
    return descendantsMatching(this, "option");
  }
}

function Option(text = "", value = undefined, defaultSelected = false, selected = false) {
  if (!new.target) throw new TypeError("Failed to construct 'Option': Please use the 'new' operator.");
  const option = native.createElement(native.mainDocument(), HTML_NS, null, "option");
  native.replaceChildrenWithText(option, `${text}`);
  if (value !== undefined) native.setAttribute(option, "value", `${value}`);
  if (defaultSelected) native.setAttribute(option, "selected", "");
  native.setState(option, "checked", !!selected);
  return option;
}
defineProperty(Option, "prototype", { value: HTMLOptionElement.prototype, writable: false });

/** @param {Node} option */
function redrawIfShown(option) {
  const select = native.hasState(option, "checked") && selectOf(option);
  if (select) selectedness.refreshSelect(select);
}

const steps = {
  /** @param {Node} option */
  inserted(option) {
    const select = selectOf(option);
    if (!select) return;
    selectedness.optionAdded(select, option);
    exposeIndexes(select, optionsOf);
  },

  /** @type {(option: Node, oldParent: Node) => void} */
  removed(option, oldParent) {
    const select = oldParent && native.nodeType(oldParent) === 1 && selectOf(oldParent);
    if (select) selectedness.optionRemoved(select, option);
  },

  /** @param {Node} option */
  childrenChanged(option) {
    tellListsOfAttribute(option, "text");
    redrawIfShown(option);
  },

  /** @type {(option: Node, name: string) => void} */
  attributeChanged(option, name) {
    if (name === "selected") selectedness.selectedAttributeChanged(option);
    else redrawIfShown(option);
  },
};

module.exports = {
  HTMLDataListElement: defineElement(HTMLDataListElement),
  HTMLOptionElement: defineElement(HTMLOptionElement, "defaultSelected=selected:boolean disabled:boolean"),
  Option,
  steps,
};

// https://html.spec.whatwg.org/multipage/form-elements.html#the-textarea-element

const { defineMembers } = require("runtime/webidl");
const { replaceAllWithText } = require("renderer/dom/mutation");
const { childTextContent } = require("renderer/dom/traversal");
const { controlSteps, defineControl } = require("renderer/html/forms/control");
const { controlState, copyValue, setValue, valueOf } = require("renderer/html/forms/control-value");
const { selectionMembers } = require("renderer/html/forms/text-selection");
const { refreshValidity } = require("renderer/html/forms/validity");
const { HTMLElement } = require("renderer/html/html-element");

/** @import { Node } from "renderer/native" */

class HTMLTextAreaElement extends HTMLElement {
  get type() {
    return "textarea";
  }

  get defaultValue() {
    return childTextContent(this);
  }
  set defaultValue(value) {
    replaceAllWithText(this, `${value}`);
  }

  get value() {
    return valueOf(this);
  }
  set value(value) {
    setValue(this, value === null ? "" : `${value}`);
  }

  get textLength() {
    return valueOf(this).length;
  }
}
defineMembers(HTMLTextAreaElement.prototype, selectionMembers);
defineControl(
  HTMLTextAreaElement,
  `autocomplete cols:positive(20) disabled:boolean maxLength:limit minLength:limit placeholder
  readOnly:boolean required:boolean rows:positive(2) wrap`,
);

const steps = {
  /** @param {Node} textarea */
  inserted(textarea) {
    controlSteps.inserted(textarea);
    refreshValidity(textarea);
  },

  /** @type {(textarea: Node, name: string) => void} */
  attributeChanged(textarea, name) {
    controlSteps.attributeChanged(textarea, name);
    refreshValidity(textarea);
  },

  childrenChanged: refreshValidity,
  cloned: copyValue,
};

/** @param {Node} textarea */
function reset(textarea) {
  controlState(textarea).valueBeforeEdits = undefined;
  setValue(textarea, undefined);
}

module.exports = { HTMLTextAreaElement, reset, steps };

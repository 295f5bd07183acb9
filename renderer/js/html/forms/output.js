// https://html.spec.whatwg.org/multipage/form-elements.html#the-output-element

const { textContent } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { replaceAllWithText } = require("renderer/dom/mutation");
const { controlSteps, defineControl } = require("renderer/html/forms/control");
const { HTMLElement } = require("renderer/html/html-element");

/** @import { Node } from "renderer/native" */

const DEFAULT_OVERRIDE = /** @type {any} */ (privateSymbol("default value override"));

/** @type {(output: Node) => string} */
const defaultValueOf = (output) => output[DEFAULT_OVERRIDE] ?? textContent(output);

/** @type {(output: Node, text: string) => void} */
function setDefaultValue(output, text) {
  if (output[DEFAULT_OVERRIDE] === undefined) replaceAllWithText(output, text);
  else output[DEFAULT_OVERRIDE] = text;
}

/** @type {(output: Node, text: string) => void} */
function setValue(output, text) {
  output[DEFAULT_OVERRIDE] = defaultValueOf(output);
  replaceAllWithText(output, text);
}

class HTMLOutputElement extends HTMLElement {
  get type() {
    return "output";
  }

  get defaultValue() {
    return defaultValueOf(this);
  }
  set defaultValue(value) {
    setDefaultValue(this, `${value}`);
  }

  get value() {
    return textContent(this);
  }
  set value(value) {
    setValue(this, `${value}`);
  }
}

/** @param {Node} output */
function reset(output) {
  replaceAllWithText(output, defaultValueOf(output));
  output[DEFAULT_OVERRIDE] = undefined;
}

module.exports = {
  HTMLOutputElement: defineControl(HTMLOutputElement, "htmlFor=for:tokens"),
  reset,
  steps: controlSteps,
};

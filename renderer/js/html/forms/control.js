// What all form controls share: a form, labels and validation.

const { getAttribute, localName } = require("renderer/native");
const { defineMembers, requireArguments } = require("runtime/webidl");
const { noteAutofocus } = require("renderer/html/focus");
const { formOwner } = require("renderer/html/forms/association");
const { exposeControl } = require("renderer/html/forms/named-access");
const { defineElement } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

const validation = () => require("renderer/html/forms/validation");
const validity = () => require("renderer/html/forms/validity");

const controlMembers = {
  get form() {
    return formOwner(this);
  },

  /** @returns {unknown} */
  get labels() {
    return localName(this) === "fieldset" ? undefined : require("renderer/html/forms/label").labelsOf(this);
  },

  get willValidate() {
    return validity().willValidate(this);
  },

  get validity() {
    return validation().validityOf(this);
  },

  get validationMessage() {
    return validity().validationMessage(this);
  },

  checkValidity() {
    return validation().validate([this], false);
  },

  reportValidity() {
    return validation().validate([this], true);
  },

  /** @param {string} message */
  setCustomValidity(message) {
    requireArguments(arguments.length, 1, "HTMLInputElement.setCustomValidity");
    validity().setCustomMessage(this, `${message}`);
  },
};

/** @type {<T extends Function>(Interface: T, reflected: string) => T} */
function defineControl(Interface, reflected) {
  defineMembers(Interface.prototype, controlMembers);
  return defineElement(Interface, `name ${reflected}`);
}

/** The reflected attributes with which a submit button overrides its form's. */
const SUBMITTER_ATTRIBUTES = "formAction:action formEnctype formMethod formNoValidate:boolean formTarget";

const controlSteps = {
  /** @param {Node} control */
  inserted(control) {
    exposeControl(control);
    noteAutofocus(control);
  },

  /** @type {(control: Node, name: string) => void} */
  attributeChanged(control, name) {
    if (name === "name" || name === "id" || name === "form") exposeControl(control);
  },
};

/** @type {(button: import("renderer/native").Node, click: any) => void} */
function activatePopoverInvoker(button, click) {
  if (getAttribute(button, "popovertarget") === null) return;
  require("renderer/html/popover").activateInvoker(button, click.target ?? button);
}

module.exports = { SUBMITTER_ATTRIBUTES, activatePopoverInvoker, controlSteps, defineControl };

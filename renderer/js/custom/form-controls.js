// Custom elements that take part in forms.
// https://html.spec.whatwg.org/multipage/custom-elements.html#form-associated-custom-elements

const { querySelectorAll } = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { enqueueCallback } = require("renderer/custom/reactions");
const { publishStates } = require("renderer/custom/states");
const { lists } = require("renderer/dom/lists/changes");
const { CUSTOM_CONTROL, CUSTOM_CONTROLS, formOwner, isDisabled } = require("renderer/html/forms/association");
const { exposeControl } = require("renderer/html/forms/named-access");
const { refreshValidity } = require("renderer/html/forms/validity");
const { forEach } = require("renderer/html/lists");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} CustomControl
 * @property {Node | null} form As its callback was last told.
 * @property {boolean} disabled Likewise.
 * @property {any} value What it submits: null, a string, a File, or a list of entries.
 * @property {Record<string, string>} problems
 * @property {Node | undefined} anchor What gets focus when it is invalid.
 */

/** @type {(element: Node) => CustomControl} */
function controlOf(element) {
  if (element[CUSTOM_CONTROL] === undefined) {
    element[CUSTOM_CONTROL] = {
      form: null,
      disabled: false,
      value: null,
      problems: create(null),
      anchor: undefined,
    };
    publishStates(element);
  }
  return element[CUSTOM_CONTROL];
}

/** @param {Node} element It was just constructed or upgraded. */
function becomeControl(element) {
  // No list of a form's controls has heard of it.
  if (formOwner(element) !== null) lists.epoch++;
  updateControl(element);
}

/** @param {Node} element */
function updateControl(element) {
  const control = controlOf(element);
  const form = formOwner(element);
  const disabled = isDisabled(element);
  if (form !== control.form) enqueueCallback(element, "formAssociatedCallback", form);
  if (disabled !== control.disabled) enqueueCallback(element, "formDisabledCallback", disabled);
  control.form = form;
  control.disabled = disabled;
  exposeControl(element, form);
  refreshValidity(element);
}

/** @param {Node} root */
function updateControlsThatNameAForm(root) {
  forEach(querySelectorAll(root, `${CUSTOM_CONTROLS}[form]`), updateControl);
}

module.exports = { becomeControl, controlOf, updateControl, updateControlsThatNameAForm };

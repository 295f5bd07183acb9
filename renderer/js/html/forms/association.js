// Which form a control belongs to, and whether it is disabled.
// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#association-of-controls-and-forms

const native = require("renderer/native");
const { filter } = require("renderer/dom/infra");
const { isHtmlElement } = require("renderer/dom/names");

/** @import { Node } from "renderer/native" */

const LISTED = "button, fieldset, input, output, select, textarea";

/** @param {Node} element */
const isListed = (element) => native.matches(element, LISTED);

/** @type {(control: Node) => Node | null} */
function formOwner(control) {
  const id = native.getAttribute(control, "form");
  const root = id === null ? null : native.root(control);
  if (id === null || native.nodeType(root) !== 9) return native.closest(control, "form");
  const form = native.elementById(root, id);
  return isHtmlElement(form, "form") ? form : null;
}

/**
 * In tree order.
 * @param {Node} form
 */
function controlsOf(form) {
  const scope = native.getAttribute(form, "id") === null ? form : native.root(form);
  return filter(native.querySelectorAll(scope, LISTED), (control) => formOwner(control) === form);
}

/** @param {Node} element */
function isDisabled(element) {
  if (native.matches(element, "option[disabled], optgroup[disabled], optgroup[disabled] > option"))
    return true;
  if (!native.matches(element, "button, input, select, textarea")) return false;
  if (native.getAttribute(element, "disabled") !== null) return true;
  // A disabled fieldset spares its first legend.
  return native.closest(element, "fieldset[disabled] > :not(legend:first-of-type)") !== null;
}

/** @param {Node} element */
const isSubmitButton = (element) =>
  native.matches(
    element,
    'button:not([type="button" i], [type="reset" i]), input:is([type="submit" i], [type="image" i])',
  );

module.exports = { LISTED, controlsOf, formOwner, isDisabled, isListed, isSubmitButton };

// Telling the page that the user changed a control.

const { fireEvent } = require("runtime/events/dispatch");
const { controlState, isTextField, valueOf } = require("renderer/html/forms/control-value");

/** @import { Node } from "renderer/native" */

/** @param {Node} control */
function fireInputAndChange(control) {
  fireEvent(control, "input", { bubbles: true, composed: true });
  fireEvent(control, "change", { bubbles: true });
}

/**
 * A text field gets `change` only when the user leaves it or presses Enter.
 * @param {Node} element
 */
function commitEdits(element) {
  if (!isTextField(element)) return;
  const state = controlState(element);
  const before = state.valueBeforeEdits;
  state.valueBeforeEdits = undefined;
  if (before !== undefined && before !== valueOf(element)) fireEvent(element, "change", { bubbles: true });
}

module.exports = { commitEdits, fireInputAndChange };

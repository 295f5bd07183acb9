// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#resetting-a-form

const { localName } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { fireEvent } = require("runtime/events/dispatch");
const { includes } = require("renderer/dom/infra");
const { asOneChange, customElementHooks } = require("renderer/dom/watchers");
const { controlsOf } = require("renderer/html/forms/association");

/** @import { Node } from "renderer/native" */

const LOCKED_FOR_RESET = /** @type {any} */ (privateSymbol("locked for reset"));

/** The module of each has its name, and exports its reset algorithm. */
const RESETTABLE = ["input", "output", "select", "textarea"];

/** @param {Node} form */
function resetForm(form) {
  if (form[LOCKED_FOR_RESET]) return;
  form[LOCKED_FOR_RESET] = true;
  const allowed = fireEvent(form, "reset", { bubbles: true, cancelable: true });
  asOneChange(() => {
    for (const control of allowed ? controlsOf(form) : []) {
      const name = localName(control);
      if (includes(RESETTABLE, name)) require(`renderer/html/forms/${name}`).reset(control);
      else customElementHooks.reactions?.enqueueCallback(control, "formResetCallback");
    }
  });
  form[LOCKED_FOR_RESET] = false;
}

module.exports = { resetForm };

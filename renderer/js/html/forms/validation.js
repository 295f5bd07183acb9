// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#the-constraint-validation-api

const { getAttribute, localName } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { create, defineProperty } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const { print } = require("runtime/console/browser-messages");
const { filter } = require("renderer/dom/infra");
const { focusElement } = require("renderer/html/focus");
const { CUSTOM_CONTROL, controlsOf } = require("renderer/html/forms/association");
const { firstProblem, problemsOf, validationMessage } = require("renderer/html/forms/validity");

/** @import { Node } from "renderer/native" */

const CONTROL = /** @type {any} */ (privateSymbol("control"));
const VALIDITY = /** @type {any} */ (privateSymbol("validity"));

const FLAGS =
  "valueMissing typeMismatch patternMismatch tooLong tooShort rangeUnderflow rangeOverflow stepMismatch badInput customError valid";

class ValidityState {
  constructor() {
    throw illegalConstructor();
  }
}
for (const flag of FLAGS.split(" ")) {
  defineProperty(ValidityState.prototype, flag, {
    get() {
      return flag === "valid" ? firstProblem(this[CONTROL]) === "" : flag in problemsOf(this[CONTROL]);
    },
    configurable: true,
  });
}

/** @param {Node} control */
function validityOf(control) {
  if (!control[VALIDITY]) (control[VALIDITY] = create(ValidityState.prototype))[CONTROL] = control;
  return control[VALIDITY];
}

/**
 * A browser shows a bubble beside the control. Here the message goes to the console.
 * @param {Node} control
 */
function showProblem(control) {
  const name = getAttribute(control, "name") || getAttribute(control, "id") || localName(control);
  print("warn", `The form control '${name}' is not valid: ${validationMessage(control)}`);
  focusElement(control[CUSTOM_CONTROL]?.anchor ?? control);
}

/** @type {(controls: Node[], report: boolean) => boolean} */
function validate(controls, report) {
  const invalid = filter(controls, (control) => validationMessage(control) !== "");
  const unhandled = filter(invalid, (control) => fireEvent(control, "invalid", { cancelable: true }));
  if (report && unhandled.length > 0) showProblem(unhandled[0]);
  return invalid.length === 0;
}

module.exports = {
  ValidityState: defineInterface(ValidityState),
  validate,
  /** @type {(form: Node, report: boolean) => boolean} */
  validateForm: (form, report) => validate(controlsOf(form), report),
  validityOf,
};

// What is wrong with a control's value.
// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constraints

const { closest, getAttribute, localName, matches, setState } = require("renderer/native");
const { privateSymbol, resolveUrl } = require("runtime/native");
const { RegExp, create } = require("runtime/intrinsics");
const { CUSTOM_CONTROL, isDisabled, isSubmitButton } = require("renderer/html/forms/association");
const { isChecked, isGroupMissingValue } = require("renderer/html/forms/checkedness");
const { controlState, shownText, valueOf } = require("renderer/html/forms/control-value");
const { MODES, isNumericType, isTextType, takesTyping, typeOf } = require("renderer/html/forms/input-types");
const { every } = require("renderer/html/lists");
const { hasAttribute, integerAttribute } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */
/** @typedef {Record<string, string>} Problems Messages by the name of their flag in ValidityState, worst first. */

const CUSTOM_MESSAGE = /** @type {any} */ (privateSymbol("custom validity message"));
const MARKED_INVALID = /** @type {any} */ (privateSymbol("matches :invalid"));

const HOST_LABEL = /^(?!-)[a-z\d-]{1,63}(?<!-)$/i;

/** @param {string} text */
function isEmailAddress(text) {
  const [local, host, ...rest] = text.split("@");
  if (host === undefined || rest.length > 0 || !/^[\w.!#$%&'*+/=?^`{|}~-]+$/.test(local)) return false;
  return every(host.split("."), (label) => HOST_LABEL.test(label));
}

/**
 * A pattern that does not compile constrains nothing.
 * @type {(pattern: string, text: string) => boolean}
 */
function fitsPattern(pattern, text) {
  try {
    return new RegExp(`^(?:${new RegExp(pattern, "v").source})$`, "v").test(text);
  } catch {
    return true;
  }
}

/** @param {Node} control */
function willValidate(control) {
  const name = localName(control);
  if (name === "fieldset" || name === "output" || isDisabled(control) || closest(control, "datalist"))
    return false;
  if (name === "button" || (name === "input" && MODES[typeOf(control)] === "default"))
    return isSubmitButton(control);
  return name === "select" || !hasAttribute(control, "readonly");
}

/** @type {(control: Node, type: string) => string | false} */
function missingValueMessage(control, type) {
  if (type === "radio") return isGroupMissingValue(control) && "Please select one of these options.";
  if (!hasAttribute(control, "required")) return false;
  if (type === "checkbox") return !isChecked(control) && "Please check this box if you want to proceed.";
  if (type === "file") return valueOf(control) === "" && "Please select a file.";
  if (type === "select")
    return (
      require("renderer/html/forms/selectedness").lacksChoice(control) && "Please select an item in the list."
    );
  const canBeFilled = (type === "textarea" || takesTyping(type)) && willValidate(control);
  return canBeFilled && valueOf(control) === "" && "Please fill out this field.";
}

/** @type {(input: Node, type: string, problems: Problems) => void} */
function checkFormat(input, type, problems) {
  const value = valueOf(input);
  if (value === "") return;
  const parts = type === "email" && hasAttribute(input, "multiple") ? value.split(",") : [value];
  if (type === "email" && !every(parts, isEmailAddress))
    problems.typeMismatch = "Please enter an email address.";
  if (type === "url" && resolveUrl(value) === undefined) problems.typeMismatch = "Please enter a URL.";
  const pattern = getAttribute(input, "pattern");
  if (pattern !== null && !every(parts, (part) => fitsPattern(pattern, part))) {
    problems.patternMismatch = "Please match the requested format.";
  }
}

/**
 * Only what the user typed can be too long or too short.
 * @type {(control: Node, problems: Problems) => void}
 */
function checkLength(control, problems) {
  if (controlState(control).typed === undefined) return;
  const { length } = valueOf(control);
  const most = integerAttribute(control, "maxlength", 0) ?? Infinity;
  const least = integerAttribute(control, "minlength", 0) ?? 0;
  const usage = `(you are currently using ${length} character${length === 1 ? "" : "s"})`;
  if (length > most) problems.tooLong = `Please shorten this text to ${most} characters or less ${usage}.`;
  if (length > 0 && length < least)
    problems.tooShort = `Please lengthen this text to ${least} characters or more ${usage}.`;
}

/** @type {(input: Node, type: string, problems: Problems) => void} */
function checkNumber(input, type, problems) {
  if (valueOf(input) === "") {
    if (shownText(input) !== "")
      problems.badInput = type === "number" ? "Please enter a number." : "Please enter a valid value.";
    return;
  }
  const { Limits, SCALES } = require("renderer/html/forms/input-numbers");
  const { parse, format } = SCALES[type];
  const number = parse(valueOf(input));
  const limits = new Limits(input, type);
  const { least, most } = limits;
  const wrapsMidnight = type === "time" && least > most;
  if (!wrapsMidnight || (number < least && number > most)) {
    if (number < least) problems.rangeUnderflow = `Value must be greater than or equal to ${format(least)}.`;
    if (number > most) problems.rangeOverflow = `Value must be less than or equal to ${format(most)}.`;
  }
  if (!limits.isOnStep(number)) problems.stepMismatch = "Please enter a valid value.";
}

/** @type {(control: Node) => Problems} */
function problemsOf(control) {
  if (control[CUSTOM_CONTROL]) return control[CUSTOM_CONTROL].problems;
  /** @type {Problems} */
  const problems = create(null);
  if (control[CUSTOM_MESSAGE]) problems.customError = control[CUSTOM_MESSAGE];
  if (!matches(control, "input, select, textarea")) return problems;
  const type = localName(control) === "input" ? typeOf(control) : localName(control);
  const missing = missingValueMessage(control, type);
  if (missing) problems.valueMissing = missing;
  if (isTextType(type)) checkFormat(control, type, problems);
  if (isTextType(type) || type === "textarea") checkLength(control, problems);
  if (isNumericType(type)) checkNumber(control, type, problems);
  return problems;
}

/**
 * The message of the worst problem; "" when there is none.
 * @param {Node} control
 */
function firstProblem(control) {
  const problems = problemsOf(control);
  for (const flag in problems) return problems[flag];
  return "";
}

/** @param {Node} control */
const validationMessage = (control) =>
  firstProblem(control) && willValidate(control) ? firstProblem(control) : "";

/**
 * Keeps `:invalid` true to the control.
 * @param {Node} control
 */
function refreshValidity(control) {
  const invalid = validationMessage(control) !== "";
  if (invalid === (control[MARKED_INVALID] ?? false)) return;
  control[MARKED_INVALID] = invalid;
  setState(control, "invalid", invalid);
}

/** @type {(control: Node, message: string) => void} */
function setCustomMessage(control, message) {
  control[CUSTOM_MESSAGE] = message;
  refreshValidity(control);
}

module.exports = {
  firstProblem,
  problemsOf,
  refreshValidity,
  setCustomMessage,
  validationMessage,
  willValidate,
};

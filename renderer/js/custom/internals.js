// https://html.spec.whatwg.org/multipage/custom-elements.html#the-elementinternals-interface

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { create, defineProperty, map, split } = require("runtime/intrinsics");
const { INTERFACE, defineInterface, requireArguments, toDictionary, toUSVString } = require("runtime/webidl");
const { CUSTOM, definitionFor } = require("renderer/custom/definitions");
const { failure, notConstructible, stateOfReceiver, typeFailure, wrongType } = require("renderer/dom/errors");
const { isHtmlElement } = require("renderer/dom/names");
const { ARIA_MEMBERS } = require("renderer/html/aria");

/** @import { Node } from "renderer/native" */

/** @typedef {{ element: Node, aria: Record<string, string | null>, states?: object }} Internals */

const INTERNALS = privateSymbol("internals");
const HAS_INTERNALS = privateSymbol("has internals");

const FLAGS = split(
  "badInput customError patternMismatch rangeOverflow rangeUnderflow stepMismatch tooLong tooShort typeMismatch valueMissing",
  " ",
);

const validation = () => require("renderer/html/forms/validation");
const validity = () => require("renderer/html/forms/validity");
const controlOf = (/** @type {Node} */ element) =>
  require("renderer/custom/form-controls").controlOf(element);

/** @type {(receiver: unknown) => Internals} */
const internalsOf = (receiver) => stateOfReceiver(receiver, INTERNALS);

/** @type {(receiver: unknown, member: string) => Node} */
function formElementOf(receiver, member) {
  const { element } = internalsOf(receiver);
  if (!element[CUSTOM].definition?.isFormAssociated) {
    const message = "The target element is not a form-associated custom element.";
    throw failure(`ElementInternals.${member}`, "NotSupportedError", message);
  }
  // A constructor may use these members before the upgrade is complete.
  controlOf(element);
  return element;
}

/** @param {any} value */
function toSubmissionValue(value) {
  if (value === null || value === undefined) return null;
  if (value[INTERFACE] === "File") return value;
  if (value[INTERFACE] !== "FormData") return toUSVString(value);
  return map(require("runtime/files/form-data").entriesOf(value) ?? [], (entry) => [entry[0], entry[1]]);
}

class ElementInternals {
  constructor() {
    throw notConstructible("ElementInternals");
  }

  get shadowRoot() {
    return require("renderer/shadow/shadow-root").shadowRootForInternals(internalsOf(this).element);
  }

  get states() {
    const internals = internalsOf(this);
    return (internals.states ??= require("renderer/custom/states").createStateSet(internals.element));
  }

  get form() {
    return require("renderer/html/forms/association").formOwner(formElementOf(this, "form"));
  }

  get labels() {
    return require("renderer/html/forms/label").labelsOf(formElementOf(this, "labels"));
  }

  /** @param {unknown} value No state is kept beside it, because forms are never restored. */
  setFormValue(value) {
    requireArguments(arguments.length, 1, "ElementInternals.setFormValue");
    controlOf(formElementOf(this, "setFormValue")).value = toSubmissionValue(value);
  }

  /**
   * @param {unknown} flags
   * @param {unknown} message
   * @param {any} anchor
   */
  setValidity(flags = undefined, message = undefined, anchor = undefined) {
    const where = "ElementInternals.setValidity";
    const element = formElementOf(this, "setValidity");
    const given = toDictionary(flags, where);
    const text = message === undefined ? "" : `${message}`;
    if (anchor !== undefined && !isHtmlElement(anchor)) throw wrongType(where, 3, "HTMLElement");
    const problems = create(null);
    for (let i = 0; i < FLAGS.length; i++) {
      if (!given[FLAGS[i]]) continue;
      if (text === "") {
        throw typeFailure(
          where,
          "The second argument should not be empty if one or more flags in the first argument are true.",
        );
      }
      problems[FLAGS[i]] = text;
    }
    if (anchor !== undefined && !native.composedContains(element, anchor)) {
      throw failure(
        where,
        "NotFoundError",
        "The Element argument should be a shadow-including descendant of the target element.",
      );
    }
    const control = controlOf(element);
    control.problems = problems;
    control.anchor = anchor;
    validity().refreshValidity(element);
  }

  get willValidate() {
    return validity().willValidate(formElementOf(this, "willValidate"));
  }

  get validity() {
    return validation().validityOf(formElementOf(this, "validity"));
  }

  get validationMessage() {
    return validity().firstProblem(formElementOf(this, "validationMessage"));
  }

  checkValidity() {
    return validation().validate([formElementOf(this, "checkValidity")], false);
  }

  reportValidity() {
    return validation().validate([formElementOf(this, "reportValidity")], true);
  }
}

// These are for assistive technology alone, and so are only kept.
for (const name of ARIA_MEMBERS) {
  defineProperty(ElementInternals.prototype, name, {
    get() {
      return internalsOf(this).aria[name] ?? null;
    },
    set(value) {
      internalsOf(this).aria[name] = value === null || value === undefined ? null : `${value}`;
    },
    configurable: true,
  });
}
defineInterface(ElementInternals);

/** @type {(element: Node) => ElementInternals} */
function attachInternals(element) {
  const refuse = (/** @type {string} */ message) =>
    failure("HTMLElement.attachInternals", "NotSupportedError", message);
  const definition = element[CUSTOM]?.definition ?? definitionFor(element);
  if (!definition) throw refuse("Unable to attach ElementInternals to non-custom elements.");
  if (definition.name !== definition.localName)
    throw refuse("Unable to attach ElementInternals to a customized built-in element.");
  if (definition.disablesInternals)
    throw refuse("ElementInternals is disabled by disabledFeature static field.");
  if (element[HAS_INTERNALS])
    throw refuse("ElementInternals for the specified element was already attached.");
  if (!element[CUSTOM]?.definition)
    throw refuse(
      "The attachInternals() function cannot be called prior to the execution of the custom element constructor.",
    );
  element[HAS_INTERNALS] = true;
  const internals = create(ElementInternals.prototype);
  internals[INTERNALS] = { element, aria: create(null) };
  return internals;
}

module.exports = { ElementInternals, attachInternals };

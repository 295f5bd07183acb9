// https://html.spec.whatwg.org/multipage/input.html#the-input-element

const native = require("renderer/native");
const { Date, TypeError } = require("runtime/intrinsics");
const { defineMembers, domException } = require("runtime/webidl");
const { ACTIVATION } = require("runtime/events/slots");
const { setAttributeValue } = require("renderer/dom/attributes");
const { includes } = require("renderer/dom/infra");
const { isHtmlElement } = require("renderer/dom/names");
const checkedness = require("renderer/html/forms/checkedness");
const {
  SUBMITTER_ATTRIBUTES,
  activatePopoverInvoker,
  controlSteps,
  defineControl,
} = require("renderer/html/forms/control");
const {
  controlState,
  copyValue,
  refreshControl,
  setValue,
  valueOf,
} = require("renderer/html/forms/control-value");
const { MODES, isNumericType, typeNamed, typeOf } = require("renderer/html/forms/input-types");
const { selectionMembers } = require("renderer/html/forms/text-selection");
const { fireInputAndChange } = require("renderer/html/forms/user-edits");
const { HTMLElement } = require("renderer/html/html-element");

/** @import { Node } from "renderer/native" */

const numbers = () => require("renderer/html/forms/input-numbers");
const upload = () => require("renderer/html/forms/file-upload");

/** @param {string} type */
const hasDate = (type) => type === "date" || type === "month" || type === "week" || type === "time";

/** @type {(input: Node, supports: (type: string) => boolean, member: string) => string} */
function requireType(input, supports, member) {
  const type = typeOf(input);
  if (supports(type)) return type;
  throw domException("InvalidStateError", `An input of type '${type}' does not support '${member}'.`);
}

/** @param {Node} input */
const numberOf = (input) =>
  isNumericType(typeOf(input)) ? numbers().SCALES[typeOf(input)].parse(valueOf(input)) : NaN;

/** @type {(input: Node, type: string, number: number) => void} */
const setNumber = (input, type, number) =>
  setValue(input, number !== number ? "" : numbers().SCALES[type].format(number));

/** @type {(input: Node, count: number, member: string) => void} */
function step(input, count, member) {
  const type = requireType(input, isNumericType, member);
  const { Limits, steppedValue } = numbers();
  if (new Limits(input, type).step === undefined) {
    throw domException("InvalidStateError", "This form element does not have an allowed value step.");
  }
  const value = steppedValue(input, type, valueOf(input), count);
  if (value !== undefined) setValue(input, value);
}

class HTMLInputElement extends HTMLElement {
  get type() {
    return typeOf(this);
  }
  set type(value) {
    setAttributeValue(this, "type", `${value}`);
  }

  get value() {
    return valueOf(this);
  }
  set value(value) {
    const text = value === null ? "" : `${value}`;
    const mode = MODES[typeOf(this)];
    if (mode === "value") setValue(this, text);
    else if (mode !== "filename") setAttributeValue(this, "value", text);
    else if (text !== "")
      throw domException("InvalidStateError", "A file input's value may only be set to the empty string.");
    else setValue(this, undefined);
  }

  get checked() {
    return checkedness.isChecked(this);
  }
  set checked(value) {
    checkedness.setChecked(this, !!value);
  }

  get indeterminate() {
    return native.hasState(this, "indeterminate");
  }
  set indeterminate(value) {
    native.setState(this, "indeterminate", !!value);
  }

  get files() {
    return typeOf(this) === "file" ? upload().fileListOf(this) : null;
  }
  set files(list) {
    if (list !== null && typeOf(this) === "file") upload().setFileList(this, list);
  }

  get list() {
    const id = native.getAttribute(this, "list");
    const list = id && native.elementById(native.root(this), id);
    return list && isHtmlElement(list, "datalist") ? list : null;
  }

  get valueAsNumber() {
    return numberOf(this);
  }
  set valueAsNumber(value) {
    if (Math.abs(value) === Infinity) throw new TypeError("The value provided is infinite.");
    setNumber(this, requireType(this, isNumericType, "valueAsNumber"), +value);
  }

  get valueAsDate() {
    if (!hasDate(typeOf(this)) || valueOf(this) === "") return null;
    return new Date(typeOf(this) === "month" ? Date.UTC(1970, numberOf(this)) : numberOf(this));
  }
  set valueAsDate(date) {
    const type = requireType(this, hasDate, "valueAsDate");
    if (date !== null && !(date instanceof Date)) throw new TypeError("The provided value is not a Date.");
    const time = date === null ? NaN : +date;
    setNumber(this, type, type === "month" ? numbers().monthOf(time) : time);
  }

  stepUp(count = 1) {
    step(this, count | 0, "stepUp");
  }

  stepDown(count = 1) {
    step(this, -(count | 0), "stepDown");
  }
}
defineMembers(HTMLInputElement.prototype, selectionMembers);
defineControl(
  HTMLInputElement,
  `accept alt autocomplete defaultChecked=checked:boolean defaultValue=value disabled:boolean height:unsigned
  max maxLength:limit min minLength:limit multiple:boolean pattern placeholder readOnly:boolean
  required:boolean size:positive(20) src:url step webkitdirectory:boolean width:unsigned ${SUBMITTER_ATTRIBUTES}`,
);

/** @param {Node} input */
const isCheckable = (input) => MODES[typeOf(input)] === "default/on";

/** @type {import("runtime/events/slots").ActivationBehavior} */
const activation = {
  applies: (input) => isCheckable(input) || includes(["submit", "image", "reset", "file"], typeOf(input)),
  before: (input) => (isCheckable(input) ? checkedness.toggleForClick(input) : undefined),
  canceled: (_input, _event, toggled) => toggled?.undo(),
  run(input, event, toggled) {
    if (typeOf(input) === "file") return upload().chooser.open?.(input);
    if (includes(["button", "image", "reset", "submit"], typeOf(input))) activatePopoverInvoker(input, event);
    if (!isCheckable(input)) require("renderer/html/forms/submission").activateButton(input);
    else if (toggled?.changed && native.nodeType(native.composedRoot(input)) === 9) fireInputAndChange(input);
  },
};
/** @type {any} */ (HTMLInputElement.prototype)[ACTIVATION] = activation;
require("renderer/window/partials").extendPopoverInvoker(HTMLInputElement.prototype);

/**
 * A value that was set moves into the attribute when the new type keeps its value there.
 * @param {Node} input
 */
function typeChanged(input) {
  const { value, files } = controlState(input);
  if (files) return setValue(input, undefined);
  if (value === undefined) return;
  const mode = MODES[typeOf(input)];
  setValue(input, mode === "value" ? value : undefined);
  if (mode !== "value" && mode !== "filename" && value !== "") setAttributeValue(input, "value", value);
}

const CONSTRAINING =
  "type name form value required disabled readonly multiple pattern min max step minlength maxlength".split(
    " ",
  );

const steps = {
  /** @param {Node} input */
  inserted(input) {
    controlSteps.inserted(input);
    if (isCheckable(input)) checkedness.checkableInserted(input);
    else refreshControl(input);
  },

  /** @type {(input: Node, name: string, oldValue: string | null) => void} */
  attributeChanged(input, name, oldValue) {
    controlSteps.attributeChanged(input, name);
    if (name === "checked") checkedness.checkedAttributeChanged(input);
    if (!includes(CONSTRAINING, name)) return;
    if (name === "type" && typeNamed(oldValue) !== typeOf(input)) typeChanged(input);
    else if (typeOf(input) === "range") setValue(input, controlState(input).value);
    if (isCheckable(input)) checkedness.settleCheckedness(input);
    else refreshControl(input);
  },

  /** @type {(copy: Node, original: Node) => void} */
  cloned(copy, original) {
    copyValue(copy, original);
    checkedness.copyCheckedness(copy, original);
  },
};

/** @param {Node} input */
function reset(input) {
  controlState(input).valueBeforeEdits = undefined;
  setValue(input, undefined);
  checkedness.resetCheckedness(input);
}

module.exports = { HTMLInputElement, reset, steps };

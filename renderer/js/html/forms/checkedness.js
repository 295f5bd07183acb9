// Checkboxes and radio button groups. https://html.spec.whatwg.org/multipage/input.html#radio-button-group

const { getAttribute, hasState, root, setState } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { filter } = require("renderer/dom/infra");
const { thoseThat } = require("renderer/dom/lists/groups");
const { Sequence } = require("renderer/dom/lists/sequence");
const { isHtmlElement } = require("renderer/dom/names");
const { descendantsOf } = require("renderer/html/cached-collections");
const { formOwner } = require("renderer/html/forms/association");
const { CHECKED, isChecked, setCheckedState } = require("renderer/html/forms/checked-state");
const { typeOf } = require("renderer/html/forms/input-types");
const { listedElements } = require("renderer/html/forms/listed-elements");
const { forEach } = require("renderer/html/lists");

/** @import { Node } from "renderer/native" */
/** @import { Grouping } from "renderer/dom/lists/groups" */

const DIRTY = /** @type {any} */ (privateSymbol("dirty checkedness"));
const HAS_ARRIVED = /** @type {any} */ (privateSymbol("insertion steps have run"));
/** On a group: whether it lacked a value when `:invalid` was last set on all its buttons. */
const SHOWN_AS_MISSING = /** @type {any} */ (privateSymbol("shown as missing a value"));

/** Until a page has such a button, no group is searched to keep `:invalid` up to date. */
let someRadioIsRequired = false;

const INPUTS = { selectors: "input" };
const REQUIRED = thoseThat(["required"], (radio) => getAttribute(radio, "required") !== null);

/** @type {Grouping} */
const BY_RADIO_NAME = {
  attributes: ["name", "type"],
  keyOf: (control) =>
    isHtmlElement(control, "input") && typeOf(control) === "radio" ? getAttribute(control, "name") : null,
};

/**
 * The buttons of its group, itself included. For one without a form, these include buttons of the same name that have a form.
 * @type {(radio: Node) => Sequence}
 */
function namesakesOf(radio) {
  const name = BY_RADIO_NAME.keyOf(radio);
  if (!name || root(radio) === radio) return new Sequence([radio]);
  const form = formOwner(radio);
  return (form ? listedElements(form) : descendantsOf(root(radio), INPUTS)).group(BY_RADIO_NAME, name);
}

/** @type {(radio: Node) => (other: Node) => boolean} */
function sharesFormWith(radio) {
  const form = formOwner(radio);
  return (other) => formOwner(other) === form;
}

/** @param {Node} radio */
const radioGroup = (radio) => filter(namesakesOf(radio).toArray(), sharesFormWith(radio));

/** @param {Node} radio */
const allCheckedInGroup = (radio) =>
  filter(namesakesOf(radio).group(CHECKED).toArray(), sharesFormWith(radio));

/** @param {Node} radio */
const checkedInGroup = (radio) => allCheckedInGroup(radio)[0];

/** @param {Node} radio */
function isGroupMissingValue(radio) {
  /** @type {any} */
  const group = namesakesOf(radio);
  const isMissing = group.group(REQUIRED).find(sharesFormWith(radio)) !== undefined && !checkedInGroup(radio);
  if (group[SHOWN_AS_MISSING] !== isMissing) group[SHOWN_AS_MISSING] = undefined;
  return isMissing;
}

/**
 * After a radio button was checked or joined a group, and after a checkbox changed.
 * @param {Node} input
 */
function settleCheckedness(input) {
  const { refreshValidity } = require("renderer/html/forms/validity");
  if (typeOf(input) !== "radio") return refreshValidity(input);
  if (isChecked(input)) {
    for (const other of allCheckedInGroup(input)) if (other !== input) setCheckedState(other, false);
  }
  someRadioIsRequired ||= getAttribute(input, "required") !== null;
  if (!someRadioIsRequired) return;
  refreshValidity(input);
  /** @type {any} */
  const group = namesakesOf(input);
  const isMissing = isGroupMissingValue(input);
  if (group[SHOWN_AS_MISSING] === isMissing) return;
  forEach(radioGroup(input), refreshValidity);
  group[SHOWN_AS_MISSING] = isMissing;
}

/**
 * Of radio buttons that are parsed or inserted together, the last checked one wins.
 * @param {Node} input
 */
function checkableInserted(input) {
  input[HAS_ARRIVED] = true;
  const mayLose = typeOf(input) === "radio" && isChecked(input);
  const last = mayLose ? allCheckedInGroup(input).at(-1) : input;
  if (last && !last[HAS_ARRIVED]) setCheckedState(input, false);
  settleCheckedness(input);
}

/** @type {(input: Node, checked: boolean, dirty?: boolean) => void} */
function setChecked(input, checked, dirty = true) {
  input[DIRTY] = dirty;
  setCheckedState(input, checked);
  settleCheckedness(input);
}

/** @param {Node} input */
const resetCheckedness = (input) => setChecked(input, getAttribute(input, "checked") !== null, false);

/** @param {Node} input */
function checkedAttributeChanged(input) {
  if (!input[DIRTY]) resetCheckedness(input);
}

/** @type {(copy: Node, original: Node) => void} */
function copyCheckedness(copy, original) {
  copy[DIRTY] = original[DIRTY];
  setCheckedState(copy, isChecked(original));
  setState(copy, "indeterminate", hasState(original, "indeterminate"));
}

/**
 * The legacy-pre-activation behaviour: listeners of `click` already see the new state.
 * @param {Node} input
 * @returns {{ changed: boolean, undo: () => void }}
 */
function toggleForClick(input) {
  const was = isChecked(input);
  if (typeOf(input) === "radio") {
    const previous = checkedInGroup(input);
    setChecked(input, true);
    return { changed: !was, undo: () => (previous ? setChecked(previous, true) : setChecked(input, false)) };
  }
  const wasIndeterminate = hasState(input, "indeterminate");
  setState(input, "indeterminate", false);
  setChecked(input, !was);
  const undo = () => {
    setState(input, "indeterminate", wasIndeterminate);
    setChecked(input, was);
  };
  return { changed: true, undo };
}

module.exports = {
  checkableInserted,
  checkedAttributeChanged,
  checkedInGroup,
  copyCheckedness,
  isChecked,
  isGroupMissingValue,
  radioGroup,
  resetCheckedness,
  setChecked,
  settleCheckedness,
  toggleForClick,
};

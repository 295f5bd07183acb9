// Checkboxes and radio button groups. https://html.spec.whatwg.org/multipage/input.html#radio-button-group

const { getAttribute, hasState, querySelectorAll, root, setState } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { filter, find } = require("renderer/dom/infra");
const { formOwner } = require("renderer/html/forms/association");
const { typeOf } = require("renderer/html/forms/input-types");
const { forEach, some } = require("renderer/html/lists");

/** @import { Node } from "renderer/native" */

const DIRTY = /** @type {any} */ (privateSymbol("dirty checkedness"));
const HAS_ARRIVED = /** @type {any} */ (privateSymbol("insertion steps have run"));

/** Until a page has such a button, no group is searched to keep `:invalid` up to date. */
let someRadioIsRequired = false;

/** @param {Node} input */
const isChecked = (input) => hasState(input, "checked");

/**
 * The buttons of its group, itself included; with `only`, those that match these selectors too.
 * @type {(radio: Node, only?: string) => Node[]}
 */
function radioGroup(radio, only = "") {
  const name = getAttribute(radio, "name");
  if (!name) return [radio];
  const form = formOwner(radio);
  const quoted = name.replace(/["\\\n\r\f]/g, (character) => `\\${character.charCodeAt(0).toString(16)} `);
  const candidates = querySelectorAll(root(radio), `input[type="radio" i][name="${quoted}"]${only}`);
  return root(radio) === radio ? [radio] : filter(candidates, (other) => formOwner(other) === form);
}

/** @param {Node} radio */
const checkedInGroup = (radio) => find(radioGroup(radio, ":checked"), isChecked);

/** @param {Node} radio */
const isGroupRequired = (radio) =>
  some(radioGroup(radio, "[required]"), (other) => getAttribute(other, "required") !== null);

/**
 * After a radio button was checked or joined a group, and after a checkbox changed.
 * @param {Node} input
 */
function settleCheckedness(input) {
  const { refreshValidity } = require("renderer/html/forms/validity");
  if (typeOf(input) !== "radio") return refreshValidity(input);
  if (isChecked(input)) {
    for (const other of radioGroup(input, ":checked")) if (other !== input) setState(other, "checked", false);
  }
  someRadioIsRequired ||= getAttribute(input, "required") !== null;
  if (!someRadioIsRequired) return;
  refreshValidity(input);
  if (isGroupRequired(input)) forEach(radioGroup(input), refreshValidity);
}

/**
 * Of radio buttons that are parsed or inserted together, the last checked one wins.
 * @param {Node} input
 */
function checkableInserted(input) {
  input[HAS_ARRIVED] = true;
  const mayLose = typeOf(input) === "radio" && isChecked(input);
  const last = mayLose ? radioGroup(input, ":checked").at(-1) : input;
  if (last && !last[HAS_ARRIVED]) setState(input, "checked", false);
  settleCheckedness(input);
}

/** @type {(input: Node, checked: boolean, dirty?: boolean) => void} */
function setChecked(input, checked, dirty = true) {
  input[DIRTY] = dirty;
  setState(input, "checked", checked);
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
  setState(copy, "checked", isChecked(original));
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
  isGroupRequired,
  radioGroup,
  resetCheckedness,
  setChecked,
  settleCheckedness,
  toggleForClick,
};

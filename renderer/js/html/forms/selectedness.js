// Which options of a `<select>` are selected.
// https://html.spec.whatwg.org/multipage/form-elements.html#selectedness-setting-algorithm

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { join } = require("renderer/dom/infra");
const { splitOnWhitespace } = require("renderer/dom/names");
const { descendantsOf } = require("renderer/html/cached-collections");
const { CHECKED, isChecked, setCheckedState } = require("renderer/html/forms/checked-state");
const { refreshValidity } = require("renderer/html/forms/validity");
const { hasAttribute, integerAttribute } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

const DIRTY = /** @type {any} */ (privateSymbol("dirtiness"));
/**
 * On a select for one choice: its selected option or null, so that adding an option need not look at
 * the others. Undefined for a select that was parsed or cloned and has not been looked at since.
 */
const CHOSEN = /** @type {any} */ (privateSymbol("chosen option"));

const OPTIONS = { selectors: "option" };
const ENABLED_OPTION = "option:not([disabled], optgroup[disabled] > *)";

/** @param {Node} select */
const optionsOf = (select) => descendantsOf(select, OPTIONS);
/** @param {Node} select */
const enabledOptionsOf = (select) => native.querySelectorAll(select, ENABLED_OPTION);
/** @param {Node} option */
const selectOf = (option) => native.closest(option, "select");
/** @param {Node} select */
const isMultiple = (select) => hasAttribute(select, "multiple");
/** @param {Node} select */
const isDropDown = (select) => !isMultiple(select) && (integerAttribute(select, "size") ?? 1) <= 1;

/** @param {Node} option */
const optionText = (option) => join(splitOnWhitespace(native.textContent(option)), " ");
/** @param {Node} option */
const optionValue = (option) => native.getAttribute(option, "value") ?? optionText(option);
/** @param {Node} option */
const optionLabel = (option) => native.getAttribute(option, "label") || optionText(option);

/** @param {Node} select */
const markedOptions = (select) => optionsOf(select).group(CHECKED);

/** @param {Node} select */
const defaultOption = (select) => (isDropDown(select) ? native.querySelector(select, ENABLED_OPTION) : null);

/** @type {(select: Node) => Node[]} */
function optionsSelectedInMarkup(select) {
  const marked = native.querySelectorAll(select, "option[selected]");
  if (isMultiple(select)) return marked;
  const option = marked[marked.length - 1] ?? defaultOption(select);
  return option ? [option] : [];
}

/** @param {Node} select */
function refreshSelect(select) {
  const shown = isMultiple(select) ? markedOptions(select).item(0) : select[CHOSEN];
  native.setControlText(select, shown ? optionLabel(shown) : "");
  refreshValidity(select);
}

/** @type {(select: Node, option: Node | null) => void} */
function chooseOnly(select, option) {
  const settled = select[CHOSEN] !== undefined && !isMultiple(select);
  for (const old of settled ? [select[CHOSEN]] : markedOptions(select).toArray())
    if (old) setCheckedState(old, false);
  // With nothing chosen, `:checked` would match the first option unless told otherwise.
  const stated = option ?? native.querySelector(select, "option");
  if (stated) setCheckedState(stated, option !== null);
  select[CHOSEN] = option;
  refreshSelect(select);
}

/**
 * "Ask for a reset": the last selected option wins, and a drop-down with none takes its first.
 * @param {Node} select
 */
function settle(select) {
  if (isMultiple(select)) {
    select[CHOSEN] = null;
    return refreshSelect(select);
  }
  select[CHOSEN] = undefined;
  chooseOnly(select, markedOptions(select).last() ?? defaultOption(select));
}

/** @param {Node | null} select */
function settleOnce(select) {
  if (select && select[CHOSEN] === undefined) settle(select);
}

/** @param {Node} select */
function selectedOptionsOf(select) {
  settleOnce(select);
  return markedOptions(select);
}

/** @param {Node} option */
function isSelected(option) {
  settleOnce(selectOf(option));
  return isChecked(option);
}

/** @type {(option: Node, selected: boolean, dirty?: boolean) => void} */
function setSelected(option, selected, dirty = true) {
  const select = selectOf(option);
  const was = isSelected(option);
  option[DIRTY] = dirty;
  setCheckedState(option, selected);
  if (!select || was === selected) return;
  if (selected && !isMultiple(select)) chooseOnly(select, option);
  else settle(select);
}

/** @type {(select: Node, option: Node | null) => void} */
function selectOnly(select, option) {
  if (option) option[DIRTY] = true;
  chooseOnly(select, option);
}

/** @param {Node} option */
function selectedAttributeChanged(option) {
  if (option[DIRTY]) return;
  const select = selectOf(option);
  const selected = hasAttribute(option, "selected");
  setCheckedState(option, selected);
  if (select && selected && !isMultiple(select)) chooseOnly(select, option);
  else if (select) settle(select);
}

/** @type {(select: Node, option: Node) => void} */
function optionAdded(select, option) {
  const chosen = select[CHOSEN];
  const selected = isChecked(option);
  if (chosen === undefined) settle(select);
  else if (selected && chosen !== option) {
    // Options later in the same insertion have yet to have their turn.
    if (chosen && !isMultiple(select)) setCheckedState(chosen, false);
    select[CHOSEN] = option;
    refreshSelect(select);
  } else if (chosen === null && isDropDown(select)) settle(select);
}

/** @type {(select: Node, option: Node) => void} */
function optionRemoved(select, option) {
  if ((select[CHOSEN] === option || select[CHOSEN] === null) && !isMultiple(select)) {
    select[CHOSEN] = null;
    chooseOnly(select, defaultOption(select));
  } else if (isChecked(option)) {
    refreshSelect(select);
  }
}

/** @param {Node} select */
function resetSelectedness(select) {
  for (const option of optionsOf(select).toArray()) {
    option[DIRTY] = false;
    setCheckedState(option, hasAttribute(option, "selected"));
  }
  settle(select);
}

/**
 * True with nothing selected, or only the placeholder at the top of a drop-down.
 * @param {Node} select
 */
function lacksChoice(select) {
  const option = selectedOptionsOf(select).item(0);
  if (!option) return true;
  const isFirst = native.parent(option) === select && native.querySelector(select, "option") === option;
  return isDropDown(select) && isFirst && optionValue(option) === "";
}

module.exports = {
  enabledOptionsOf,
  isMultiple,
  isSelected,
  lacksChoice,
  optionAdded,
  optionLabel,
  optionRemoved,
  optionText,
  optionValue,
  optionsOf,
  optionsSelectedInMarkup,
  refreshSelect,
  resetSelectedness,
  selectOf,
  selectOnly,
  selectedAttributeChanged,
  selectedOptionsOf,
  setSelected,
  settle,
  settleOnce,
};

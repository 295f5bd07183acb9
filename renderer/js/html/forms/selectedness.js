// Which options of a `<select>` are selected.
// https://html.spec.whatwg.org/multipage/form-elements.html#selectedness-setting-algorithm

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { filter, join } = require("renderer/dom/infra");
const { splitOnWhitespace } = require("renderer/dom/names");
const { refreshValidity } = require("renderer/html/forms/validity");
const { hasAttribute, integerAttribute } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

const DIRTY = /** @type {any} */ (privateSymbol("dirtiness"));
/**
 * On a select for one choice: its selected option or null, so that adding an option need not look at
 * the others. Undefined for a select that was parsed or cloned and has not been looked at since.
 */
const CHOSEN = /** @type {any} */ (privateSymbol("chosen option"));

const ENABLED_OPTION = "option:not([disabled], optgroup[disabled] > *)";

/** @param {Node} select */
const optionsOf = (select) => native.querySelectorAll(select, "option");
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
const markedOptions = (select) => filter(optionsOf(select), (option) => native.hasState(option, "checked"));

/** @param {Node} select */
const defaultOption = (select) => (isDropDown(select) ? native.querySelector(select, ENABLED_OPTION) : null);

/** @param {Node} select */
function refreshSelect(select) {
  const shown = isMultiple(select) ? native.querySelector(select, "option:checked") : select[CHOSEN];
  native.setControlText(select, shown ? optionLabel(shown) : "");
  refreshValidity(select);
}

/** @type {(select: Node, option: Node | null) => void} */
function chooseOnly(select, option) {
  const settled = select[CHOSEN] !== undefined && !isMultiple(select);
  for (const old of settled ? [select[CHOSEN]] : markedOptions(select))
    if (old) native.setState(old, "checked", false);
  // With nothing chosen, `:checked` would match the first option unless told otherwise.
  const stated = option ?? native.querySelector(select, "option");
  if (stated) native.setState(stated, "checked", option !== null);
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
  chooseOnly(select, markedOptions(select).at(-1) ?? defaultOption(select));
}

/** @param {Node | null} select */
function settleOnce(select) {
  if (select && select[CHOSEN] === undefined) settle(select);
}

/** @param {Node} select */
function selectedOptionsOf(select) {
  settleOnce(select);
  if (isMultiple(select)) return markedOptions(select);
  return select[CHOSEN] ? [select[CHOSEN]] : [];
}

/** @param {Node} option */
function isSelected(option) {
  settleOnce(selectOf(option));
  return native.hasState(option, "checked");
}

/** @type {(option: Node, selected: boolean, dirty?: boolean) => void} */
function setSelected(option, selected, dirty = true) {
  const select = selectOf(option);
  const was = isSelected(option);
  option[DIRTY] = dirty;
  native.setState(option, "checked", selected);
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
  native.setState(option, "checked", selected);
  if (select && selected && !isMultiple(select)) chooseOnly(select, option);
  else if (select) settle(select);
}

/** @type {(select: Node, option: Node) => void} */
function optionAdded(select, option) {
  const chosen = select[CHOSEN];
  const selected = native.hasState(option, "checked");
  if (chosen === undefined) settle(select);
  else if (selected && chosen !== option) {
    // Options later in the same insertion have yet to have their turn.
    if (chosen && !isMultiple(select)) native.setState(chosen, "checked", false);
    select[CHOSEN] = option;
    refreshSelect(select);
  } else if (chosen === null && isDropDown(select)) settle(select);
}

/** @type {(select: Node, option: Node) => void} */
function optionRemoved(select, option) {
  if ((select[CHOSEN] === option || select[CHOSEN] === null) && !isMultiple(select)) {
    select[CHOSEN] = null;
    chooseOnly(select, defaultOption(select));
  } else if (native.hasState(option, "checked")) {
    refreshSelect(select);
  }
}

/** @param {Node} select */
function resetSelectedness(select) {
  for (const option of optionsOf(select)) {
    option[DIRTY] = false;
    native.setState(option, "checked", hasAttribute(option, "selected"));
  }
  settle(select);
}

/**
 * True with nothing selected, or only the placeholder at the top of a drop-down.
 * @param {Node} select
 */
function lacksChoice(select) {
  const [option] = selectedOptionsOf(select);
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

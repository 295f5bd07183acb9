// Choosing with the mouse in a `<select>` that shows its options in rows.

const { privateSymbol } = require("runtime/native");
const selectedness = require("renderer/html/forms/selectedness");
const { fireInputAndChange } = require("renderer/html/forms/user-edits");
const { held } = require("renderer/input/devices");

/** @import { Node } from "renderer/native" */
/** @import { Gesture } from "renderer/input/mouse-actions" */

/** On a select: the option from which Shift extends the choice. */
const ANCHOR = /** @type {any} */ (privateSymbol("anchor option"));

/**
 * Control adds an option or takes it away. Shift, or a drag, chooses a range.
 * @type {(select: Node, pressed: Node) => Gesture}
 */
function pressOption(select, pressed) {
  const options = selectedness.enabledOptionsOf(select);
  const before = new Set(selectedness.selectedOptionsOf(select).toArray());
  const isMultiple = selectedness.isMultiple(select);
  const toggles = isMultiple && held.ctrlKey;
  if (!held.shiftKey || !options.includes(select[ANCHOR])) select[ANCHOR] = pressed;

  /** @param {Node} hit */
  function move(hit) {
    const end = options.indexOf(hit);
    if (end < 0) return;
    if (!isMultiple) return selectedness.selectOnly(select, hit);
    const start = options.indexOf(select[ANCHOR]);
    options.forEach((option, index) => {
      const inRange = index >= Math.min(start, end) && index <= Math.max(start, end);
      const wanted = inRange ? !(toggles && before.has(pressed)) : toggles && before.has(option);
      if (wanted !== selectedness.isSelected(option)) selectedness.setSelected(option, wanted);
    });
  }

  function end() {
    const after = selectedness.selectedOptionsOf(select).toArray();
    if (after.length !== before.size || after.some((option) => !before.has(option)))
      fireInputAndChange(select);
  }

  move(pressed);
  return { move, end };
}

module.exports = { pressOption };

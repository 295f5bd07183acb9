// What a mouse button does when no listener cancels its `mousedown`.

const native = require("renderer/native");
const { find } = require("renderer/dom/infra");
const { focusedElement, moveFocus } = require("renderer/html/focus");
const { delegatesFocus, editingHostOf, isFocusable } = require("renderer/html/focusable");
const { isTextField } = require("renderer/html/forms/control-value");
const { setSelection } = require("renderer/html/forms/text-selection");
const { held } = require("renderer/input/devices");
const { caretPositionAt } = require("renderer/rendering/forced-layout");
const { steps } = require("renderer/rendering/update");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/input/mouse" */
/** @typedef {{ move(hit: Node, point: Point): void, end?(): void }} Gesture */

/** How many pixels the mouse must move before an element is dragged. */
const DRAG_THRESHOLD = 4;

const selecting = () => require("renderer/input/selecting");

/** @type {(element: Node | undefined) => Node | null} */
function focusTargetOf(element) {
  if (element && delegatesFocus(element))
    return require("renderer/shadow/focus-scopes").delegatedTarget(element, focusedElement()) ?? null;
  return element && isFocusable(element) ? element : null;
}

/** @type {(chain: Node[], point: Point, keepsSelection: boolean) => void} */
function focusFromMouse(chain, [x, y], keepsSelection) {
  const element = focusTargetOf(find(chain, (node) => native.nodeType(node) === 1 && focusTargetOf(node)));
  const field = element && isTextField(element) ? element : null;
  // Asked first, because focus can scroll the field's text away from under the pointer.
  const caret = (field && caretPositionAt(field, x, y)) ?? Infinity;
  const hadFocus = focusedElement() === element;
  moveFocus(element, chain[0]);
  if (!element || focusedElement() !== element || (hadFocus && keepsSelection)) return;
  if (field) setSelection(field, caret, caret);
  else if (editingHostOf(chain[0]) === element)
    require("renderer/editing/editing-host").placeCaretAtPoint(element, x, y);
}

/** @type {(chain: Node[], origin: Point, clickCount: number) => Gesture} Drags an element, or else selects text. */
function dragOrSelect(chain, origin, clickCount) {
  let mayDrag = true;
  return {
    move(hit, point) {
      const source = mayDrag && require("renderer/input/dragging").draggableIn(chain);
      const distance = Math.max(Math.abs(point[0] - origin[0]), Math.abs(point[1] - origin[1]));
      if (!source && distance > 0)
        return selecting().extendSelection(chain[0], origin, hit, point, clickCount);
      if (!source || distance < DRAG_THRESHOLD) return;
      mayDrag = false;
      require("renderer/input/dragging").startDrag(source, origin);
    },
  };
}

/**
 * @param {Node[]} chain The element that was pressed, and its ancestors.
 * @param {Point} point
 * @param {number} clickCount Zero for any button but the left.
 * @returns {Gesture | undefined}
 */
function afterMouseDown(chain, point, clickCount) {
  const target = chain[0];
  focusFromMouse(chain, point, clickCount === 0 || held.shiftKey);
  if (clickCount === 0) return undefined;
  if (native.matches(target, 'input[type="range" i]:enabled'))
    return require("renderer/input/choosing").slide(target, point);
  const listBox = native.matches(target, "option:enabled") && native.closest(target, "select:enabled");
  if (listBox) return require("renderer/input/list-box").pressOption(listBox, target);
  // A page that has never had a selection has none to clear.
  if (clickCount > 1 || held.shiftKey || steps.showSelection) selecting().selectAt(target, point, clickCount);
  return dragOrSelect(chain, point, clickCount);
}

module.exports = { afterMouseDown };

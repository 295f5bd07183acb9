// Selecting text with the mouse: by dragging, with Shift, and by double and triple clicks.

const native = require("renderer/native");
const { fireEvent } = require("runtime/events/dispatch");
const { flatClosest, flatParentElement } = require("renderer/dom/flat-tree");
const { comparePoints } = require("renderer/dom/ranges/boundary-points");
const { clearSelection, selectBetween, selectionEnds } = require("renderer/dom/ranges/selection");
const { outlineOf, positionAt } = require("renderer/editing/motions");
const { isBlock, paragraphsIn, pointOf, startOf } = require("renderer/editing/paragraphs");
const { focusedElement } = require("renderer/html/focus");
const { editingHostOf } = require("renderer/html/focusable");
const { isTextField, shownText } = require("renderer/html/forms/control-value");
const { selectionOf, setSelection } = require("renderer/html/forms/text-selection");
const { lineAround, wordAround } = require("renderer/input/caret");
const { held } = require("renderer/input/devices");
const { isInPage } = require("renderer/input/mouse");
const { caretPositionAt, computedValue, measure } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Point as Boundary } from "renderer/dom/ranges/boundary-points" */
/** @import { Point } from "renderer/input/mouse" */

/** @type {Boundary[] | null | undefined} What the press was on, once asked. Null if it may not select. */
let anchor;
/** @type {Point | undefined} The press that `anchor` belongs to. */
let anchoredAt;

/** @type {(text: string, position: number, clickCount: number) => [start: number, end: number]} */
const unitAround = (text, position, clickCount) =>
  clickCount === 1 ? [position, position] : (clickCount === 2 ? wordAround : lineAround)(text, position);

/** @type {(field: Node, point: Point) => number | null} The point may lie outside the field. */
function positionInField(field, [x, y]) {
  const box = measure(field);
  if (!box) return null;
  if (y < box.y) return 0;
  if (y >= box.y + box.height) return shownText(field).length;
  return caretPositionAt(field, Math.min(Math.max(x, box.x + 1), box.x + box.width - 1), y);
}

/** @type {(field: Node, point: Point) => void} */
function extendInField(field, point) {
  const { start, end, direction } = selectionOf(field);
  const [from, to] = [direction === "backward" ? end : start, positionInField(field, point)];
  if (to !== null)
    setSelection(field, Math.min(from, to), Math.max(from, to), to < from ? "backward" : "forward");
}

/** @param {Node} target */
function isSelectable(target) {
  if (!isInPage(target)) return false;
  if (editingHostOf(target)) return true;
  if (flatClosest(target, "button, input, select, textarea, svg, canvas, img")) return false;
  for (let node = target; node; node = flatParentElement(node)) {
    const value = computedValue(node, "user-select");
    if (value !== "auto") return value !== "none";
  }
  return true;
}

/** @type {(target: Node, point: Point, clickCount: number) => Boundary[]} The ends of the word or line there, or a caret's. */
function unitAt(target, [x, y], clickCount) {
  let block = target;
  while (!isBlock(block) && block !== editingHostOf(target) && flatParentElement(block))
    block = flatParentElement(block);
  const { paragraph, index } = positionAt(paragraphsIn(block), x, y);
  const [start, end] = unitAround(outlineOf(paragraph), index, clickCount);
  const last = pointOf({ paragraph, index: Math.min(end, paragraph.length) });
  return [start < end ? startOf(paragraph.cells[start]) : last, last];
}

/** @param {Node} target */
const mayStartAt = (target) =>
  isSelectable(target) && fireEvent(target, "selectstart", { bubbles: true, cancelable: true });

/** @type {(target: Node, point: Point, clickCount: number) => void} When the button goes down. */
function selectAt(target, point, clickCount) {
  const old = selectionEnds();
  if (isTextField(target) && focusedElement() === target) {
    if (old) clearSelection();
    if (held.shiftKey) return extendInField(target, point);
    const [start, end] = unitAround(shownText(target), selectionOf(target).start, clickCount);
    return setSelection(target, start, end);
  }
  if (clickCount === 1 && !(held.shiftKey && old)) {
    if (isSelectable(target) && !editingHostOf(target) && !flatClosest(target, "a[href]")) clearSelection();
    return;
  }
  anchoredAt = point;
  anchor = mayStartAt(target) ? unitAt(target, point, clickCount) : null;
  if (!anchor) return;
  const end = anchor[1];
  if (held.shiftKey && old) anchor = [old[0], old[0]];
  selectBetween(anchor[0], end);
}

/** @type {(pressed: Node, origin: Point, hit: Node, point: Point, clickCount: number) => void} As the mouse moves. */
function extendSelection(pressed, origin, hit, point, clickCount) {
  if (isTextField(pressed)) return void (focusedElement() === pressed && extendInField(pressed, point));
  if (anchoredAt !== origin) anchor = mayStartAt(pressed) ? unitAt(pressed, origin, clickCount) : null;
  anchoredAt = origin;
  if (!anchor || !isInPage(anchor[0].node) || !isInPage(anchor[1].node) || !isInPage(hit)) return;
  const host = editingHostOf(pressed);
  const [start, end] = unitAt(host && !native.contains(host, hit) ? host : hit, point, clickCount);
  if (native.root(start.node) !== native.root(anchor[0].node)) return;
  if (comparePoints(start, anchor[0]) < 0) selectBetween(anchor[1], start);
  else selectBetween(anchor[0], end);
}

module.exports = { extendSelection, selectAt };

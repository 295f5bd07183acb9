// The selection as scripts see it: one range and a direction.
// https://w3c.github.io/selection-api/#selection-interface

const native = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { queueTask } = require("runtime/native");
const { defineInterface, requireArguments } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const { childNodesOf } = require("renderer/dom/lists/children");
const { failure, notConstructible, requireNode } = require("renderer/dom/errors");
const { boundsOf } = require("renderer/dom/ranges/abstract-range");
const {
  comparePoints,
  isCollapsed,
  lengthOf,
  refuseDoctype,
  toPoint,
} = require("renderer/dom/ranges/boundary-points");
const { processContents, textBetween } = require("renderer/dom/ranges/contents");
const { boundsOfArgument, createRange } = require("renderer/dom/ranges/range");
const { isText } = require("renderer/dom/traversal");
const { steps } = require("renderer/rendering/update");

/** @import { Node } from "renderer/native" */
/** @import { Bounds, Point } from "renderer/dom/ranges/boundary-points" */

/** @type {object | null} */
let range = null;
/** @type {Bounds | null} */
let bounds = null;
/** @type {"none" | "forward" | "backward"} */
let direction = "none";
let changeIsQueued = false;

/** @type {(node: Node) => boolean} */
const isInPage = (node) => native.composedRoot(node) === native.mainDocument();

const anchor = () => (direction === "backward" ? bounds?.end : bounds?.start);
const focus = () => (direction === "backward" ? bounds?.start : bounds?.end);

/** @type {() => [anchor: Point, focus: Point] | undefined} */
const selectionEnds = () => (bounds ? /** @type {[Point, Point]} */ ([anchor(), focus()]) : undefined);

function queueSelectionChange() {
  steps.showSelection ??= () => require("renderer/editing/shown-selection").showSelection(bounds);
  native.requestFrame(false);
  if (changeIsQueued) return;
  changeIsQueued = true;
  queueTask("user-interaction", "selection-change", () => {
    changeIsQueued = false;
    fireEvent(native.mainDocument(), "selectionchange");
  });
}

/** @type {(newRange: object | null, newDirection?: typeof direction) => void} */
function select(newRange, newDirection = "none") {
  if (newRange === range) return;
  if (bounds) bounds.changed = undefined;
  range = newRange;
  bounds = range && boundsOf(range);
  direction = newDirection;
  if (bounds) bounds.changed = followRange;
  queueSelectionChange();
}

function followRange() {
  if (isInPage(bounds?.start.node)) queueSelectionChange();
  else select(null);
}

/** @type {(from: Point, to: Point) => void} */
function selectBetween(from, to) {
  if (!isInPage(from.node) || !isInPage(to.node)) return;
  if (comparePoints(from, to) > 0) select(createRange(to, from), "backward");
  else select(createRange(from, to), "forward");
}

/** @type {(node: Node | null, offset: number, where: string) => void} */
function collapse(node, offset, where) {
  if (node === null || node === undefined) return select(null);
  const point = toPoint(node, offset, where);
  selectBetween(point, point);
}

/** @type {(where: string) => Bounds} */
function requireBounds(where) {
  if (bounds === null) throw failure(where, "InvalidStateError", "There is no selection.");
  return bounds;
}

/** A field has a selection of its own, which stands for the document's while the field has focus. */
function textSelectedInField() {
  const field = require("renderer/html/focus").focusedElement();
  if (!field || !native.matches(field, "input, textarea")) return "";
  return require("renderer/html/forms/text-selection").selectedTextOf(field);
}

/** As it is shown, with a line break between blocks. */
function selectedText() {
  const inField = textSelectedInField();
  if (inField !== "" || bounds === null || isCollapsed(bounds)) return inField;
  const isInOneText = bounds.start.node === bounds.end.node && isText(bounds.start.node);
  return (
    (isInOneText ? undefined : require("renderer/html/inner-text").renderedTextBetween(bounds)) ??
    textBetween(bounds)
  );
}

class Selection {
  constructor() {
    throw notConstructible("Selection");
  }

  get anchorNode() {
    return anchor()?.node ?? null;
  }

  get anchorOffset() {
    return anchor()?.offset ?? 0;
  }

  get focusNode() {
    return focus()?.node ?? null;
  }

  get focusOffset() {
    return focus()?.offset ?? 0;
  }

  get isCollapsed() {
    return bounds === null || isCollapsed(bounds);
  }

  get rangeCount() {
    return range === null ? 0 : 1;
  }

  get type() {
    if (bounds === null) return "None";
    return isCollapsed(bounds) ? "Caret" : "Range";
  }

  get direction() {
    return bounds === null || isCollapsed(bounds) ? "none" : direction;
  }

  /** @param {number} index */
  getRangeAt(index) {
    requireArguments(arguments.length, 1, "Selection.getRangeAt");
    if (index >>> 0 === 0 && range !== null) return range;
    throw failure("Selection.getRangeAt", "IndexSizeError", `${index >>> 0} is not a valid index.`);
  }

  /** @param {object} newRange */
  addRange(newRange) {
    const { start } = boundsOfArgument(newRange, "Selection.addRange", 1);
    if (range === null && isInPage(start.node)) select(newRange);
  }

  /** @param {object} oldRange */
  removeRange(oldRange) {
    if (boundsOfArgument(oldRange, "Selection.removeRange", 1) !== bounds) {
      throw failure("Selection.removeRange", "NotFoundError", "Range not found.");
    }
    select(null);
  }

  removeAllRanges() {
    select(null);
  }

  empty() {
    select(null);
  }

  /** @param {Node | null} node */
  collapse(node, offset = 0) {
    requireArguments(arguments.length, 1, "Selection.collapse");
    collapse(node, offset, "Selection.collapse");
  }

  /** @param {Node | null} node */
  setPosition(node, offset = 0) {
    requireArguments(arguments.length, 1, "Selection.setPosition");
    collapse(node, offset, "Selection.setPosition");
  }

  collapseToStart() {
    select(createRange(requireBounds("Selection.collapseToStart").start));
  }

  collapseToEnd() {
    select(createRange(requireBounds("Selection.collapseToEnd").end));
  }

  /** @param {Node} node */
  extend(node, offset = 0) {
    requireBounds("Selection.extend");
    selectBetween(/** @type {Point} */ (anchor()), toPoint(node, offset, "Selection.extend"));
  }

  /**
   * @param {Node} anchorNode
   * @param {number} anchorOffset
   * @param {Node} focusNode
   * @param {number} focusOffset
   */
  setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset) {
    const where = "Selection.setBaseAndExtent";
    requireArguments(arguments.length, 4, where);
    selectBetween(toPoint(anchorNode, anchorOffset, where), toPoint(focusNode, focusOffset, where));
  }

  /** @param {Node} node */
  selectAllChildren(node) {
    refuseDoctype(node, "Selection.selectAllChildren");
    selectBetween({ node, offset: 0 }, { node, offset: childNodesOf(node).length });
  }

  modify(alter = "", way = "", granularity = "") {
    const [how, where, unit] = [alter, way, granularity].map((word) => `${word}`.toLowerCase());
    if (bounds === null || !/^(move|extend) (forward|backward|left|right)$/.test(`${how} ${where}`)) return;
    require("renderer/editing/editing-host").modifySelection(
      how === "extend",
      /forward|right/.test(where),
      unit,
    );
  }

  deleteFromDocument() {
    if (bounds !== null) processContents(bounds, "delete");
  }

  /** @param {Node} node */
  containsNode(node, allowPartialContainment = false) {
    if (!isInPage(requireNode(node, "Selection.containsNode")) || bounds === null) return false;
    const first = { node, offset: 0 };
    const last = { node, offset: lengthOf(node) };
    return (
      comparePoints(bounds.start, allowPartialContainment ? last : first) <= 0 &&
      comparePoints(bounds.end, allowPartialContainment ? first : last) >= 0
    );
  }

  toString() {
    return selectedText();
  }
}
defineInterface(Selection);

const selection = create(Selection.prototype);

const getSelection = () => selection;

const clearSelection = () => select(null);

module.exports = { Selection, clearSelection, getSelection, selectedText, selectBetween, selectionEnds };

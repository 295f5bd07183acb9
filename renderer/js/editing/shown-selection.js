// Tells `gui` in each frame what to highlight, or where to draw the caret.

const native = require("renderer/native");
const { childNodesOf } = require("renderer/dom/lists/children");
const { isHtmlElement } = require("renderer/dom/names");
const { isCollapsed, lengthOf } = require("renderer/dom/ranges/boundary-points");
const { isCharacterData, isText } = require("renderer/dom/traversal");
const { focusedElement } = require("renderer/html/focus");

/** @import { Node } from "renderer/native" */
/** @import { Bounds, Point } from "renderer/dom/ranges/boundary-points" */

/** @type {[Node, number][]} */
let shown = [];

/** @type {(point: Point) => [Node, number]} The same place in a text or a `br`, if one is next to it. */
function inLeaf({ node, offset }) {
  if (isCharacterData(node) || isHtmlElement(node, "br")) return [node, offset];
  const [before, after] = [offset - 1, offset].map((index) =>
    index < 0 ? undefined : childNodesOf(node).item(index),
  );
  if (after && !(before && isText(before))) return inLeaf({ node: after, offset: 0 });
  return before ? inLeaf({ node: before, offset: lengthOf(before) }) : [node, 0];
}

/** @type {(bounds: Bounds | null) => [Node, number][]} */
function endsToShow(bounds) {
  if (!bounds) return [];
  if (!isCollapsed(bounds)) return [inLeaf(bounds.start), inLeaf(bounds.end)];
  const host = focusedElement();
  const isEdited =
    host && native.getAttribute(host, "contenteditable") !== null && native.contains(host, bounds.start.node);
  return isEdited ? [inLeaf(bounds.start)] : [];
}

/** @param {Bounds | null} bounds */
function showSelection(bounds) {
  const [ends, old] = [endsToShow(bounds), shown.flat()];
  if (ends.length * 2 !== old.length || ends.flat().some((part, index) => part !== old[index]))
    native.showSelection((shown = ends));
}

module.exports = { showSelection };

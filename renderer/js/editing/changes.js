// What typing and deleting do to the DOM of an editing host, much as Chromium does it.
// Each function leaves the caret where it belongs.

const native = require("renderer/native");
const { append, preInsert, remove } = require("renderer/dom/mutation");
const { childNodesOf } = require("renderer/dom/lists/children");
const { HTML_NS, isHtmlElement } = require("renderer/dom/names");
const { boundsOf } = require("renderer/dom/ranges/abstract-range");
const { lengthOf } = require("renderer/dom/ranges/boundary-points");
const { processContents } = require("renderer/dom/ranges/contents");
const { createRange } = require("renderer/dom/ranges/range");
const { selectBetween } = require("renderer/dom/ranges/selection");
const { replaceData, splitText } = require("renderer/dom/text-mutation");
const { childHolding, firstChild, isText, nextSibling } = require("renderer/dom/traversal");
const {
  endOf,
  isBlock,
  paragraphsIn,
  pointAfter,
  pointBefore,
  pointOf,
  positionOf,
  startOf,
} = require("renderer/editing/paragraphs");
const { computedValue } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/dom/ranges/boundary-points" */
/** @import { Position } from "renderer/editing/paragraphs" */

const TEXT = 3;
const NO_BREAK_SPACE = "\u00a0";

/** @type {(near: Node, name: string) => Node} */
const createElement = (near, name) => native.createElement(native.documentOf(near), HTML_NS, null, name);
/** @type {(point: Point) => void} */
const placeCaret = (point) => selectBetween(point, point);
/** @type {(point: Point) => Node | null} */
const childAt = ({ node, offset }) => childNodesOf(node).item(offset) ?? null;
/** @type {(node: Node) => boolean} */
const keepsWhiteSpace = (node) =>
  /^(preserve|break-spaces)$/.test(
    computedValue(isText(node) ? native.parent(node) : node, "white-space-collapse"),
  );
/** @type {(node: Node) => boolean} */
const isCell = (node) => isHtmlElement(node, "td") || isHtmlElement(node, "th");

/** @type {(point: Point) => { start: Point }} Its `start` follows changes to the tree. */
const follow = (point) => boundsOf(createRange(point));

/** @type {(point: Point) => Point} The same place, outside any text. */
function betweenNodes(point) {
  const { node, offset } = point;
  if (!isText(node)) return point;
  if (offset > 0 && offset < lengthOf(node)) splitText(node, offset);
  return offset === 0 ? pointBefore(node) : pointAfter(node);
}

/** @type {(point: Point, node: Node) => Node} */
function insertAt(point, node) {
  const place = betweenNodes(point);
  return preInsert(place.node, node, childAt(place));
}

/**
 * Spaces that would collapse become no-break spaces, and those that need not be turn back.
 * @type {(text: Node, offset: number) => void}
 */
function balanceSpaces(text, offset) {
  const data = native.data(text);
  const start = offset - (/[ \u00a0]*$/.exec(data.slice(0, offset))?.[0].length ?? 0);
  const length = /^[ \u00a0]*/.exec(data.slice(start))?.[0].length ?? 0;
  if (length === 0 || keepsWhiteSpace(text)) return;
  const isAtEdge = (/** @type {number} */ index) => start + index === 0 || start + index === data.length - 1;
  const spaces = Array.from({ length }, (_, index) =>
    isAtEdge(index) || (length > 1 && index % 2 === 0) ? NO_BREAK_SPACE : " ",
  );
  if (spaces.join("") !== data.slice(start, start + length))
    replaceData(text, start, length, spaces.join(""));
}

/** @type {(host: Node, point: Point, text: string) => void} */
function insertText(host, point, text) {
  const position = positionOf(paragraphsIn(host), point);
  const { cells, isEmpty } = position.paragraph;
  const isInShownText = cells.some(
    (cell) => cell.node === point.node && (cell.start === point.offset || cell.end === point.offset),
  );
  let { node, offset } = isInShownText ? point : pointOf(position);
  if (isText(node)) {
    replaceData(node, offset, 0, text);
  } else {
    node = insertAt({ node, offset }, native.createCharacterData(native.documentOf(host), TEXT, text));
    offset = 0;
  }
  if (isEmpty && cells.length > 0 && !isText(cells[0].node)) remove(cells[0].node);
  balanceSpaces(node, offset);
  for (const run of text.matchAll(/ {2,}/g)) balanceSpaces(node, offset + run.index);
  balanceSpaces(node, offset + text.length);
  placeCaret({ node, offset: offset + text.length });
}

/** @type {(host: Node, point: Point) => void} */
function insertLineBreak(host, point) {
  const position = positionOf(paragraphsIn(host), point);
  const place = pointOf(position);
  // A break at the end of a paragraph makes no new line.
  const count = position.index === position.paragraph.cells.length ? 2 : 1;
  if (isText(place.node) && keepsWhiteSpace(place.node)) {
    replaceData(place.node, place.offset, 0, "\n".repeat(count));
    return placeCaret({ node: place.node, offset: place.offset + 1 });
  }
  const lineBreak = insertAt(place, createElement(host, "br"));
  if (count === 2) insertAt(pointAfter(lineBreak), createElement(host, "br"));
  settle(host, pointAfter(lineBreak));
}

/** @type {(block: Node, point: Point) => Node[]} The children of the block from the point on, up to the next block. */
function inlinesFrom(block, point) {
  const inlines = [];
  let child = point.node === block ? childAt(point) : childHolding(block, point.node);
  for (; child && !isBlock(child); child = nextSibling(child)) inlines.push(child);
  return inlines;
}

/** @type {(node: Node, limit: Node) => void} Removes it if it is empty, and so on outwards. */
function prune(node, limit) {
  while (node !== limit && native.contains(limit, node) && lengthOf(node) === 0) {
    const parent = native.parent(node);
    remove(node);
    node = parent;
  }
}

/** @type {(host: Node, point: Point) => Point} Gives an empty paragraph its line, and mends the spaces at the point. */
function mend(host, point) {
  if (isText(point.node)) balanceSpaces(point.node, point.offset);
  const position = positionOf(paragraphsIn(host), point);
  if (position.paragraph.cells.length > 0) return pointOf(position);
  return pointBefore(insertAt(pointOf(position), createElement(host, "br")));
}

/** @type {(host: Node, point: Point) => void} */
const settle = (host, point) => placeCaret(mend(host, point));

/** @type {(host: Node, point: Point) => void} */
function insertParagraph(host, point) {
  const position = positionOf(paragraphsIn(host), point);
  const { block, length, isEmpty } = position.paragraph;
  if (isHtmlElement(block, "pre") || isCell(block)) return insertLineBreak(host, point);
  const isOwnBlock = block !== host;
  const endsHeading = position.index === length && /^h[1-6]$/.test(native.localName(block));
  const second = isOwnBlock && !endsHeading ? block.cloneNode(false) : createElement(host, "div");
  second.removeAttribute("id");

  const start = betweenNodes(pointOf(position));
  const last = inlinesFrom(block, start).at(-1);
  const end = isOwnBlock ? { node: block, offset: lengthOf(block) } : last ? pointAfter(last) : start;
  const [left, right] = [follow(start), follow(end)];
  append(second, processContents({ start: { ...start }, end: { ...end } }, "extract"));
  insertAt(isOwnBlock ? pointAfter(block) : right.start, second);
  if (!isOwnBlock && (isEmpty || position.index === 0)) {
    const first = preInsert(host, createElement(host, "div"), second);
    mend(host, { node: first, offset: 0 });
  } else if (isOwnBlock) {
    mend(host, pointOf(positionOf(paragraphsIn(block), left.start)));
  }
  let inner = second;
  while (firstChild(inner) && !isHtmlElement(firstChild(inner), "br")) inner = firstChild(inner);
  if (isText(inner)) balanceSpaces(inner, 0);
  settle(host, { node: second, offset: 0 });
}

/** @type {(from: Position, to: Position) => [start: Point, end: Point]} What lies between, and no more. */
function pointsBetween(from, to) {
  const isInOne = from.paragraph === to.paragraph && from.index < to.index;
  if (!isInOne) return [pointOf(from), pointOf(to)];
  return [startOf(from.paragraph.cells[from.index]), endOf(to.paragraph.cells[to.index - 1])];
}

/** @type {(host: Node, from: Position, to: Position) => void} */
function deleteBetween(host, from, to) {
  const [first, second] = [from.paragraph.block, to.paragraph.block];
  const [start, end] = pointsBetween(from, to);
  const [left, right] = [follow(start), follow(end)];
  processContents({ start: { ...start }, end: { ...end } }, "delete");
  if (first !== second && !isCell(first) && !isCell(second)) {
    const moved = inlinesFrom(second, right.start);
    const anchor =
      left.start.node === first ? childAt(left.start) : nextSibling(childHolding(first, left.start.node));
    for (const node of moved.filter(() => !to.paragraph.isEmpty)) preInsert(first, node, anchor);
    if (to.paragraph.isEmpty) moved.forEach((node) => remove(node));
    prune(second, host);
  }
  prune(right.start.node, first);
  prune(left.start.node, first);
  settle(host, left.start);
}

module.exports = { deleteBetween, insertLineBreak, insertParagraph, insertText, placeCaret, pointsBetween };

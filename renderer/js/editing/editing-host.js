// What keys and the mouse do in a `contenteditable` element. https://w3c.github.io/input-events/

const native = require("renderer/native");
const { StaticRange } = require("renderer/dom/ranges/abstract-range");
const { comparePoints, lengthOf } = require("renderer/dom/ranges/boundary-points");
const { selectBetween, selectionEnds } = require("renderer/dom/ranges/selection");
const { parentElement } = require("renderer/dom/traversal");
const changes = require("renderer/editing/changes");
const { move, positionAt } = require("renderer/editing/motions");
const { paragraphsIn, pointOf, positionOf } = require("renderer/editing/paragraphs");
const { editingHostOf } = require("renderer/html/focusable");
const { keywordAttribute } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/dom/ranges/boundary-points" */
/** @import { Granularity } from "renderer/editing/motions" */
/** @import { Position } from "renderer/editing/paragraphs" */
/** @import { Modifiers } from "renderer/input/keyboard" */

/** @type {Record<string, [isForward: boolean, plain: Granularity, withControl: Granularity] | undefined>} */
const KEYS = {
  ArrowLeft: [false, "character", "word"],
  ArrowRight: [true, "character", "word"],
  ArrowUp: [false, "line", "paragraphboundary"],
  ArrowDown: [true, "line", "paragraphboundary"],
  Home: [false, "lineboundary", "documentboundary"],
  End: [true, "lineboundary", "documentboundary"],
};

/** @type {(host: Node) => [anchor: Point, focus: Point] | undefined} */
function selectionIn(host) {
  const ends = selectionEnds();
  return ends?.every(({ node }) => native.contains(host, node)) ? ends : undefined;
}

/** @type {(host: Node) => Point[]} In tree order. */
function selectedPoints(host) {
  const end = { node: host, offset: lengthOf(host) };
  return [...(selectionIn(host) ?? [end, end])].sort(comparePoints);
}

/** @type {(one: Position, other: Position) => boolean} */
const isSame = (one, other) => one.paragraph === other.paragraph && one.index === other.index;

/**
 * What an edit of that type would replace: the selection, or else what a deletion reaches.
 * @type {(host: Node, inputType: string) => [from: Position, to: Position]}
 */
function reachOf(host, inputType) {
  const paragraphs = paragraphsIn(host);
  const [from, to] = selectedPoints(host).map((point) => positionOf(paragraphs, point));
  if (!inputType.startsWith("delete") || !isSame(from, to)) return [from, to];
  const isForward = inputType.endsWith("Forward");
  const reached = move(from, isForward, inputType.includes("Word") ? "word" : "character");
  return isForward ? [from, reached] : [reached, from];
}

/** @type {(host: Node, inputType: string) => StaticRange} For `getTargetRanges`. */
function targetOf(host, inputType) {
  const [start, end] = inputType.startsWith("delete")
    ? changes.pointsBetween(...reachOf(host, inputType))
    : selectedPoints(host);
  return new StaticRange({
    startContainer: start.node,
    startOffset: start.offset,
    endContainer: end.node,
    endOffset: end.offset,
  });
}

/** @type {(host: Node, inputType: string, text?: string) => boolean} False if nothing changed. */
function edit(host, inputType, text = "") {
  const [from, to] = reachOf(host, inputType);
  if (!isSame(from, to)) changes.deleteBetween(host, from, to);
  if (inputType.startsWith("delete")) return !isSame(from, to);
  const breaksLine =
    inputType === "insertLineBreak" || keywordAttribute(host, "contenteditable") === "plaintext-only";
  text.split(/\r\n?|\n/).forEach((line, index) => {
    if (index > 0)
      (breaksLine ? changes.insertLineBreak : changes.insertParagraph)(host, selectedPoints(host)[0]);
    if (line !== "") changes.insertText(host, selectedPoints(host)[0], line);
  });
  return text !== "" || !isSame(from, to);
}

/** @type {(root: Node, extendsIt: boolean, isForward: boolean, granularity: Granularity) => void} */
function moveSelection(root, extendsIt, isForward, granularity) {
  const [anchor, focus] = selectionIn(root) ?? selectedPoints(root);
  const paragraphs = paragraphsIn(root);
  const ends = selectedPoints(root).map((point) => positionOf(paragraphs, point));
  const from = extendsIt ? positionOf(paragraphs, focus) : ends[Number(isForward)];
  const onlyCollapses = !extendsIt && granularity === "character" && !isSame(ends[0], ends[1]);
  const reached = pointOf(onlyCollapses ? from : move(from, isForward, granularity));
  selectBetween(extendsIt ? anchor : reached, reached);
}

/** @type {(extendsIt: boolean, isForward: boolean, granularity: string) => void} */
function modifySelection(extendsIt, isForward, granularity) {
  const known = Object.values(KEYS)
    .flat()
    .find((own) => own === granularity);
  const node = selectionEnds()?.[1].node;
  const element = native.nodeType(node) === 1 ? node : parentElement(node);
  const root = element && (editingHostOf(element) ?? native.closest(element, "body"));
  if (root && typeof known === "string") moveSelection(root, extendsIt, isForward, known);
}

/** @type {(element: Node) => Point[]} */
function edgesOf(element) {
  const paragraphs = paragraphsIn(element);
  const last = paragraphs[paragraphs.length - 1];
  return [paragraphs[0].pointAt(0), last.pointAt(last.length)];
}

/** @type {(host: Node, key: string, modifiers: Modifiers) => void} */
function selectByKey(host, key, { ctrlKey, shiftKey }) {
  const motion = KEYS[key];
  if (motion) moveSelection(host, shiftKey, motion[0], ctrlKey ? motion[2] : motion[1]);
}

/** @param {Node} element */
function selectContents(element) {
  const [start, end] = edgesOf(element);
  selectBetween(start, end);
}

/** @param {Node} host One that has just got focus. */
function takeSelection(host) {
  if (!selectionIn(host)) changes.placeCaret(edgesOf(host)[0]);
}

module.exports = {
  edit,
  modifySelection,
  /** @type {(element: Node) => void} */
  placeCaretAtEnd: (element) => changes.placeCaret(edgesOf(element)[1]),
  /** @type {(host: Node, x: number, y: number) => void} */
  placeCaretAtPoint: (host, x, y) => changes.placeCaret(pointOf(positionAt(paragraphsIn(host), x, y))),
  selectByKey,
  selectContents,
  takeSelection,
  targetOf,
};

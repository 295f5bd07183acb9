// The places in an element where a caret can stand: between the characters of its paragraphs, as they are laid out.

const native = require("renderer/native");
const { isHtmlElement } = require("renderer/dom/names");
const { comparePoints, lengthOf } = require("renderer/dom/ranges/boundary-points");
const { indexOfNode, isCharacterData, isText } = require("renderer/dom/traversal");
const { characterBoxes, computedValue, measure } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/dom/ranges/boundary-points" */

/**
 * @typedef {object} Cell A character, a line break, or something that the caret passes in one step, such as an image.
 * @property {Node} node
 * @property {number} start An offset, if the node is a text.
 * @property {number} end
 * @property {string} text
 * @property {number} left
 * @property {number} top
 * @property {number} right
 * @property {number} bottom
 * @property {boolean} isRightToLeft
 *
 * @typedef {{ paragraph: Paragraph, index: number }} Position Before the cell at that index.
 */

const ATOMS =
  "br, canvas, embed, hr, iframe, img, input, object, select, svg, textarea, video, [contenteditable=false i]";
const OBJECT_REPLACEMENT = "\ufffc";

/** @type {(node: Node) => Point} */
const pointBefore = (node) => ({ node: native.parent(node), offset: indexOfNode(node) });
/** @type {(node: Node) => Point} */
const pointAfter = (node) => ({ node: native.parent(node), offset: indexOfNode(node) + 1 });
/** @type {(cell: Cell) => Point} */
const startOf = ({ node, start }) => (isText(node) ? { node, offset: start } : pointBefore(node));
/** @type {(cell: Cell) => Point} */
const endOf = ({ node, end }) => (isText(node) ? { node, offset: end } : pointAfter(node));
/** @type {(node: Node) => boolean} */
const isBlock = (node) =>
  !isCharacterData(node) && !/^(inline|contents|none|ruby)/.test(computedValue(node, "display"));

/** @type {(node: Node) => Cell[]} */
function cellsOf(node) {
  if (isText(node) || isHtmlElement(node, "br")) {
    const data = isText(node) ? native.data(node) : "\n";
    const keepsBreaks =
      !isText(node) ||
      (data.includes("\n") && computedValue(native.parent(node), "white-space-collapse") !== "collapse");
    const cells = characterBoxes(node, 0, data.length).map(
      ([start, end, left, top, right, bottom, isRightToLeft]) => {
        const text = keepsBreaks ? data.slice(start, end) : data.slice(start, end).replace("\n", " ");
        return { node, start, end, text, left, top, right, bottom, isRightToLeft: isRightToLeft === 1 };
      },
    );
    return cells.sort((one, other) => one.start - other.start);
  }
  const box = measure(node);
  // Editors put such empty things beside the caret, to steer browsers.
  if (!box || box.width * box.height === 0) return [];
  const sides = { left: box.x, top: box.y, right: box.x + box.width, bottom: box.y + box.height };
  return [{ node, start: 0, end: 1, text: OBJECT_REPLACEMENT, ...sides, isRightToLeft: false }];
}

/** The inline content between two edges of blocks. */
class Paragraph {
  /** @type {Node[]} Its texts and atoms. */
  leaves = [];
  /** @type {Paragraph | undefined} */
  previous;
  /** @type {Paragraph | undefined} */
  next;
  /** Whether its block ends with it. */
  isLast = false;
  /** @type {Cell[] | undefined} */
  #cells;

  /** @param {Node} block */
  constructor(block) {
    this.block = block;
  }

  get cells() {
    return (this.#cells ??= this.leaves.flatMap(cellsOf));
  }

  /** The last place for the caret. A line break at the end only keeps its line open. */
  get length() {
    return this.cells.length - Number(this.cells.at(-1)?.text === "\n");
  }

  get isEmpty() {
    return this.length === 0;
  }

  get end() {
    return this.isLast ? { node: this.block, offset: lengthOf(this.block) } : pointAfter(this.leaves.at(-1));
  }

  /** @type {(index: number) => Point} In a text, if one is next to that place. */
  pointAt(index) {
    const [before, after] = [this.cells[index - 1], this.cells[index]];
    if (before && isText(before.node)) return endOf(before);
    if (after) return startOf(after);
    return before ? endOf(before) : this.end;
  }
}

/** @type {(root: Node) => Paragraph[]} There is at least one. */
function paragraphsIn(root) {
  /** @type {Paragraph[]} */
  const all = [];
  /** @param {Node} block */
  function visitBlock(block) {
    const before = all.length;
    let current = new Paragraph(block);
    const finish = () => {
      const isBlank = current.leaves.every((leaf) => isText(leaf) && !/[^ \t\r\n]/.test(native.data(leaf)));
      if (!isBlank || current.cells.length > 0) all.push(current);
      current = new Paragraph(block);
    };
    /** @param {Node} node */
    function visit(node) {
      if (isCharacterData(node)) return void (isText(node) && current.leaves.push(node));
      const [isAtom, isOwnBlock] = [native.matches(node, ATOMS), isBlock(node)];
      if (isOwnBlock) finish();
      if (isAtom) current.leaves.push(node);
      else if (isOwnBlock) visitBlock(node);
      else if (computedValue(node, "display") !== "none") native.children(node, false).forEach(visit);
      if (isOwnBlock) finish();
    }
    native.children(block, false).forEach(visit);
    const last = Object.assign(current, { isLast: true });
    finish();
    if (all.length === before) all.push(last);
  }
  visitBlock(root);
  all.forEach((paragraph, index) =>
    Object.assign(paragraph, { previous: all[index - 1], next: all[index + 1] }),
  );
  return all;
}

/** @type {(paragraphs: Paragraph[], point: Point) => Position} */
function positionOf(paragraphs, point) {
  const paragraph =
    paragraphs.find(({ end }) => comparePoints(point, end) <= 0) ?? paragraphs[paragraphs.length - 1];
  const index = paragraph.cells.findIndex((cell) => comparePoints(point, startOf(cell)) <= 0);
  return { paragraph, index: index < 0 ? paragraph.length : Math.min(index, paragraph.length) };
}

/** @type {(position: Position) => Point} */
const pointOf = ({ paragraph, index }) => paragraph.pointAt(index);

module.exports = {
  Paragraph,
  endOf,
  isBlock,
  paragraphsIn,
  pointAfter,
  pointBefore,
  pointOf,
  positionOf,
  startOf,
};

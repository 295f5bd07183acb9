// The place of the caret that is nearest to a point. https://drafts.csswg.org/cssom-view/#dom-document-caretpositionfrompoint

const native = require("renderer/native");
const { Brand } = require("runtime/brand");
const { defineInterface, illegalConstructor, requireArguments, toDouble } = require("runtime/webidl");
const { createRange } = require("renderer/dom/ranges/range");
const { parentElement } = require("renderer/dom/traversal");
const { positionAt } = require("renderer/editing/motions");
const { isBlock, paragraphsIn, pointBefore, pointOf } = require("renderer/editing/paragraphs");
const { isTextField } = require("renderer/html/forms/control-value");
const { caretPositionAt, elementsAt } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/dom/ranges/boundary-points" */

/** @type {Brand<Point>} */
const positions = new Brand("CaretPosition");

class CaretPosition {
  constructor() {
    throw illegalConstructor();
  }

  get offsetNode() {
    return positions.of(this).node;
  }

  get offset() {
    return positions.of(this).offset;
  }

  getClientRect() {
    return /** @type {any} */ (createRange(outsideFields(positions.of(this)))).getBoundingClientRect();
  }
}

/** @type {(point: Point) => Point} */
const outsideFields = (point) =>
  native.nodeType(point.node) === 1 && isTextField(point.node) ? pointBefore(point.node) : point;

/** @type {(document: Node, x: number, y: number) => Point | null} */
function pointAt(document, x, y) {
  let block = document === native.mainDocument() ? elementsAt(x, y)[0] : undefined;
  if (!block) return null;
  if (isTextField(block)) return { node: block, offset: caretPositionAt(block, x, y) ?? 0 };
  while (!isBlock(block) && parentElement(block)) block = parentElement(block);
  return pointOf(positionAt(paragraphsIn(block), x, y));
}

const documentMembers = {
  /** @type {(x: number, y: number) => CaretPosition | null} */
  caretPositionFromPoint(x, y) {
    const where = "Document.caretPositionFromPoint";
    requireArguments(arguments.length, 2, where);
    const point = pointAt(this, toDouble(x, where), toDouble(y, where));
    return point && positions.wrap(CaretPosition.prototype, point);
  },
  caretRangeFromPoint(x = 0, y = 0) {
    const point = pointAt(this, x | 0, y | 0);
    return point && createRange(outsideFields(point));
  },
};

module.exports = { CaretPosition: defineInterface(CaretPosition), documentMembers };

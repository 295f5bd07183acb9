// https://dom.spec.whatwg.org/#interface-range

const native = require("renderer/native");
const { INTERNAL, defineInterface, requireArguments } = require("runtime/webidl");
const { failure, requireNode, wrongType } = require("renderer/dom/errors");
const { append, remove } = require("renderer/dom/mutation");
const { nodeNameOf } = require("renderer/dom/node");
const { DOCUMENT, DOCUMENT_FRAGMENT, DOCUMENT_TYPE, TYPE } = require("renderer/dom/node-types");
const { AbstractRange, BOUNDS, boundsOf } = require("renderer/dom/ranges/abstract-range");
const points = require("renderer/dom/ranges/boundary-points");
const { insertAtStart, processContents, textBetween } = require("renderer/dom/ranges/contents");
const { keepLive } = require("renderer/dom/ranges/live-ranges");
const { applyExtensions } = require("renderer/dom/registry");
const { commonAncestor, firstChild, isCharacterData, isText } = require("renderer/dom/traversal");

const { comparePoints, lengthOf, pointAfter, pointBefore, refuseDoctype, setBounds, shareRoot, toPoint } =
  points;
const { asOneChange } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */
/** @import { Bounds, Point } from "renderer/dom/ranges/boundary-points" */

const HOW = { START_TO_START: 0, START_TO_END: 1, END_TO_END: 2, END_TO_START: 3 };

/** @type {(bounds: Bounds, start: Point) => void} */
function setStart(bounds, start) {
  const { end } = bounds;
  setBounds(bounds, start, shareRoot(start.node, end.node) && comparePoints(start, end) <= 0 ? end : start);
}

/** @type {(bounds: Bounds, end: Point) => void} */
function setEnd(bounds, end) {
  const { start } = bounds;
  setBounds(bounds, shareRoot(start.node, end.node) && comparePoints(start, end) <= 0 ? start : end, end);
}

/** @type {(bounds: Bounds, point: Point) => number} */
function comparePoint({ start, end }, point) {
  if (comparePoints(point, start) < 0) return -1;
  return comparePoints(point, end) > 0 ? 1 : 0;
}

/** @type {(value: any, where: string, position: number) => Bounds} */
function boundsOfArgument(value, where, position) {
  if (!value?.[BOUNDS]?.live) throw wrongType(where, position, "Range");
  return value[BOUNDS];
}

/** @type {(point: Point) => Node} */
const containerOutsideText = ({ node }) => (isText(node) ? native.parent(node) : node);

class Range extends AbstractRange {
  constructor() {
    const node = native.mainDocument();
    super(INTERNAL, { start: { node, offset: 0 }, end: { node, offset: 0 }, live: true });
    keepLive(boundsOf(this));
  }

  get commonAncestorContainer() {
    const { start, end } = boundsOf(this);
    return commonAncestor(start.node, end.node);
  }

  /**
   * @param {Node} node
   * @param {number} offset
   */
  setStart(node, offset) {
    requireArguments(arguments.length, 2, "Range.setStart");
    setStart(boundsOf(this), toPoint(node, offset, "Range.setStart"));
  }

  /**
   * @param {Node} node
   * @param {number} offset
   */
  setEnd(node, offset) {
    requireArguments(arguments.length, 2, "Range.setEnd");
    setEnd(boundsOf(this), toPoint(node, offset, "Range.setEnd"));
  }

  /** @param {Node} node */
  setStartBefore(node) {
    setStart(boundsOf(this), pointBefore(node, "Range.setStartBefore"));
  }

  /** @param {Node} node */
  setStartAfter(node) {
    setStart(boundsOf(this), pointAfter(node, "Range.setStartAfter"));
  }

  /** @param {Node} node */
  setEndBefore(node) {
    setEnd(boundsOf(this), pointBefore(node, "Range.setEndBefore"));
  }

  /** @param {Node} node */
  setEndAfter(node) {
    setEnd(boundsOf(this), pointAfter(node, "Range.setEndAfter"));
  }

  collapse(toStart = false) {
    const bounds = boundsOf(this);
    setBounds(bounds, toStart ? bounds.start : bounds.end);
  }

  /** @param {Node} node */
  selectNode(node) {
    setBounds(boundsOf(this), pointBefore(node, "Range.selectNode"), pointAfter(node, "Range.selectNode"));
  }

  /** @param {Node} node */
  selectNodeContents(node) {
    refuseDoctype(node, "Range.selectNodeContents");
    setBounds(boundsOf(this), { node, offset: 0 }, { node, offset: lengthOf(node) });
  }

  /**
   * @param {number} how
   * @param {unknown} sourceRange
   */
  compareBoundaryPoints(how, sourceRange) {
    const where = "Range.compareBoundaryPoints";
    requireArguments(arguments.length, 2, where);
    const kind = how & 0xffff;
    const own = boundsOf(this);
    const other = boundsOfArgument(sourceRange, where, 2);
    if (kind > HOW.END_TO_START) {
      const message =
        "The comparison method provided must be one of 'START_TO_START', 'START_TO_END', 'END_TO_END', or 'END_TO_START'.";
      throw failure(where, "NotSupportedError", message);
    }
    if (!shareRoot(own.start.node, other.start.node)) {
      throw failure(
        where,
        "WrongDocumentError",
        "The source range is in a different document than this range.",
      );
    }
    return comparePoints(
      kind === HOW.START_TO_END || kind === HOW.END_TO_END ? own.end : own.start,
      kind === HOW.END_TO_START || kind === HOW.END_TO_END ? other.end : other.start,
    );
  }

  deleteContents() {
    processContents(boundsOf(this), "delete");
  }

  extractContents() {
    return processContents(boundsOf(this), "extract");
  }

  cloneContents() {
    return processContents(boundsOf(this), "clone");
  }

  /** @param {Node} node */
  insertNode(node) {
    insertAtStart(boundsOf(this), requireNode(node, "Range.insertNode"), "Range.insertNode");
  }

  /** @param {Node} newParent */
  surroundContents(newParent) {
    const where = "Range.surroundContents";
    const bounds = boundsOf(this);
    const type = requireNode(newParent, where)[TYPE];
    if (containerOutsideText(bounds.start) !== containerOutsideText(bounds.end)) {
      throw failure(where, "InvalidStateError", "The Range has partially selected a non-Text node.");
    }
    if (type === DOCUMENT || type === DOCUMENT_TYPE || type === DOCUMENT_FRAGMENT) {
      throw failure(
        where,
        "InvalidNodeTypeError",
        `The node provided is of type '${nodeNameOf(newParent)}'.`,
      );
    }
    asOneChange(() => {
      const fragment = processContents(bounds, "extract");
      for (let child; (child = firstChild(newParent)) !== null;) remove(child);
      insertAtStart(bounds, newParent, where);
      append(newParent, fragment);
      setBounds(bounds, pointBefore(newParent, where), pointAfter(newParent, where));
    });
  }

  cloneRange() {
    const { start, end } = boundsOf(this);
    return createRange(start, end);
  }

  /** The standard says that it does nothing. */
  detach() {}

  /**
   * @param {Node} node
   * @param {number} offset
   */
  isPointInRange(node, offset) {
    const where = "Range.isPointInRange";
    requireArguments(arguments.length, 2, where);
    const bounds = boundsOf(this);
    if (!shareRoot(requireNode(node, where), bounds.start.node)) return false;
    return comparePoint(bounds, toPoint(node, offset, where)) === 0;
  }

  /**
   * @param {Node} node
   * @param {number} offset
   */
  comparePoint(node, offset) {
    const where = "Range.comparePoint";
    requireArguments(arguments.length, 2, where);
    const bounds = boundsOf(this);
    if (!shareRoot(requireNode(node, where), bounds.start.node)) {
      throw failure(where, "WrongDocumentError", "The node provided and the Range are not in the same tree.");
    }
    return comparePoint(bounds, toPoint(node, offset, where));
  }

  /** @param {Node} node */
  intersectsNode(node) {
    const where = "Range.intersectsNode";
    const { start, end } = boundsOf(this);
    if (!shareRoot(requireNode(node, where), start.node)) return false;
    if (native.parent(node) === null) return true;
    return (
      comparePoints(pointBefore(node, where), end) < 0 && comparePoints(pointAfter(node, where), start) > 0
    );
  }

  /** @param {unknown} markup */
  createContextualFragment(markup) {
    requireArguments(arguments.length, 1, "Range.createContextualFragment");
    const { node } = boundsOf(this).start;
    const context = (isCharacterData(node) && native.parent(node)) || node;
    return require("renderer/dom/markup").parseWithRunnableScripts(context, `${markup}`);
  }

  toString() {
    return textBetween(boundsOf(this));
  }
}
defineInterface(Range, HOW);

/** @type {(start: Point, end?: Point) => Range} */
function createRange(start, end) {
  const range = new Range();
  setBounds(boundsOf(range), start, end);
  return range;
}

module.exports = { Range, boundsOfArgument, createRange };
applyExtensions(Range);

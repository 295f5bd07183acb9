// https://dom.spec.whatwg.org/#interface-abstractrange

const { privateSymbol } = require("runtime/native");
const { INTERNAL, defineInterface, requireArguments, toDictionary } = require("runtime/webidl");
const {
  failure,
  notConstructible,
  requireNode,
  stateOfReceiver,
  typeFailure,
} = require("renderer/dom/errors");
const { ATTRIBUTE, DOCUMENT_TYPE, TYPE } = require("renderer/dom/node-types");
const { isCollapsed } = require("renderer/dom/ranges/boundary-points");

/** @import { Bounds, Point } from "renderer/dom/ranges/boundary-points" */

const BOUNDS = privateSymbol("bounds");

/** @type {(range: unknown) => Bounds} */
const boundsOf = (range) => stateOfReceiver(range, BOUNDS);

class AbstractRange {
  /** @param {any[]} internal `INTERNAL`, then the bounds. */
  constructor(...internal) {
    if (internal[0] !== INTERNAL) throw notConstructible("AbstractRange");
    /** @type {any} */ (this)[BOUNDS] = internal[1];
  }

  get startContainer() {
    return boundsOf(this).start.node;
  }

  get startOffset() {
    return boundsOf(this).start.offset;
  }

  get endContainer() {
    return boundsOf(this).end.node;
  }

  get endOffset() {
    return boundsOf(this).end.offset;
  }

  get collapsed() {
    return isCollapsed(boundsOf(this));
  }
}
defineInterface(AbstractRange);

/** @type {(node: any, offset: any) => Point} */
function toStaticPoint(node, offset) {
  if (node === undefined || offset === undefined) {
    throw typeFailure("StaticRange", "It needs startContainer, startOffset, endContainer and endOffset.");
  }
  if (requireNode(node, "StaticRange")[TYPE] === ATTRIBUTE || node[TYPE] === DOCUMENT_TYPE) {
    throw failure(
      "StaticRange",
      "InvalidNodeTypeError",
      "Neither container can be a DocumentType or Attribute node.",
    );
  }
  return { node, offset: offset >>> 0 };
}

class StaticRange extends AbstractRange {
  /** @param {unknown} init */
  constructor(init) {
    requireArguments(arguments.length, 1, "StaticRange");
    const { endContainer, endOffset, startContainer, startOffset } = toDictionary(init, "StaticRange");
    super(INTERNAL, {
      start: toStaticPoint(startContainer, startOffset),
      end: toStaticPoint(endContainer, endOffset),
    });
  }
}
defineInterface(StaticRange);

module.exports = { AbstractRange, BOUNDS, StaticRange, boundsOf };

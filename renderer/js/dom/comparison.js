// Whether two nodes are equal, and how they lie to each other.

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { indexOf } = require("renderer/dom/infra");
const { prefixOf } = require("renderer/dom/names");
const { nodeNameOf, nodeValueOf } = require("renderer/dom/node");
const { ATTRIBUTE, DOCUMENT_TYPE, ELEMENT, TYPE } = require("renderer/dom/node-types");
const { firstChild, following, nextSibling, precedes } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */

/**
 * https://dom.spec.whatwg.org/#concept-node-equals
 * @type {(first: Node, second: Node) => boolean}
 */
function areEqual(first, second) {
  for (let a = first, b = second; a !== null; a = following(a, first), b = following(b, second)) {
    if (!haveEqualProperties(a, b) || (firstChild(a) === null) !== (firstChild(b) === null)) return false;
    if (a !== first && (nextSibling(a) === null) !== (nextSibling(b) === null)) return false;
  }
  return true;
}

/** @type {(a: Node, b: Node) => boolean} */
function haveEqualProperties(a, b) {
  if (a[TYPE] !== b[TYPE]) return false;
  if (a[TYPE] === ELEMENT) return areEqualElements(a, b);
  if (nodeValueOf(a) !== nodeValueOf(b)) return false;
  if (a[TYPE] === ATTRIBUTE) {
    const { attrState } = require("renderer/dom/attr");
    return (
      attrState(a).namespace === attrState(b).namespace && attrState(a).localName === attrState(b).localName
    );
  }
  if (nodeNameOf(a) !== nodeNameOf(b)) return false;
  if (a[TYPE] !== DOCUMENT_TYPE) return true;
  const ids = native.doctypeIds(a);
  const otherIds = native.doctypeIds(b);
  return ids[0] === otherIds[0] && ids[1] === otherIds[1];
}

/** @type {(a: Node, b: Node) => boolean} */
function areEqualElements(a, b) {
  if (native.localName(a) !== native.localName(b)) return false;
  if (native.namespace(a) !== native.namespace(b) || prefixOf(a) !== prefixOf(b)) return false;
  const attributes = native.attributes(a);
  for (let i = 0; i < attributes.length; i++) {
    const { 0: namespace, 2: localName, 3: value } = attributes[i];
    if (native.getAttributeNS(b, namespace, localName) !== value) return false;
  }
  return attributes.length === native.attributes(b).length;
}

const DISCONNECTED = 1;
const PRECEDING = 2;
const FOLLOWING = 4;
const CONTAINS = 8;
const CONTAINED_BY = 16;
const IMPLEMENTATION_SPECIFIC = 32;

/** Separate trees may be in any order, as long as it stays the same. */
const RANK = privateSymbol("rank among trees");
let nextRank = 0;

/** @type {(node: Node) => number} */
const rankOfTree = (node) => (native.root(node)[RANK] ??= nextRank++);

/**
 * An attribute stands where its element does.
 * @type {(node: Node) => Node}
 */
const placeOf = (node) =>
  (node[TYPE] === ATTRIBUTE && require("renderer/dom/attr").attrState(node).element) || node;

/**
 * https://dom.spec.whatwg.org/#dom-node-comparedocumentposition
 * @type {(other: Node, reference: Node) => number}
 */
function positionOf(other, reference) {
  if (other === reference) return 0;
  const a = placeOf(other);
  const b = placeOf(reference);
  if (native.root(a) !== native.root(b)) {
    return DISCONNECTED | IMPLEMENTATION_SPECIFIC | (rankOfTree(b) < rankOfTree(a) ? FOLLOWING : PRECEDING);
  }
  if (a === other && native.contains(a, b)) return CONTAINS | PRECEDING;
  if (b === reference && native.contains(b, a)) return CONTAINED_BY | FOLLOWING;
  if (a !== b) return precedes(a, b) ? PRECEDING : FOLLOWING;
  const attrs = require("renderer/dom/attr").attrsOf(a);
  return (
    IMPLEMENTATION_SPECIFIC | (indexOf(attrs, other) < indexOf(attrs, reference) ? PRECEDING : FOLLOWING)
  );
}

module.exports = { areEqual, positionOf };

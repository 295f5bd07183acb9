// Keeps every Range's boundary points in place while the tree changes around them.
// https://dom.spec.whatwg.org/#concept-live-range

const native = require("renderer/native");
const { indexOfNode } = require("renderer/dom/traversal");
const { setWatchers } = require("renderer/dom/watchers");
const { WeakList } = require("renderer/dom/weak-list");

/** @import { Node } from "renderer/native" */
/** @import { Bounds, Point } from "renderer/dom/ranges/boundary-points" */

/** @type {WeakList<Bounds>} */
const ranges = new WeakList((inUse) => setWatchers({ ranges: inUse ? module.exports : null }));

/** @type {(bounds: Bounds) => void} */
const keepLive = (bounds) => ranges.add(bounds);

/** @param {(point: Point) => void} adjust */
function adjustPoints(adjust) {
  const all = ranges.items();
  for (let i = 0; i < all.length; i++) {
    adjust(all[i].start);
    adjust(all[i].end);
  }
}

/** @type {(parent: Node, child: Node, count: number) => void} */
function beforeInsertion(parent, child, count) {
  adjustPoints((point) => {
    if (point.node === parent && point.offset > indexOfNode(child)) point.offset += count;
  });
}

/** @type {(node: Node, parent: Node) => void} */
function beforeRemoval(node, parent) {
  adjustPoints((point) => {
    if (point.node === parent) {
      if (point.offset > indexOfNode(node)) point.offset--;
    } else if (native.contains(node, point.node)) {
      point.node = parent;
      point.offset = indexOfNode(node);
    }
  });
}

/** @type {(node: Node, start: number, end: number, insertedLength: number) => void} */
function afterReplacingData(node, start, end, insertedLength) {
  adjustPoints((point) => {
    if (point.node !== node || point.offset <= start) return;
    point.offset = point.offset <= end ? start : point.offset + insertedLength - (end - start);
  });
}

/** @type {(node: Node, rest: Node, offset: number) => void} */
function afterSplit(node, rest, offset) {
  adjustPoints((point) => {
    if (point.node === node && point.offset > offset) {
      point.node = rest;
      point.offset -= offset;
    } else if (point.node === native.parent(node) && point.offset === indexOfNode(rest)) {
      point.offset++;
    }
  });
}

/**
 * The data of `next` now stands in `node`, from `offset` on.
 * @type {(node: Node, next: Node, offset: number) => void}
 */
function beforeMerge(node, next, offset) {
  adjustPoints((point) => {
    if (point.node === next) point.offset += offset;
    else if (point.node === native.parent(next) && point.offset === indexOfNode(next)) point.offset = offset;
    else return;
    point.node = node;
  });
}

module.exports = { afterReplacingData, afterSplit, beforeInsertion, beforeMerge, beforeRemoval, keepLive };

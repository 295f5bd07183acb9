// https://dom.spec.whatwg.org/#interface-nodeiterator

const { contains, parent: parentOf } = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const { defineInterface } = require("runtime/webidl");
const { notConstructible, stateOfReceiver } = require("renderer/dom/errors");
const { unwatchRemovals, watchRemovals } = require("renderer/dom/steps");
const { following, followingOutside, preceding } = require("renderer/dom/traversal");
const { ACCEPT, createTraverser, filterNode } = require("renderer/dom/walkers/node-filter");
const { WeakList } = require("renderer/dom/weak-list");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {{ node: Node, before: boolean }} Pointer A place just before or just after a node.
 * @typedef {import("renderer/dom/walkers/node-filter").Traverser & { reference: Pointer, candidate: Pointer | null }} State
 */

const STATE = privateSymbol("node iterator");

/** @type {(receiver: unknown) => State} */
const stateOf = (receiver) => stateOfReceiver(receiver, STATE);

/** @type {WeakList<State>} */
const iterators = new WeakList((inUse) => (inUse ? watchRemovals : unwatchRemovals)(beforeRemoval));

/** @type {(removed: Node, parent: Node) => void} */
function beforeRemoval(removed, parent) {
  if (parentOf(removed) !== parent) return;
  const all = iterators.items();
  for (let i = 0; i < all.length; i++) {
    const { root, reference, candidate } = all[i];
    moveOutOf(removed, reference, root);
    if (candidate !== null) moveOutOf(removed, candidate, root);
  }
}

/**
 * https://dom.spec.whatwg.org/#nodeiterator-pre-removing-steps
 * @type {(removed: Node, pointer: Pointer, root: Node) => void}
 */
function moveOutOf(removed, pointer, root) {
  if (!contains(removed, pointer.node) || contains(removed, root)) return;
  const next = pointer.before ? followingOutside(removed, root) : null;
  pointer.before = next !== null;
  pointer.node = next ?? preceding(removed, root);
}

/** @type {(iterator: State, forward: boolean) => Node | null} */
function traverse(iterator, forward) {
  // A filter may remove the node that it is asked about, so the place being tried follows removals too.
  const pointer = { ...iterator.reference };
  const outer = iterator.candidate;
  iterator.candidate = pointer;
  try {
    for (;;) {
      const step = forward ? following : preceding;
      const node = pointer.before === forward ? pointer.node : step(pointer.node, iterator.root);
      if (node === null) return null;
      pointer.node = node;
      pointer.before = !forward;
      if (filterNode(iterator, node) !== ACCEPT) continue;
      iterator.reference = pointer;
      return node;
    }
  } finally {
    iterator.candidate = outer;
  }
}

class NodeIterator {
  constructor() {
    throw notConstructible("NodeIterator");
  }

  get root() {
    return stateOf(this).root;
  }

  get referenceNode() {
    return stateOf(this).reference.node;
  }

  get pointerBeforeReferenceNode() {
    return stateOf(this).reference.before;
  }

  get whatToShow() {
    return stateOf(this).whatToShow;
  }

  get filter() {
    return stateOf(this).filter;
  }

  nextNode() {
    return traverse(stateOf(this), true);
  }

  previousNode() {
    return traverse(stateOf(this), false);
  }

  /** The standard says that it does nothing. */
  detach() {}
}
defineInterface(NodeIterator);

/** @type {(root: unknown, whatToShow: number, filter: unknown) => NodeIterator} */
function createNodeIterator(root, whatToShow, filter) {
  const traverser = createTraverser(root, whatToShow, filter, "Document.createNodeIterator");
  const iterator = create(NodeIterator.prototype);
  iterator[STATE] = { ...traverser, reference: { node: root, before: true }, candidate: null };
  iterators.add(iterator[STATE]);
  return iterator;
}

module.exports = { NodeIterator, createNodeIterator };

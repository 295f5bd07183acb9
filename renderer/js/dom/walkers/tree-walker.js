// https://dom.spec.whatwg.org/#interface-treewalker

const { parent: parentOf } = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const { defineInterface } = require("runtime/webidl");
const { notConstructible, requireNode, stateOfReceiver } = require("renderer/dom/errors");
const {
  firstChild,
  followingOutside,
  lastChild,
  nextSibling,
  previousSibling,
} = require("renderer/dom/traversal");
const { ACCEPT, REJECT, SKIP, createTraverser, filterNode } = require("renderer/dom/walkers/node-filter");

/** @import { Node } from "renderer/native" */
/** @import { Step } from "renderer/dom/traversal" */
/** @import { Traverser } from "renderer/dom/walkers/node-filter" */

const STATE = privateSymbol("tree walker");

/** @type {(receiver: unknown) => Traverser} */
const stateOf = (receiver) => stateOfReceiver(receiver, STATE);

/** @type {(walker: Traverser, down: Step, across: Step) => Node | null} */
function traverseChildren(walker, down, across) {
  let node = down(walker.current);
  while (node !== null) {
    const verdict = filterNode(walker, node);
    if (verdict === ACCEPT) return (walker.current = node);
    let next = verdict === SKIP ? down(node) : null;
    while ((next ??= across(node)) === null) {
      node = parentOf(node);
      if (node === null || node === walker.root || node === walker.current) return null;
    }
    node = next;
  }
  return null;
}

/** @type {(walker: Traverser, down: Step, across: Step) => Node | null} */
function traverseSiblings(walker, down, across) {
  let node = walker.current;
  if (node === walker.root) return null;
  do {
    for (let sibling = across(node); sibling !== null;) {
      node = sibling;
      const verdict = filterNode(walker, node);
      if (verdict === ACCEPT) return (walker.current = node);
      sibling = (verdict === REJECT ? null : down(node)) ?? across(node);
    }
    node = parentOf(node);
  } while (node !== null && node !== walker.root && filterNode(walker, node) !== ACCEPT);
  return null;
}

class TreeWalker {
  constructor() {
    throw notConstructible("TreeWalker");
  }

  get root() {
    return stateOf(this).root;
  }

  get whatToShow() {
    return stateOf(this).whatToShow;
  }

  get filter() {
    return stateOf(this).filter;
  }

  get currentNode() {
    return stateOf(this).current;
  }

  set currentNode(node) {
    stateOf(this).current = requireNode(node, "TreeWalker.currentNode");
  }

  parentNode() {
    const walker = stateOf(this);
    for (let node = walker.current; node !== walker.root && (node = parentOf(node)) !== null;) {
      if (filterNode(walker, node) === ACCEPT) return (walker.current = node);
    }
    return null;
  }

  firstChild() {
    return traverseChildren(stateOf(this), firstChild, nextSibling);
  }

  lastChild() {
    return traverseChildren(stateOf(this), lastChild, previousSibling);
  }

  previousSibling() {
    return traverseSiblings(stateOf(this), lastChild, previousSibling);
  }

  nextSibling() {
    return traverseSiblings(stateOf(this), firstChild, nextSibling);
  }

  previousNode() {
    const walker = stateOf(this);
    for (let node = walker.current; node !== walker.root;) {
      const sibling = previousSibling(node);
      node = sibling ?? parentOf(node);
      if (node === null) break;
      let verdict = filterNode(walker, node);
      while (sibling !== null && verdict !== REJECT && lastChild(node) !== null) {
        node = lastChild(node);
        verdict = filterNode(walker, node);
      }
      if (verdict === ACCEPT) return (walker.current = node);
    }
    return null;
  }

  nextNode() {
    const walker = stateOf(this);
    let node = walker.current;
    let verdict = ACCEPT;
    do {
      node = (verdict === REJECT ? null : firstChild(node)) ?? followingOutside(node, walker.root);
      if (node === null) return null;
      verdict = filterNode(walker, node);
    } while (verdict !== ACCEPT);
    return (walker.current = node);
  }
}
defineInterface(TreeWalker);

/** @type {(root: unknown, whatToShow: number, filter: unknown) => TreeWalker} */
function createTreeWalker(root, whatToShow, filter) {
  const walker = create(TreeWalker.prototype);
  walker[STATE] = createTraverser(root, whatToShow, filter, "Document.createTreeWalker");
  return walker;
}

module.exports = { TreeWalker, createTreeWalker };

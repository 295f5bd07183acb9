// Every change to a node's children. https://dom.spec.whatwg.org/#mutation-algorithms
//
// Rust moves the nodes. What is left for here is telling observers, ranges, live lists, custom elements and
// elements that have steps, and each algorithm starts by asking whether there is anyone to tell.

const native = require("renderer/native");
const { failure } = require("renderer/dom/errors");
const { isInsideList, tellLists } = require("renderer/dom/lists/changes");
const { ATTRIBUTE, DOCUMENT_FRAGMENT, TEXT, TYPE } = require("renderer/dom/node-types");
const { runSteps, runStepsOfEach } = require("renderer/dom/steps");
const {
  firstElementChild,
  isConnected,
  lastChild,
  nextSibling,
  previousSibling,
} = require("renderer/dom/traversal");
const { WATCHED, asOneChange, customElementHooks, watchers } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */

const { activeElements, checkInsertion, insertIfPlain, parent: parentOf } = native;

/** @type {Node[]} */
const NO_NODES = [];

/**
 * `where` is the method to name in an exception.
 * @type {(refusal: unknown, parent: Node, node: Node, child: Node | null, replacing: boolean, where: string) => Error}
 */
const explain = (refusal, parent, node, child, replacing, where) =>
  require("renderer/dom/insertion-errors").explainRefusal(refusal, parent, node, child, replacing, where);

/** @type {(parent: Node, node: Node, child: Node | null, replacing: boolean, where: string) => void} */
function ensureValidity(parent, node, child, replacing, where) {
  try {
    checkInsertion(parent, node, child, replacing);
  } catch (refusal) {
    throw explain(refusal, parent, node, child, replacing, where);
  }
  if (node[TYPE] === ATTRIBUTE) throw explain(undefined, parent, node, child, replacing, where);
}

/** @type {(parent: Node, node: Node, child: Node | null, where?: string) => Node} */
function preInsert(parent, node, child, where = "Node.insertBefore") {
  try {
    const isPlain = !watchers.any && !parent[WATCHED] && !node[WATCHED];
    if (isPlain && (node[TYPE] === TEXT || !isInsideList(parent)) && insertIfPlain(parent, node, child))
      return node;
  } catch (refusal) {
    throw explain(refusal, parent, node, child, false, where);
  }
  ensureValidity(parent, node, child, false, where);
  insert(parent, node, child === node ? nextSibling(node) : child, where);
  return node;
}

/** @type {(parent: Node, node: Node) => Node} */
const append = (parent, node) => preInsert(parent, node, null, "Node.appendChild");

/** @type {(parent: Node, node: Node, child: Node | null, where: string) => void} */
function insert(parent, node, child, where) {
  const oldParent = parentOf(node);
  const nodes = take(node, where);
  if (nodes.length === 0) return;
  const previous = watchers.observers && (child === null ? lastChild(parent) : previousSibling(child));
  const active = attach(parent, nodes, child);
  watchers.observers?.queueTreeRecord(parent, nodes, NO_NODES, previous, child);
  settle(parent, oldParent, active);
}

/** @type {(parent: Node, node: Node, child: Node, where?: string) => Node} */
function replace(parent, node, child, where = "Node.replaceChild") {
  ensureValidity(parent, node, child, true, where);
  let next = nextSibling(child);
  if (next === node) next = nextSibling(node);
  const oldParent = parentOf(node);
  const nodes = take(node, where);
  if (child !== node) {
    if (!announceRemoval(child, parent)) throw movedAway(where);
    detach(child, parent);
  }
  const previous = next === null ? lastChild(parent) : previousSibling(next);
  const active = attach(parent, nodes, next);
  watchers.observers?.queueTreeRecord(parent, nodes, child === node ? NO_NODES : [child], previous, next);
  settle(parent, oldParent, active);
  return child;
}

/** @type {(parent: Node, node: Node | null) => void} */
function replaceAll(parent, node) {
  const oldParent = node && parentOf(node);
  const removed = detachChildren(parent);
  const nodes = node === null ? NO_NODES : take(node, "Element.replaceChildren");
  if (nodes.length + removed.length === 0) return;
  const active = attach(parent, nodes, null);
  watchers.observers?.queueTreeRecord(parent, nodes, removed, null, null);
  settle(parent, oldParent, active);
}

/**
 * Whether the children of `parent` can go without anyone being told.
 * @type {(parent: Node) => boolean}
 */
const isUnwatched = (parent) =>
  !watchers.any &&
  !parent[WATCHED] &&
  (firstElementChild(parent) === null || !isInsideList(parent)) &&
  activeElements(parent) === null;

/** @type {(parent: Node, text: string) => void} */
function replaceAllWithText(parent, text) {
  if (isUnwatched(parent)) {
    native.replaceChildrenWithText(parent, text);
  } else {
    const node = text === "" ? null : native.createCharacterData(native.documentOf(parent), TEXT, text);
    replaceAll(parent, node);
  }
}

/** @type {(parent: Node, fragment: Node) => void} */
function replaceAllWithFragment(parent, fragment) {
  if (!isUnwatched(parent) || !isUnwatched(fragment) || isInsideList(parent))
    return replaceAll(parent, fragment);
  // This way, nodes that no script looks at never get an object.
  native.replaceChildrenWithText(parent, "");
  native.insert(parent, fragment, null);
}

/**
 * Nothing happens to a node that has no parent.
 * @type {(node: Node, where?: string) => void}
 */
function remove(node, where = "Element.remove") {
  const parent = parentOf(node);
  if (parent === null) return;
  if (watchers.any || parent[WATCHED] || isInsideList(parent) || activeElements(node) !== null) {
    take(node, where);
    settle(parent, null, NO_NODES);
  } else {
    native.remove(node);
  }
}

/** @type {(node: Node, document: Node) => void} */
function adopt(node, document) {
  asOneChange(() => {
    const oldDocument = native.documentOf(node);
    watchers.realms?.release(node);
    remove(node);
    native.adopt(node, document);
    watchers.realms?.naturalize(node);
    customElementHooks.reactions?.adopted(activeElements(node) ?? NO_NODES, oldDocument, document);
  });
}

/**
 * Frees `node`, or the children of a fragment, for insertion, and returns the nodes to insert.
 * @type {(node: Node, where: string) => Node[]}
 */
function take(node, where) {
  if (node[TYPE] === DOCUMENT_FRAGMENT) {
    const nodes = detachChildren(node);
    if (nodes.length > 0) watchers.observers?.queueTreeRecord(node, NO_NODES, nodes, null, null);
    return nodes;
  }
  watchers.realms?.release(node);
  const parent = parentOf(node);
  if (parent !== null) {
    if (!announceRemoval(node, parent)) throw movedAway(where);
    watchers.observers?.queueTreeRecord(parent, NO_NODES, [node], previousSibling(node), nextSibling(node));
    detach(node, parent);
  }
  return [node];
}

/**
 * This can run page code, because an element loses focus before it goes. False if that code took
 * the node from its parent.
 * @type {(node: Node, parent: Node) => boolean}
 */
function announceRemoval(node, parent) {
  const { removals } = watchers;
  for (let i = 0; i < removals.length; i++) removals[i](node, parent);
  return parentOf(node) === parent;
}

/** @type {(where: string) => Error} */
const movedAway = (where) =>
  failure(
    where,
    "NotFoundError",
    "The node to be removed is no longer a child of this node. Perhaps it was moved in a 'blur' event handler?",
  );

/**
 * "Remove", with observers suppressed.
 * @type {(node: Node, parent: Node) => void}
 */
function detach(node, parent) {
  watchers.ranges?.beforeRemoval(node, parent);
  watchers.observers?.addTransientObservers(node, parent);
  tellLists(parent, "removing", node);
  native.remove(node);
  const active = activeElements(node);
  if (active === null) return;
  runStepsOfEach(active, "removed", parent);
  customElementHooks.reactions?.removed(active, parent);
}

/** @type {(parent: Node) => Node[]} */
function detachChildren(parent) {
  if (watchers.removals.length > 0) {
    const announced = native.children(parent, false);
    for (let i = 0; i < announced.length; i++) announceRemoval(announced[i], parent);
  }
  const children = native.children(parent, false);
  for (let i = 0; i < children.length; i++) detach(children[i], parent);
  return children;
}

/**
 * Links nodes that have no parent, and returns the elements among them that have steps.
 * @type {(parent: Node, nodes: Node[], child: Node | null) => Node[]}
 */
function attach(parent, nodes, child) {
  if (child !== null) watchers.ranges?.beforeInsertion(parent, child, nodes.length);
  const active = [];
  const { reactions } = customElementHooks;
  const oldDocument = reactions && nodes.length > 0 && native.documentOf(nodes[0]);
  for (let i = 0; i < nodes.length; i++) {
    native.insert(parent, nodes[i], child);
    watchers.realms?.naturalize(nodes[i]);
    tellLists(parent, "inserted", nodes[i]);
    const found = activeElements(nodes[i]) ?? NO_NODES;
    for (let j = 0; j < found.length; j++) active[active.length] = found[j];
  }
  runStepsOfEach(active, "inserted", false);
  reactions?.adopted(active, oldDocument, native.documentOf(parent));
  reactions?.inserted(active, parent);
  return active;
}

/**
 * The steps that may run scripts, and so wait until the tree is whole again.
 * @type {(parent: Node, oldParent: Node | null, active: Node[]) => void}
 */
function settle(parent, oldParent, active) {
  const { reactions } = customElementHooks;
  if (reactions === null) return runLateSteps(parent, oldParent, active);
  reactions.isolate(() => runLateSteps(parent, oldParent, active));
  reactions.flush();
}

/** @type {(parent: Node, oldParent: Node | null, active: Node[]) => void} */
function runLateSteps(parent, oldParent, active) {
  if (oldParent !== null && oldParent !== parent) childrenChanged(oldParent);
  childrenChanged(parent);
  for (let i = 0; i < active.length; i++) if (isConnected(active[i])) runSteps(active[i], "connected");
}

/** @type {(parent: Node) => void} */
function childrenChanged(parent) {
  if (parent[WATCHED]) runSteps(parent, "childrenChanged");
}

module.exports = {
  adopt,
  append,
  childrenChanged,
  ensureValidity,
  preInsert,
  remove,
  replace,
  replaceAll,
  replaceAllWithFragment,
  replaceAllWithText,
};

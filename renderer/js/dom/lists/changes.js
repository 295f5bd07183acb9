// Tells live lists of the changes below their root, so that a loop which changes the tree as it goes
// does not make its list search again at every step.

const { parent: parentOf } = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const { ELEMENT, TYPE } = require("renderer/dom/node-types");
const { WATCHED } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */
/** @import { LiveList } from "renderer/dom/lists/live-list" */
/** @typedef {"inserted" | "removing" | "attributeChanged"} Change */

/** On a node: the lists of its children, and of its descendants, that follow changes at the moment. */
const CHILD_LISTS = privateSymbol("lists of children");
const DESCENDANT_LISTS = privateSymbol("lists of descendants");

const lists = {
  /** Grows when the parser has run. It does not say where it changed the tree, so all lists search again. */
  epoch: 0,
  /** While there are none, a change need not look at its ancestors. */
  ofDescendants: 0,
};

/** @type {Record<string, true>} Those on which some list depends. */
const followedAttributes = create(null);

/** @param {string[]} names */
function followAttributes(names) {
  for (let i = 0; i < names.length; i++) followedAttributes[names[i]] = true;
}

/** @type {(root: Node, list: LiveList, isDeep: boolean) => void} */
function follow(root, list, isDeep) {
  const followers = (root[isDeep ? DESCENDANT_LISTS : CHILD_LISTS] ??= []);
  followers[followers.length] = list;
  root[WATCHED] = true;
  if (isDeep) lists.ofDescendants++;
}

/**
 * Returns how many of the lists have stopped following.
 * @type {(followers: LiveList[] | undefined, change: Change, node: Node, name: string) => number}
 */
function tell(followers, change, node, name) {
  if (followers === undefined) return 0;
  const { length } = followers;
  let kept = 0;
  for (let i = 0; i < length; i++) {
    if (followers[i].update(change, node, name)) followers[kept++] = followers[i];
  }
  followers.length = kept;
  return length - kept;
}

/** @type {(parent: Node, change: Change, node: Node, name?: string) => void} */
function tellLists(parent, change, node, name = "") {
  // These go first, because the others find a node's place in tree order by them.
  tell(parent[CHILD_LISTS], change, node, name);
  if (lists.ofDescendants === 0 || node[TYPE] !== ELEMENT) return;
  for (let root = parent; root !== null; root = parentOf(root)) {
    if (root[WATCHED]) lists.ofDescendants -= tell(root[DESCENDANT_LISTS], change, node, name);
  }
}

/**
 * Also for what no attribute holds, under a name of its own: "checked", "sheet", or an option's "text".
 * @type {(element: Node, name: string) => void}
 */
function tellListsOfAttribute(element, name) {
  const parent = name in followedAttributes ? parentOf(element) : null;
  if (parent !== null) tellLists(parent, "attributeChanged", element, name);
}

/**
 * Whether a list must hear of an element that enters or leaves `parent`, besides those of its children.
 * @type {(parent: Node) => boolean}
 */
function isInsideList(parent) {
  if (lists.ofDescendants === 0) return false;
  for (let root = parent; root !== null; root = parentOf(root)) {
    if (root[DESCENDANT_LISTS]?.length > 0) return true;
  }
  return false;
}

module.exports = { follow, followAttributes, isInsideList, lists, tellLists, tellListsOfAttribute };

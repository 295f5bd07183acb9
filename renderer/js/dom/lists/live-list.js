// The nodes of a live collection. A list searches when it is first read, and from then on follows
// each change below its root. https://dom.spec.whatwg.org/#concept-collection-live

const native = require("renderer/native");
const { filter, includes, splice } = require("renderer/dom/infra");
const { follow, followAttributes, lists } = require("renderer/dom/lists/changes");
const { Sequence } = require("renderer/dom/lists/sequence");
const { firstElementChild, nextSibling, precedes } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */
/** @import { Change } from "renderer/dom/lists/changes" */

/**
 * A list that no one reads stops following changes once that has cost about as much as a new search:
 * after one change for each of its nodes, and this many more.
 */
const SPARE_CHANGES = 100;

/** @abstract */
class LiveList {
  /** @type {Sequence | null} Null while it follows no changes. */
  #nodes = null;
  #epoch = 0;
  #changesLeft = 0;
  #search;
  #isDeep;

  /**
   * @param {Node} root
   * @param {boolean} isDeep Whether it holds more than the children of `root`.
   * @param {() => Node[]} search
   */
  constructor(root, isDeep, search) {
    this.root = root;
    this.#isDeep = isDeep;
    this.#search = search;
  }

  /** Its nodes at this moment. They are not the caller's to change, or to keep while the tree changes. */
  nodes() {
    let nodes = this.#nodes;
    if (nodes === null || this.#epoch !== lists.epoch) {
      const isFollowing = nodes !== null;
      nodes = this.#nodes = new Sequence(this.#search());
      this.#epoch = lists.epoch;
      if (!isFollowing) follow(this.root, this, this.#isDeep);
    }
    this.#changesLeft = nodes.length + SPARE_CHANGES;
    return nodes;
  }

  /**
   * False if it has stopped following changes.
   * @type {(change: Change, node: Node, name: string) => boolean}
   */
  update(change, node, name) {
    if (this.#epoch !== lists.epoch || this.#changesLeft-- === 0) this.#nodes = null;
    else /** @type {any} */ (this)[change](this.#nodes, node, name);
    return this.#nodes !== null;
  }
}

class ChildList extends LiveList {
  #keeps;

  /**
   * @param {Node} parent
   * @param {(child: Node) => boolean} keeps It may not depend on anything that can change.
   * @param {() => Node[]} search
   */
  constructor(parent, keeps, search = () => filter(native.children(parent, true), keeps)) {
    super(parent, false, search);
    this.#keeps = keeps;
  }

  /** @type {(nodes: Sequence, child: Node) => void} */
  inserted(nodes, child) {
    if (!this.#keeps(child)) return;
    let next = nextSibling(child);
    while (next !== null && !this.#keeps(next)) next = nextSibling(next);
    nodes.insertBefore(child, next);
  }

  /** @type {(nodes: Sequence, child: Node) => void} */
  removing(nodes, child) {
    nodes.remove(child);
  }

  /** @type {(nodes: Sequence, child: Node, name: string) => void} */
  attributeChanged(nodes, child, name) {
    nodes.attributeChanged(child, name);
  }
}

/**
 * Which descendants a list holds. That may depend on their ancestors' names, but on no attributes
 * other than their own.
 * @typedef {object} Query
 * @property {string} selectors
 * @property {(element: Node) => boolean} [keeps] A further test for the elements that match.
 * @property {string[]} [attributes] Those that `selectors` and `keeps` look at.
 */

/** @type {(root: Node, query: Query) => Node[]} */
function descendantsFor(root, { selectors, keeps }) {
  const found = native.querySelectorAll(root, selectors);
  return keeps ? filter(found, keeps) : found;
}

class DescendantList extends LiveList {
  #query;

  /**
   * @param {Node} root
   * @param {Query} query
   * @param {() => Node[]} search
   */
  constructor(root, query, search = () => descendantsFor(root, query)) {
    super(root, true, search);
    this.#query = query;
    if (query.attributes) followAttributes(query.attributes);
  }

  /** @type {(nodes: Sequence, top: Node) => void} */
  inserted(nodes, top) {
    const added = this.#membersFrom(top);
    if (added.length === 0) return;
    const next = nodes.firstAfter((other) => precedes(top, other));
    for (let i = 0; i < added.length; i++) nodes.insertBefore(added[i], next);
  }

  /** @type {(nodes: Sequence, top: Node) => void} */
  removing(nodes, top) {
    const removed = this.#membersFrom(top);
    for (let i = 0; i < removed.length; i++) nodes.remove(removed[i]);
  }

  /** @type {(nodes: Sequence, element: Node, name: string) => void} */
  attributeChanged(nodes, element, name) {
    const { attributes } = this.#query;
    if (attributes && includes(attributes, name)) {
      if (!this.#isMember(element)) return nodes.remove(element);
      if (!nodes.has(element)) {
        const next = nodes.firstAfter((other) => precedes(element, other));
        return nodes.insertBefore(element, next);
      }
    }
    nodes.attributeChanged(element, name);
  }

  /** @param {Node} element */
  #isMember(element) {
    const { selectors, keeps } = this.#query;
    return native.matches(element, selectors) && (keeps === undefined || keeps(element));
  }

  /**
   * Those among an element and its descendants.
   * @param {Node} top
   */
  #membersFrom(top) {
    const members = firstElementChild(top) === null ? [] : descendantsFor(top, this.#query);
    if (this.#isMember(top)) splice(members, 0, 0, top);
    return members;
  }
}

module.exports = { ChildList, DescendantList, LiveList, descendantsFor };

// Nodes in order, or other things of which no two are the same. With an array, a loop that removes,
// inserts or looks for each would be quadratic. So they are kept in short blocks, and each knows its block.

const { Map } = require("runtime/intrinsics");
const { indexOf, mapDelete, mapGet, mapSet, removeItem, sliceList, splice } = require("renderer/dom/infra");

/** @import { Node } from "renderer/native" */
/** @import { Grouping } from "renderer/dom/lists/groups" */
/** @typedef {InstanceType<typeof import("renderer/dom/lists/groups").Groups>} Groups */

/**
 * @typedef {object} Block
 * @property {Node[]} nodes Empty only in the one block of an empty sequence.
 * @property {number} place Its index among the blocks.
 * @property {number} start The index of its first node in the sequence.
 */

/** A block is split when it has grown to twice this length. */
const BLOCK_LENGTH = 64;

class Sequence {
  /** @type {Block[]} */
  #blocks;
  /** How many blocks, from the first on, have a `start` that is up to date. */
  #counted = 1;
  /** @type {Block} Where the last node was read. A loop reads its neighbour next. */
  #recent;
  /** @type {Map<Node, Block> | null} Made when first needed: most sequences are only read by index. */
  #blockByNode = null;
  /** @type {Groups[]} */
  #groups = [];

  /** @param {Node[]} nodes */
  constructor(nodes) {
    this.length = nodes.length;
    this.#blocks = [];
    for (let start = 0, place = 0; start === 0 || start < nodes.length; start += BLOCK_LENGTH, place++) {
      this.#blocks[place] = { nodes: sliceList(nodes, start, start + BLOCK_LENGTH), place, start };
    }
    this.#recent = this.#blocks[0];
  }

  /** @type {(index: number) => Node | undefined} */
  item(index) {
    const { nodes, place, start } = this.#recent;
    if (place < this.#counted && index >= start && index < start + nodes.length) return nodes[index - start];
    if (index < 0 || index >= this.length) return undefined;
    const block = (this.#recent = this.#blockAt(index));
    return block.nodes[index - block.start];
  }

  /** @returns {Node | undefined} */
  last() {
    const { nodes } = this.#blocks[this.#blocks.length - 1];
    return nodes[nodes.length - 1];
  }

  /** @param {Node} node */
  has(node) {
    return this.#blockOf(node) !== undefined;
  }

  /** @param {Node} node */
  indexOf(node) {
    const block = this.#blockOf(node);
    if (block === undefined) return -1;
    while (this.#counted <= block.place) this.#countNextBlock();
    return block.start + indexOf(block.nodes, node);
  }

  /** @type {(test: (node: Node) => unknown) => Node | undefined} */
  find(test) {
    for (let i = 0; i < this.length; i++) if (test(this.item(i))) return this.item(i);
    return undefined;
  }

  /** A copy, which later changes leave alone. */
  toArray() {
    /** @type {Node[]} */
    const all = [];
    for (let i = 0; i < this.length; i++) all[i] = this.item(i);
    return all;
  }

  /**
   * Those of its nodes to which `grouping` gives this key.
   * @type {(grouping: Grouping, key?: string) => Sequence}
   */
  group(grouping, key = "") {
    const all = this.#groups;
    let i = 0;
    while (i < all.length && all[i].grouping !== grouping) i++;
    return (all[i] ??= new (require("renderer/dom/lists/groups").Groups)(this, grouping)).get(key);
  }

  /** @type {(node: Node, next: Node | null) => void} */
  insertBefore(node, next) {
    const block = /** @type {Block} */ (
      next === null ? this.#blocks[this.#blocks.length - 1] : this.#blockOf(next)
    );
    const { nodes } = block;
    if (next === null) nodes[nodes.length] = node;
    else splice(nodes, indexOf(nodes, next), 0, node);
    if (this.#blockByNode) mapSet(this.#blockByNode, node, block);
    this.#resized(block, 1);
    for (let i = 0; i < this.#groups.length; i++) this.#groups[i].add(node);
  }

  /** @param {Node} node */
  remove(node) {
    const block = this.#blockOf(node);
    if (block === undefined) return;
    removeItem(block.nodes, node);
    if (this.#blockByNode) mapDelete(this.#blockByNode, node);
    this.#resized(block, -1);
    for (let i = 0; i < this.#groups.length; i++) this.#groups[i].remove(node);
  }

  /**
   * The first of its nodes that comes after a place, given a test for that; null if there is none.
   * @type {(comesAfter: (node: Node) => boolean) => Node | null}
   */
  firstAfter(comesAfter) {
    // Most nodes are added at one of the ends.
    if (this.length === 0 || !comesAfter(this.last())) return null;
    let low = 0;
    let high = comesAfter(this.item(0)) ? 0 : this.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (comesAfter(this.item(middle))) high = middle;
      else low = middle + 1;
    }
    return this.item(low);
  }

  /** @type {(element: Node, name: string) => void} */
  attributeChanged(element, name) {
    if (this.#groups.length === 0 || !this.has(element)) return;
    for (let i = 0; i < this.#groups.length; i++) this.#groups[i].attributeChanged(element, name);
  }

  /** @type {(node: Node) => Block | undefined} */
  #blockOf(node) {
    const blocks = this.#blocks;
    if (this.#blockByNode === null) {
      if (blocks.length === 1) return indexOf(blocks[0].nodes, node) < 0 ? undefined : blocks[0];
      this.#blockByNode = new Map();
      for (let i = 0; i < blocks.length; i++) this.#noteNodesOf(blocks[i]);
    }
    return mapGet(this.#blockByNode, node);
  }

  /** @param {Block} block */
  #noteNodesOf(block) {
    if (this.#blockByNode === null) return;
    for (let i = 0; i < block.nodes.length; i++) mapSet(this.#blockByNode, block.nodes[i], block);
  }

  /** @type {(index: number) => Block} */
  #blockAt(index) {
    const blocks = this.#blocks;
    while (this.#counted < blocks.length && blocks[this.#counted - 1].start < index) this.#countNextBlock();
    let low = 0;
    let high = this.#counted - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (blocks[middle].start <= index) low = middle;
      else high = middle - 1;
    }
    return blocks[low];
  }

  #countNextBlock() {
    const { start, nodes } = this.#blocks[this.#counted - 1];
    this.#blocks[this.#counted++].start = start + nodes.length;
  }

  /** @type {(block: Block, growth: number) => void} */
  #resized(block, growth) {
    const blocks = this.#blocks;
    const { nodes, place } = block;
    this.length += growth;
    if (this.#counted > place + 1) this.#counted = place + 1;
    if (nodes.length === 2 * BLOCK_LENGTH) {
      const rest = { nodes: splice(nodes, BLOCK_LENGTH, BLOCK_LENGTH), place, start: 0 };
      splice(blocks, place + 1, 0, rest);
      this.#noteNodesOf(rest);
    } else if (nodes.length === 0 && blocks.length > 1) {
      splice(blocks, place, 1);
      blocks[0].start = 0;
      this.#counted = place || 1;
    } else {
      return;
    }
    for (let i = place; i < blocks.length; i++) blocks[i].place = i;
  }
}

module.exports = { Sequence };

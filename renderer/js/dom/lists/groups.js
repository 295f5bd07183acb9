// The elements of a sequence by a key, such as their name, so that finding some does not look at all.

const { getAttribute } = require("renderer/native");
const { Map, create } = require("runtime/intrinsics");
const { includes, mapDelete, mapGet, mapSet } = require("renderer/dom/infra");
const { followAttributes } = require("renderer/dom/lists/changes");
const { Sequence } = require("renderer/dom/lists/sequence");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} Grouping
 * @property {(element: Node) => string | null} keyOf Null puts it in no group.
 * @property {string[]} attributes Those on which the key depends.
 */

/** @type {(name: string) => Grouping} */
const byAttribute = (name) => ({ attributes: [name], keyOf: (element) => getAttribute(element, name) });

/**
 * One group, whose key is "", of the elements that pass the test.
 * @type {(attributes: string[], test: (element: Node) => boolean) => Grouping}
 */
const thoseThat = (attributes, test) => ({ attributes, keyOf: (element) => (test(element) ? "" : null) });

const NO_NODES = new Sequence([]);

class Groups {
  #all;
  /** @type {Record<string, Sequence>} */
  #byKey = create(null);
  /** @type {Map<Node, string>} */
  #keys = new Map();

  /**
   * @param {Sequence} all
   * @param {Grouping} grouping
   */
  constructor(all, grouping) {
    this.#all = all;
    this.grouping = grouping;
    followAttributes(grouping.attributes);
    for (let i = 0; i < all.length; i++) this.#enter(all.item(i))?.insertBefore(all.item(i), null);
  }

  /** @param {string} key */
  get(key) {
    return this.#byKey[key] ?? NO_NODES;
  }

  /** @param {Node} element */
  add(element) {
    const group = this.#enter(element);
    if (!group) return;
    const all = this.#all;
    const next = group.firstAfter((other) => all.indexOf(other) > all.indexOf(element));
    group.insertBefore(element, next);
  }

  /** @param {Node} element */
  remove(element) {
    const key = mapGet(this.#keys, element);
    if (key === undefined) return;
    mapDelete(this.#keys, element);
    this.#byKey[key].remove(element);
    if (this.#byKey[key].length === 0) delete this.#byKey[key];
  }

  /** @type {(element: Node, name: string) => void} */
  attributeChanged(element, name) {
    const key = mapGet(this.#keys, element) ?? null;
    if (includes(this.grouping.attributes, name) && this.grouping.keyOf(element) !== key) {
      this.remove(element);
      this.add(element);
    } else if (key !== null) {
      this.#byKey[key].attributeChanged(element, name);
    }
  }

  /**
   * Notes an element's key, and gives the group that it is to go into.
   * @param {Node} element
   */
  #enter(element) {
    const key = this.grouping.keyOf(element);
    if (key === null) return null;
    mapSet(this.#keys, element, key);
    return (this.#byKey[key] ??= new Sequence([]));
  }
}

module.exports = { BY_ID: byAttribute("id"), BY_NAME: byAttribute("name"), Groups, byAttribute, thoseThat };

// Ranges and iterators follow every change of the tree, but only for as long as a page holds them.

const { WeakRef, uncurry } = require("runtime/intrinsics");

const deref = uncurry(WeakRef.prototype.deref);

/** @template {object} T */
class WeakList {
  /** @type {WeakRef<T>[]} */
  #references = [];
  #pruneAt = 64;
  #onUse;

  /** @param {(inUse: boolean) => void} onUse Told when the list gets its first item, and loses its last. */
  constructor(onUse) {
    this.#onUse = onUse;
  }

  /** @param {T} item */
  add(item) {
    if (this.#references.length >= this.#pruneAt) this.#pruneAt = 2 * this.items().length + 64;
    if (this.#references.length === 0) this.#onUse(true);
    this.#references[this.#references.length] = new WeakRef(item);
  }

  /** The items that are still alive. The others are dropped on the way. */
  items() {
    const references = this.#references;
    /** @type {T[]} */
    const items = [];
    for (let i = 0; i < references.length; i++) {
      const item = deref(references[i]);
      if (item === undefined) continue;
      references[items.length] = references[i];
      items[items.length] = item;
    }
    references.length = items.length;
    if (items.length === 0) this.#onUse(false);
    return items;
  }
}

module.exports = { WeakList };

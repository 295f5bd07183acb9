// Several sequences, read as one.

/** @import { Node } from "renderer/native" */
/** @import { Grouping } from "renderer/dom/lists/groups" */
/** @import { Sequence } from "renderer/dom/lists/sequence" */

const { map } = require("renderer/dom/infra");

class Concatenation {
  #parts;
  length = 0;

  /** @param {Sequence[]} parts */
  constructor(parts) {
    this.#parts = parts;
    for (let i = 0; i < parts.length; i++) this.length += parts[i].length;
  }

  /** @type {(index: number) => Node | undefined} */
  item(index) {
    const parts = this.#parts;
    for (let i = 0; i < parts.length; index -= parts[i++].length) {
      if (index < parts[i].length) return parts[i].item(index);
    }
    return undefined;
  }

  /** @param {Node} node */
  indexOf(node) {
    const parts = this.#parts;
    for (let i = 0, start = 0; i < parts.length; start += parts[i++].length) {
      if (parts[i].has(node)) return start + parts[i].indexOf(node);
    }
    return -1;
  }

  /** @type {(grouping: Grouping, key: string) => Concatenation} */
  group(grouping, key) {
    return new Concatenation(map(this.#parts, (part) => part.group(grouping, key)));
  }
}

module.exports = { Concatenation };

// More array methods for `dom/infra`'s purpose: exercises often replace these on Array.prototype.

const { uncurry } = require("runtime/intrinsics");

const { prototype } = Array;

module.exports = {
  /** @type {<T>(list: readonly T[], test: (item: T) => unknown) => boolean} */
  every: uncurry(prototype.every),
  /** @type {<T, U>(list: readonly T[], convert: (item: T, index: number) => U[]) => U[]} */
  flatMap: uncurry(prototype.flatMap),
  /** @type {<T>(list: readonly T[], visit: (item: T, index: number) => void) => void} */
  forEach: uncurry(prototype.forEach),
  /** @type {<T>(list: T[], item: T) => number} */
  push: uncurry(prototype.push),
  /** @type {<T>(list: readonly T[], test: (item: T) => unknown) => boolean} */
  some: uncurry(prototype.some),
};

// Collections that are [SameObject]: `document.forms === document.forms`.

const { querySelectorAll } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { liveCollection } = require("renderer/dom/collections");

/** @import { Node } from "renderer/native" */

const CACHE = /** @type {any} */ (privateSymbol("collections"));

/** @type {(owner: Node, key: string, make: () => any) => any} */
const cached = (owner, key, make) => ((owner[CACHE] ??= { __proto__: null })[key] ??= make());

/** @type {(owner: Node, key: string, find: (owner: Node) => Node[]) => any} */
const collectionOf = (owner, key, find) => cached(owner, key, () => liveCollection(() => find(owner)));

/** @type {(root: Node, selectors: string) => any} */
const descendantsMatching = (root, selectors) =>
  collectionOf(root, selectors, () => querySelectorAll(root, selectors));

module.exports = { cached, collectionOf, descendantsMatching };

// Collections that are [SameObject]: `document.forms === document.forms`.

const { privateSymbol } = require("runtime/native");
const { collectionOver } = require("renderer/dom/collections");
const { DescendantList } = require("renderer/dom/lists/live-list");

/** @import { Node } from "renderer/native" */
/** @import { Items } from "renderer/dom/collections" */
/** @import { Query } from "renderer/dom/lists/live-list" */
/** @import { Sequence } from "renderer/dom/lists/sequence" */

const CACHE = /** @type {any} */ (privateSymbol("collections"));
const LISTS = /** @type {any} */ (privateSymbol("lists by selectors"));

/** @type {(owner: Node, key: string, make: () => any) => any} */
const cached = (owner, key, make) => ((owner[CACHE] ??= { __proto__: null })[key] ??= make());

/** @type {(owner: Node, key: string, itemsOf: (owner: Node) => Items) => any} */
const collectionOf = (owner, key, itemsOf) =>
  owner[CACHE]?.[key] ?? cached(owner, key, () => collectionOver(() => itemsOf(owner)));

/**
 * The descendants that match, from a live list that `root` keeps for these selectors.
 * @type {(root: Node, query: Query) => Sequence}
 */
const descendantsOf = (root, query) =>
  ((root[LISTS] ??= { __proto__: null })[query.selectors] ??= new DescendantList(root, query)).nodes();

/** @type {(root: Node, selectors: string, attributes?: string[]) => any} */
const descendantsMatching = (root, selectors, attributes) =>
  collectionOf(root, selectors, () => descendantsOf(root, { selectors, attributes }));

module.exports = { cached, collectionOf, descendantsMatching, descendantsOf };

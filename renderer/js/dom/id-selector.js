// Selectors that start with an id, such as "#total" and "#cart > li", are answered from the document's
// index of ids. Without that, looking up each of a page's elements walks the page each time.

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { itemAt } = require("renderer/dom/indexed-object");
const { asciiLowercase, exec, remember } = require("renderer/dom/infra");

/** @import { Node } from "renderer/native" */
/** @import { Indexed } from "renderer/dom/indexed-object" */

/** An id with perhaps a type and classes, and then perhaps selectors for what lies inside that element. */
const STARTS_WITH_ID =
  /^[a-z\d]*#([a-z_\u0080-\uffff][\w\u0080-\uffff-]*)(?:\.[\w-]+)*((?: *>| +(?![\s+~]))(?!.*:scope)[^,&\\/]+)?$/is;

const parse = remember((selectors) => exec(STARTS_WITH_ID, selectors));

const WITH_ID = privateSymbol("elements with an id");

/** @type {import("renderer/dom/lists/groups").Grouping} */
const BY_ID_IN_ANY_CASE = {
  attributes: ["id"],
  keyOf: (element) => asciiLowercase(native.getAttribute(element, "id") ?? ""),
};

/**
 * Some elements of the main document, among which are all that `#id` matches.
 * @type {(document: Node, id: string) => Indexed}
 */
function candidatesFor(document, id) {
  if (!native.isQuirksMode(document)) return native.namedElements(id) ?? [];
  // Here selectors ignore the case of ids, which the native index does not.
  const { DescendantList } = require("renderer/dom/lists/live-list");
  document[WITH_ID] ??= new DescendantList(document, { selectors: "[id]", attributes: ["id"] });
  return document[WITH_ID].nodes().group(BY_ID_IN_ANY_CASE, asciiLowercase(id));
}

/**
 * The descendants of `root` that match, or with `firstOnly` at least the first. Null if the index is no help.
 * @type {(root: Node, selectors: string, firstOnly: boolean) => Node[] | null}
 */
function selectById(root, selectors, firstOnly) {
  const parts = parse(selectors);
  const document = native.mainDocument();
  if (parts === null || native.root(root) !== document) return null;
  const { 1: id, 2: rest } = parts;
  const named = candidatesFor(document, id);
  if (named.length > 1) return null;
  const anchor = itemAt(named, 0);
  if (anchor === undefined) {
    // Nothing can match, but bad syntax must still throw.
    native.matches(root, selectors);
    return [];
  }
  if (anchor === root || !native.contains(root, anchor)) return null;
  if (native.matches(anchor, selectors)) return [anchor];
  if (rest === undefined) return [];
  if (!firstOnly) return native.querySelectorAll(anchor, selectors);
  const first = native.querySelector(anchor, selectors);
  return first === null ? [] : [first];
}

/** @type {(root: Node, selectors: string) => Node | null} */
function querySelector(root, selectors) {
  const found = selectById(root, selectors, true);
  return found === null ? native.querySelector(root, selectors) : (found[0] ?? null);
}

/** @type {(root: Node, selectors: string) => Node[]} */
const querySelectorAll = (root, selectors) =>
  selectById(root, selectors, false) ?? native.querySelectorAll(root, selectors);

module.exports = { querySelector, querySelectorAll };

// NodeList and HTMLCollection. https://dom.spec.whatwg.org/#old-style-collections

const native = require("renderer/native");
const { apply, create, defineProperty } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const { defineInterface, illegalInvocation, requireArguments } = require("runtime/webidl");
const { notConstructible } = require("renderer/dom/errors");
const {
  createIndexedObject,
  itemAt,
  makeIterable,
  makeValueIterable,
} = require("renderer/dom/indexed-object");
const { childElementsOf, childNodesOf } = require("renderer/dom/lists/children");
const { BY_ID } = require("renderer/dom/lists/groups");
const { Sequence } = require("renderer/dom/lists/sequence");
const { HTML_NS } = require("renderer/dom/names");

/** @import { Node } from "renderer/native" */
/** @import { Grouping } from "renderer/dom/lists/groups" */
/** @typedef {Sequence | import("renderer/dom/lists/concatenation").Concatenation} Items */

/** On a collection: its nodes, or for a live one the function that gives them. */
const ITEMS = privateSymbol("items");

/**
 * The nodes of a collection at this moment. They are not the caller's to change or keep.
 * @type {(collection: any) => any} `Items`, or for a static list an array.
 */
function itemsOf(collection) {
  const items = collection?.[ITEMS];
  if (items === undefined) throw illegalInvocation();
  return typeof items === "function" ? items() : items;
}

class NodeList {
  constructor() {
    throw notConstructible(new.target.name);
  }

  get length() {
    return itemsOf(this).length;
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "NodeList.item");
    return itemAt(itemsOf(this), index >>> 0) ?? null;
  }
}
defineInterface(NodeList);
makeValueIterable(NodeList);

/** @type {Grouping} */
const BY_HTML_NAME = {
  attributes: ["name"],
  keyOf: (element) => (native.namespace(element) === HTML_NS ? native.getAttribute(element, "name") : null),
};

class HTMLCollection {
  constructor() {
    throw notConstructible(new.target.name);
  }

  get length() {
    return itemsOf(this).length;
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "HTMLCollection.item");
    return itemAt(itemsOf(this), index >>> 0) ?? null;
  }

  /** @param {unknown} name */
  namedItem(name) {
    requireArguments(arguments.length, 1, "HTMLCollection.namedItem");
    const key = `${name}`;
    if (key === "") return null;
    // Chromium prefers any id to any name; the standard takes whichever comes first.
    const elements = itemsOf(this);
    return elements.group(BY_ID, key).item(0) ?? elements.group(BY_HTML_NAME, key).item(0) ?? null;
  }
}
defineInterface(HTMLCollection);
makeIterable(HTMLCollection);

/** @type {(elements: Items) => string[]} */
function supportedNames(elements) {
  /** @type {string[]} */
  const names = [];
  for (let i = 0; i < elements.length; i++) {
    const id = BY_ID.keyOf(elements.item(i));
    const name = BY_HTML_NAME.keyOf(elements.item(i));
    if (id) names[names.length] = id;
    if (name) names[names.length] = name;
  }
  return names;
}

const ITEM = { __proto__: null, value: null, enumerable: true, configurable: true };

/**
 * A list that never changes needs no proxy. It keeps the array.
 * @type {(nodes: Node[]) => any}
 */
function staticNodeList(nodes) {
  const list = create(NodeList.prototype);
  list[ITEMS] = nodes;
  for (let i = 0; i < nodes.length; i++) {
    ITEM.value = nodes[i];
    defineProperty(list, i, ITEM);
  }
  ITEM.value = null;
  return list;
}

/** @type {(items: () => Items, Class?: { prototype: object }) => any} */
function nodeListOver(items, Class = NodeList) {
  const list = createIndexedObject(Class.prototype, { items });
  list[ITEMS] = items;
  return list;
}

/** @type {(items: () => Items, Class?: { prototype: any }, setItem?: (index: number, value: any) => void) => any} */
function collectionOver(items, Class = HTMLCollection, setItem = undefined) {
  const { namedItem } = Class.prototype;
  const collection = createIndexedObject(Class.prototype, {
    items,
    names: () => supportedNames(items()),
    named: (name) => apply(namedItem, collection, [name]),
    setItem,
  });
  collection[ITEMS] = items;
  return collection;
}

/**
 * For the few lists that depend on too much to follow each change.
 * @type {(collect: () => Node[]) => () => Sequence}
 */
function cachedUntilAnyChange(collect) {
  let version = -1;
  /** @type {Sequence} */
  let nodes;
  return () => {
    const current = native.treeVersion();
    if (current !== version) nodes = new Sequence(collect());
    version = current;
    return nodes;
  };
}

/** @param {Node} parent */
const childNodeList = (parent) => nodeListOver(() => childNodesOf(parent));

/** @param {Node} parent */
const childCollection = (parent) => collectionOver(() => childElementsOf(parent));

module.exports = {
  BY_HTML_NAME,
  HTMLCollection,
  NodeList,
  cachedUntilAnyChange,
  childCollection,
  childNodeList,
  collectionOver,
  itemsOf,
  nodeListOver,
  staticNodeList,
};

// NodeList and HTMLCollection. https://dom.spec.whatwg.org/#old-style-collections

const native = require("renderer/native");
const { apply, create, defineProperty } = require("runtime/intrinsics");
const { privateSymbol } = require("runtime/native");
const { defineInterface, illegalInvocation, requireArguments } = require("runtime/webidl");
const { notConstructible } = require("renderer/dom/errors");
const { createIndexedObject, makeIterable, makeValueIterable } = require("renderer/dom/indexed-object");
const { addToSet, find } = require("renderer/dom/infra");
const { HTML_NS } = require("renderer/dom/names");

/** @import { Node } from "renderer/native" */

/** On a collection: its nodes, or for a live one the function that gives them. */
const ITEMS = privateSymbol("items");

/**
 * The nodes of a collection at this moment. The array is not the caller's to change or keep.
 * @type {(collection: any) => Node[]}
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
    return itemsOf(this)[index >>> 0] ?? null;
  }
}
defineInterface(NodeList);
makeValueIterable(NodeList);

/** @type {(element: Node) => string | null} */
const idOf = (element) => native.getAttribute(element, "id");
/** @type {(element: Node) => string | null} */
const nameOf = (element) =>
  native.namespace(element) === HTML_NS ? native.getAttribute(element, "name") : null;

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
    return itemsOf(this)[index >>> 0] ?? null;
  }

  /** @param {unknown} name */
  namedItem(name) {
    requireArguments(arguments.length, 1, "HTMLCollection.namedItem");
    const key = `${name}`;
    if (key === "") return null;
    // Chromium prefers any id to any name; the standard takes whichever comes first.
    const elements = itemsOf(this);
    return (
      find(elements, (each) => idOf(each) === key) ?? find(elements, (each) => nameOf(each) === key) ?? null
    );
  }
}
defineInterface(HTMLCollection);
makeIterable(HTMLCollection);

/** @type {(elements: Node[]) => string[]} */
function supportedNames(elements) {
  /** @type {string[]} */
  const names = [];
  for (let i = 0; i < elements.length; i++) {
    const id = idOf(elements[i]);
    const name = nameOf(elements[i]);
    if (id) addToSet(names, id);
    if (name) addToSet(names, name);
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

/** @type {(items: () => Node[], Class?: { prototype: object }) => any} */
function nodeListOver(items, Class = NodeList) {
  const list = createIndexedObject(Class.prototype, { items });
  list[ITEMS] = items;
  return list;
}

/** @type {(items: () => Node[], Class?: { prototype: any }, setItem?: (index: number, value: any) => void) => any} */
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

/** @type {(collect: () => Node[], currentVersion?: () => number) => () => Node[]} */
function cachedUntilChange(collect, currentVersion = native.treeVersion) {
  let version = -1;
  /** @type {Node[]} */
  let nodes;
  return () => {
    const current = currentVersion();
    if (current !== version) nodes = collect();
    version = current;
    return nodes;
  };
}

/** @type {typeof nodeListOver} */
const liveNodeList = (collect, Class) => nodeListOver(cachedUntilChange(collect), Class);

/** @type {typeof collectionOver} */
const liveCollection = (collect, Class, setItem) =>
  collectionOver(cachedUntilChange(collect), Class, setItem);

module.exports = {
  HTMLCollection,
  NodeList,
  cachedUntilChange,
  collectionOver,
  itemsOf,
  liveCollection,
  liveNodeList,
  nodeListOver,
  staticNodeList,
};

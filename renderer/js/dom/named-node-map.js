// https://dom.spec.whatwg.org/#interface-namednodemap

const { privateSymbol } = require("runtime/native");
const { defineInterface, requireArguments } = require("runtime/webidl");
const {
  attrByName,
  attrByNamespace,
  attrsOf,
  nameOfAttr,
  removeAttr,
  setAttr,
} = require("renderer/dom/attr");
const { failure, notConstructible, stateOfReceiver, typeOfReceiver } = require("renderer/dom/errors");
const { createIndexedObject, makeIterable } = require("renderer/dom/indexed-object");
const { filter, map } = require("renderer/dom/infra");
const { attributeNameFor } = require("renderer/dom/attributes");

const MAP = privateSymbol("attributes");
const OWNER = privateSymbol("owner element");

/** @type {(receiver: unknown) => any} */
const ownerOf = (receiver) => stateOfReceiver(receiver, OWNER);

class NamedNodeMap {
  constructor() {
    throw notConstructible("NamedNodeMap");
  }

  get length() {
    return attrsOf(ownerOf(this)).length;
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "NamedNodeMap.item");
    return attrsOf(ownerOf(this))[index >>> 0] ?? null;
  }

  /** @param {unknown} name */
  getNamedItem(name) {
    requireArguments(arguments.length, 1, "NamedNodeMap.getNamedItem");
    return attrByName(ownerOf(this), name);
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} localName
   */
  getNamedItemNS(namespace, localName) {
    requireArguments(arguments.length, 2, "NamedNodeMap.getNamedItemNS");
    return attrByNamespace(ownerOf(this), namespace, localName);
  }

  /** @param {unknown} attr */
  setNamedItem(attr) {
    return setAttr(ownerOf(this), attr, "NamedNodeMap.setNamedItem");
  }

  /** @param {unknown} attr */
  setNamedItemNS(attr) {
    return setAttr(ownerOf(this), attr, "NamedNodeMap.setNamedItemNS");
  }

  /** @param {unknown} name */
  removeNamedItem(name) {
    const where = "NamedNodeMap.removeNamedItem";
    requireArguments(arguments.length, 1, where);
    return removeFound(ownerOf(this), attrByName(ownerOf(this), name), `${name}`, where);
  }

  /**
   * @param {unknown} namespace
   * @param {unknown} localName
   */
  removeNamedItemNS(namespace, localName) {
    const where = "NamedNodeMap.removeNamedItemNS";
    requireArguments(arguments.length, 2, where);
    const attr = attrByNamespace(ownerOf(this), namespace, localName);
    return removeFound(ownerOf(this), attr, `${namespace ?? ""}::${localName}`, where);
  }
}
defineInterface(NamedNodeMap);
makeIterable(NamedNodeMap);

/** @type {(element: any, attr: object | null, name: string, where: string) => object} */
function removeFound(element, attr, name, where) {
  if (attr === null) throw failure(where, "NotFoundError", `No item with name '${name}' was found.`);
  return removeAttr(element, attr, where);
}

/** @type {(element: any) => NamedNodeMap} */
function attributeMapOf(element) {
  if (element[MAP]) return element[MAP];
  typeOfReceiver(element);
  /** @type {(name: string) => boolean} */
  const isReachable = (name) => attributeNameFor(element, name) === name;
  const attributeMap = createIndexedObject(NamedNodeMap.prototype, {
    items: () => attrsOf(element),
    names: () => filter(map(attrsOf(element), nameOfAttr), isReachable),
    named: (name) => attrByName(element, name),
  });
  attributeMap[OWNER] = element;
  return (element[MAP] = attributeMap);
}

module.exports = { NamedNodeMap, attributeMapOf };

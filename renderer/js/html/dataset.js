// https://html.spec.whatwg.org/multipage/dom.html#dom-dataset

const { attributes, getAttribute } = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { Proxy, create, ownKeys } = require("runtime/intrinsics");
const { defineInterface, domException, illegalConstructor } = require("runtime/webidl");
const { removeAttributeValue, setAttributeValue } = require("renderer/dom/attributes");
const { push } = require("renderer/html/lists");

/** @import { Node } from "renderer/native" */

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, set } = Reflect;

const DATASET = /** @type {any} */ (privateSymbol("dataset"));
const ELEMENT = /** @type {any} */ (privateSymbol("element"));

class DOMStringMap {
  constructor() {
    throw illegalConstructor();
  }
}
defineInterface(DOMStringMap);

/**
 * Null for a key that no attribute can give.
 * @param {string | symbol} key
 */
function attributeFor(key) {
  if (typeof key !== "string" || /-[a-z]/.test(key)) return null;
  return `data-${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** @type {(map: any, key: string | symbol) => string | null} */
function read(map, key) {
  const name = attributeFor(key);
  return name === null ? null : getAttribute(map[ELEMENT], name);
}

/** @type {(map: any, key: string, value: unknown) => true} */
function write(map, key, value) {
  const name = attributeFor(key);
  if (name === null) throw domException("SyntaxError", `'${key}' is not a valid property name.`);
  if (/[\t\n\f\r />=]/.test(name))
    throw domException("InvalidCharacterError", `'${name}' is not a valid attribute name.`);
  setAttributeValue(map[ELEMENT], name, `${value}`);
  return true;
}

/** @type {ProxyHandler<any>} */
const traps = {
  get: (map, key) => read(map, key) ?? map[key],
  has: (map, key) => read(map, key) !== null || key in map,
  set: (map, key, value) => (typeof key === "string" ? write(map, key, value) : set(map, key, value)),
  defineProperty: (map, key, descriptor) =>
    typeof key === "string" ? write(map, key, descriptor.value) : defineProperty(map, key, descriptor),
  deleteProperty(map, key) {
    const name = attributeFor(key);
    if (name !== null) removeAttributeValue(map[ELEMENT], name);
    return deleteProperty(map, key);
  },
  getOwnPropertyDescriptor(map, key) {
    const value = read(map, key);
    if (value === null) return getOwnPropertyDescriptor(map, key);
    return { value, writable: true, enumerable: true, configurable: true };
  },
  ownKeys(map) {
    /** @type {string[]} */
    const keys = [];
    for (const [namespace, , name] of attributes(map[ELEMENT])) {
      if (namespace !== null || !/^data-[^A-Z]*$/.test(name)) continue;
      push(
        keys,
        name.slice("data-".length).replace(/-[a-z]/g, (pair) => pair[1].toUpperCase()),
      );
    }
    return [...keys, ...ownKeys(map)];
  },
  preventExtensions: () => false,
};

/** @type {(element: Node) => Record<string, string>} */
function datasetOf(element) {
  if (element[DATASET]) return element[DATASET];
  const map = create(DOMStringMap.prototype);
  map[ELEMENT] = element;
  return (element[DATASET] = new Proxy(map, traps));
}

module.exports = { DOMStringMap, datasetOf };

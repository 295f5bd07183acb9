// Objects whose indices and names are looked up at each access, as those of a live list are.
// https://webidl.spec.whatwg.org/#js-legacy-platform-objects

const {
  Proxy,
  create,
  defineProperty,
  hasOwn,
  isArray,
  ownKeys,
  setPrototypeOf,
} = require("runtime/intrinsics");
const { withoutRepeats } = require("renderer/dom/infra");

const { get, set, deleteProperty, getOwnPropertyDescriptor, defineProperty: tryToDefine } = Reflect;
const { entries, forEach, keys, values } = Array.prototype;

/** @typedef {readonly any[] | { length: number, item(index: number): any }} Indexed */

/** @type {(items: Indexed, index: number) => any} */
const itemAt = (items, index) => (isArray(items) ? items[index] : /** @type {any} */ (items).item(index));

/**
 * @typedef {object} Source
 * @property {() => Indexed} items
 * @property {() => string[]} [names]
 * @property {(name: string) => unknown} [named] Null or undefined when nothing has the name.
 * @property {(index: number, value: any) => void} [setItem]
 */

/**
 * The array index that `key` spells, or -1.
 * @type {(key: string | symbol) => number}
 */
function indexFrom(key) {
  if (typeof key !== "string" || key >= ":") return -1;
  const index = +key >>> 0;
  return `${index}` === key && index !== 0xffffffff ? index : -1;
}

/** @implements {ProxyHandler<any>} */
class Traps {
  /** @param {Source} source */
  constructor(source) {
    this.source = source;
  }

  /**
   * A name never hides a real property.
   * @type {(target: object, key: string | symbol) => unknown}
   */
  namedValue(target, key) {
    return typeof key !== "string" || key in target ? undefined : (this.source.named?.(key) ?? undefined);
  }

  /** @type {(target: object, key: string | symbol) => unknown} */
  supportedValue(target, key) {
    const index = indexFrom(key);
    return index < 0 ? this.namedValue(target, key) : itemAt(this.source.items(), index);
  }

  /** @type {(target: any, key: string | symbol, receiver: unknown) => unknown} */
  get(target, key, receiver) {
    if (typeof key === "symbol") return target[key];
    const index = indexFrom(key);
    if (index >= 0) return itemAt(this.source.items(), index);
    return key in target ? get(target, key, receiver) : this.namedValue(target, key);
  }

  /** @type {(target: any, key: string | symbol, value: unknown, receiver: unknown) => boolean} */
  set(target, key, value, receiver) {
    const index = indexFrom(key);
    if (index < 0) return set(target, key, value, typeof key === "symbol" ? target : receiver);
    this.source.setItem?.(index, value);
    return this.source.setItem !== undefined;
  }

  /** @type {(target: object, key: string | symbol) => boolean} */
  has(target, key) {
    return key in target || this.supportedValue(target, key) !== undefined;
  }

  /** @type {(target: object, key: string | symbol) => PropertyDescriptor | undefined} */
  getOwnPropertyDescriptor(target, key) {
    const value = this.supportedValue(target, key);
    if (value === undefined) return getOwnPropertyDescriptor(target, key);
    const isIndex = indexFrom(key) >= 0;
    return {
      value,
      writable: isIndex && this.source.setItem !== undefined,
      enumerable: isIndex,
      configurable: true,
    };
  }

  /** @type {(target: object, key: string | symbol, descriptor: PropertyDescriptor) => boolean} */
  defineProperty(target, key, descriptor) {
    if (indexFrom(key) >= 0)
      return hasOwn(descriptor, "value") && this.set(target, key, descriptor.value, target);
    return this.namedValue(target, key) === undefined && tryToDefine(target, key, descriptor);
  }

  /** @type {(target: object, key: string | symbol) => boolean} */
  deleteProperty(target, key) {
    return this.supportedValue(target, key) === undefined && deleteProperty(target, key);
  }

  /** @type {(target: object) => (string | symbol)[]} */
  ownKeys(target) {
    /** @type {(string | symbol)[]} */
    const all = [];
    for (let i = 0, { length } = this.source.items(); i < length; i++) all[i] = `${i}`;
    const names = withoutRepeats(this.source.names?.() ?? []);
    for (let i = 0, { length } = all; i < names.length; i++) {
      const index = indexFrom(names[i]);
      if (!(names[i] in target) && (index < 0 || index >= length)) all[all.length] = names[i];
    }
    const own = ownKeys(target);
    for (let i = 0; i < own.length; i++) all[all.length] = own[i];
    return all;
  }

  preventExtensions() {
    return false;
  }
}
// Otherwise a property that a page adds to Object.prototype could pass for a trap.
setPrototypeOf(Traps.prototype, null);

/** @type {(prototype: object, source: Source) => any} */
const createIndexedObject = (prototype, source) => new Proxy(create(prototype), new Traps(source));

/** @param {Function} constructor An interface with indices and a `length`. */
function makeIterable({ prototype }) {
  defineProperty(prototype, Symbol.iterator, { value: values, writable: true, configurable: true });
}

/** @param {Function} constructor One that also declares `iterable<T>`, and so borrows from arrays. */
function makeValueIterable(constructor) {
  makeIterable(constructor);
  const { prototype } = constructor;
  prototype.entries = entries;
  prototype.keys = keys;
  prototype.values = values;
  prototype.forEach = forEach;
}

module.exports = { createIndexedObject, itemAt, makeIterable, makeValueIterable };

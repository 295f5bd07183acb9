// https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#the-domstringlist-interface

const { Brand } = require("runtime/brand");
const { defineProperty, includes } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor, requireArguments } = require("runtime/webidl");

/** @type {Brand<string[]>} */
const brand = new Brand("DOMStringList");

class DOMStringList {
  constructor() {
    throw illegalConstructor();
  }

  get length() {
    return brand.of(this).length;
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "DOMStringList.item");
    return brand.of(this)[index >>> 0] ?? null;
  }

  /** @param {string} string */
  contains(string) {
    requireArguments(arguments.length, 1, "DOMStringList.contains");
    return includes(brand.of(this), `${string}`);
  }
}
defineInterface(DOMStringList);
defineProperty(DOMStringList.prototype, Symbol.iterator, {
  value: Array.prototype.values,
  writable: true,
  configurable: true,
});

/** @type {(strings: string[]) => DOMStringList} */
function createStringList(strings) {
  const list = brand.wrap(DOMStringList.prototype, strings);
  for (let i = 0; i < strings.length; i++) defineProperty(list, i, { value: strings[i], enumerable: true });
  return list;
}

module.exports = { DOMStringList, createStringList };

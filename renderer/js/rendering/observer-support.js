// What ResizeObserver and IntersectionObserver have in common.

const { privateSymbol } = require("runtime/native");
const { isNode, nodeType } = require("renderer/native");
const { TypeError, create, defineProperty } = require("runtime/intrinsics");
const { defineInterface, failedTo } = require("runtime/webidl");

const ELEMENT_NODE = 1;
const VALUES = /** @type {any} */ (privateSymbol("values"));

/** @type {(value: unknown, where: string) => void} */
function requireElement(value, where) {
  if (isNode(value) && nodeType(value) === ELEMENT_NODE) return;
  throw new TypeError(`${failedTo(where)}: parameter 1 is not of type 'Element'.`);
}

/**
 * Defines an interface that has nothing but read-only attributes, and returns the way to make one.
 * @template {string} Name
 * @param {Function} constructor
 * @param {Name[]} names
 * @returns {(values: Record<Name, unknown>) => object}
 */
function defineRecord(constructor, names) {
  for (const name of names) {
    defineProperty(constructor.prototype, name, {
      get() {
        return this[VALUES][name];
      },
      configurable: true,
    });
  }
  defineInterface(constructor);
  return (values) => {
    const record = create(constructor.prototype);
    record[VALUES] = values;
    return record;
  };
}

module.exports = { defineRecord, requireElement };

// Platform objects keep their state behind getters, so those are what `inspect` shows.

const {
  apply,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  includes,
  keys,
  push,
} = require("runtime/intrinsics");
const { INTERFACE } = require("runtime/webidl");

/** @import { Printer } from "runtime/inspect/inspect" */

/**
 * The object's attributes, most specific interface first. Unset event handlers are left out.
 * @type {(printer: Printer, object: any) => string[]}
 */
function attributeEntries(printer, object) {
  /** @type {string[]} */
  const entries = [];
  /** @type {string[]} */
  const seen = [];
  for (let holder = object; holder?.[INTERFACE]; holder = getPrototypeOf(holder)) {
    for (const name of keys(holder)) {
      const getter = getOwnPropertyDescriptor(holder, name)?.get;
      if (!getter || includes(seen, name)) continue;
      push(seen, name);
      let value;
      try {
        value = apply(getter, object, []);
      } catch {
        continue; // Some attributes cannot be read in every state, such as `responseText`.
      }
      if (value !== null || !name.startsWith("on")) push(entries, `${name}: ${printer.printNested(value)}`);
    }
  }
  return entries;
}

module.exports = { attributeEntries };

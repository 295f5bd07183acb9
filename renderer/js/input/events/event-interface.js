// Most event interfaces are a list of read-only attributes that their init dictionary fills in.

const { privateSymbol } = require("runtime/native");
const { TypeError, defineProperty, keys } = require("runtime/intrinsics");
const {
  INTERFACE,
  defineInterface,
  defineMembers,
  failedTo,
  illegalInvocation,
  requireArguments,
  toDouble,
} = require("runtime/webidl");
const { LISTENERS } = require("runtime/events/slots");

/** @typedef {(value: any, where: string) => unknown} Converter Gives the default for undefined. */

const FIELDS = /** @type {any} */ (privateSymbol("event fields"));

/** @type {(event: any) => Record<string, any>} */
function fieldsOf(event) {
  const fields = event?.[FIELDS];
  if (fields === undefined) throw illegalInvocation();
  return fields;
}

/** @type {(typeName: string, accepts: (value: any) => boolean) => Converter} */
const nullable = (typeName, accepts) => (value, where) => {
  if (value === undefined || value === null) return null;
  if (accepts(value)) return value;
  throw new TypeError(`${failedTo(where)}: Failed to convert value to '${typeName}'.`);
};

/** @satisfies {Record<string, Converter>} */
const types = {
  boolean: (value) => !!value,
  short: (value) => (value << 16) >> 16,
  long: (value) => value | 0,
  unsigned: (value) => value >>> 0,
  double: (value, where) => (value === undefined ? 0 : toDouble(value, where)),
  string: (value) => (value === undefined ? "" : `${value}`),
  nullableString: (value) => (value === undefined || value === null ? null : `${value}`),
  dataTransfer: nullable("DataTransfer", (value) => value[INTERFACE] === "DataTransfer"),
  target: nullable("EventTarget", (value) => value[LISTENERS] !== undefined),
  window: nullable("Window", (value) => value === globalThis),
};

/**
 * @param {string} name
 * @param {any} Base
 * @param {object} definition
 * @param {Record<string, Converter>} definition.fields
 * @param {(fields: Record<string, any>, init: any) => void} [definition.finish] Ends the constructor.
 * @param {object} [definition.members] Methods, and getters that replace those of the fields.
 * @param {Record<string, number>} [definition.constants]
 * @returns {any}
 */
function eventInterface(name, Base, { fields, finish, members, constants }) {
  const names = keys(fields);
  class Interface extends Base {
    /**
     * @param {string} type
     * @param {any} init
     */
    constructor(type, init = undefined) {
      requireArguments(arguments.length, 1, name);
      super(type, init);
      const values = (this[FIELDS] ??= { __proto__: null });
      for (let i = 0; i < names.length; i++) values[names[i]] = fields[names[i]](init?.[names[i]], name);
      finish?.(values, init);
    }
  }
  defineProperty(Interface, "name", { value: name });
  for (const field of names) {
    defineProperty(Interface.prototype, field, {
      get() {
        return fieldsOf(this)[field];
      },
      configurable: true,
    });
  }
  if (members) defineMembers(Interface.prototype, members);
  return defineInterface(Interface, constants);
}

module.exports = { FIELDS, eventInterface, fieldsOf, nullable, types };

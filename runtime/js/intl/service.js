// The shape that the constructors of `Intl` share.

const { privateSymbol } = require("runtime/native");
const {
  Symbol,
  TypeError,
  create,
  defineProperty,
  getOwnPropertyDescriptor,
  keys,
  ownKeys,
} = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");
const { supportedLocales } = require("runtime/intl/locales");

/** For the web's sake, the oldest three work without `new`. */
const WORKS_WITHOUT_NEW = { Collator: true, DateTimeFormat: true, NumberFormat: true };

/**
 * Copies members as the language's own objects have them: not enumerable.
 * @type {(target: object, members: object) => void}
 */
function defineMethods(target, members) {
  for (const name of ownKeys(members)) {
    defineProperty(target, name, { ...getOwnPropertyDescriptor(members, name), enumerable: false });
  }
}

/**
 * Ties the objects of one constructor to the records that hold their internal slots.
 * @template Slots
 */
class Service {
  #name;
  #makeSlots;
  /** @type {any} */
  #key;

  /**
   * @param {string} name
   * @param {(locales: unknown, options: unknown) => Slots} makeSlots
   */
  constructor(name, makeSlots) {
    this.#name = name;
    this.#makeSlots = makeSlots;
    this.#key = privateSymbol(name);
  }

  /** @type {(receiver: any, method: string) => Slots} */
  slotsOf(receiver, method) {
    const slots = receiver?.[this.#key];
    if (slots !== undefined) return slots;
    const shown = isObject(receiver) ? "#<Object>" : String(receiver);
    throw new TypeError(
      `Method Intl.${this.#name}.prototype.${method} called on incompatible receiver ${shown}`,
    );
  }

  /** @type {(members: object, length?: number) => Function} */
  defineConstructor(members, length = 0) {
    const [name, key, makeSlots] = [this.#name, this.#key, this.#makeSlots];
    /** @this {any} @param {unknown} locales @param {unknown} options */
    function constructor(locales, options) {
      if (!new.target && !(name in WORKS_WITHOUT_NEW))
        throw new TypeError(`Constructor Intl.${name} requires 'new'`);
      const object = new.target ? this : create(constructor.prototype);
      object[key] = makeSlots(locales, options);
      return object;
    }
    defineProperty(constructor, "name", { value: name });
    defineProperty(constructor, "length", { value: length });
    defineProperty(constructor, "prototype", { writable: false });
    defineMethods(constructor, {
      /** @type {(locales: unknown, options?: unknown) => string[]} */
      supportedLocalesOf: (locales, options = undefined) => supportedLocales(locales, options),
    });
    defineMethods(constructor.prototype, members);
    defineProperty(constructor.prototype, Symbol.toStringTag, { value: `Intl.${name}`, configurable: true });
    return constructor;
  }
}

/**
 * What `resolvedOptions` returns: a copy without what is undefined.
 * @param {Record<string, unknown>} options
 */
function definedOptions(options) {
  /** @type {Record<string, unknown>} */
  const copy = {};
  for (const name of keys(options)) if (options[name] !== undefined) copy[name] = options[name];
  return copy;
}

module.exports = { Service, defineMethods, definedOptions };

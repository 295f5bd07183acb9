// What WebIDL adds to a JavaScript class: its shape, its place on the global, and the conversion
// of its arguments. https://webidl.spec.whatwg.org/#javascript-binding

const { CONFIGURABLE, ENUMERABLE, classOf, defineAccessor, privateSymbol } = require("runtime/native");
const {
  DOMException,
  TypeError,
  Uint8Array,
  apply,
  defineProperty,
  getOwnPropertyDescriptor,
  isView,
  keys,
  split,
  ownKeys,
  toWellFormed,
} = require("runtime/intrinsics");

const { trunc } = Math;
const { iterator, toStringTag } = Symbol;

// ---- Lazy properties ----

/**
 * A property whose value is made on first touch, and which is an ordinary one from then on.
 * @param {object} target
 * @param {string} name
 * @param {(name: string) => unknown} make
 */
function defineLazy(target, name, make, enumerable = false) {
  /** @param {unknown} value */
  const settle = (value) => {
    // Code that saved this accessor may call it after the property was redefined or frozen.
    const current = getOwnPropertyDescriptor(target, name);
    if (current?.get === get && current.configurable) {
      defineProperty(target, name, { value, writable: true });
    }
    return value;
  };
  const get = () => settle(make(name));
  /** @this {object | undefined} @param {unknown} value */
  function set(value) {
    if (this === target || this === undefined) settle(value);
    else defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
  }
  defineAccessor(target, name, get, set, enumerable ? CONFIGURABLE | ENUMERABLE : CONFIGURABLE);
}

/**
 * Makes exports of glue modules globals: `{ "runtime/url/url": ["URL"] }`. As in WebIDL, names in
 * lower case (operations and attributes) are enumerable and interfaces are not.
 * @param {Record<string, string[]>} namesByModule
 * @param {object} target
 */
function defineLazyGlobals(namesByModule, target = globalThis) {
  for (const path of keys(namesByModule)) {
    const names = namesByModule[path];
    const make = (/** @type {string} */ name) => require(path)[name];
    for (let i = 0; i < names.length; i++) defineLazy(target, names[i], make, names[i] >= "a");
  }
}

// ---- Interfaces ----

/** On the prototype of every interface: its name. It marks instances as platform objects. */
const INTERFACE = /** @type {any} */ (privateSymbol("interface"));

/** What glue passes to a constructor that pages may not call. See `requireInternal`. */
const INTERNAL = Symbol("internal");

const MAKE_ENUMERABLE = { __proto__: null, enumerable: true };

/**
 * Gives a class the shape of an interface: enumerable members, a class string, and constants.
 * @template {Function} T
 * @param {T} constructor
 * @param {Record<string, number>} [constants]
 * @returns {T}
 */
function defineInterface(constructor, constants = {}) {
  const { prototype, name } = constructor;
  const members = ownKeys(prototype);
  for (let i = 0; i < members.length; i++) {
    const key = members[i];
    if (typeof key === "string" && key !== "constructor") defineProperty(prototype, key, MAKE_ENUMERABLE);
  }
  const statics = ownKeys(constructor);
  for (let i = 0; i < statics.length; i++) {
    const key = statics[i];
    if (key !== "length" && key !== "name" && key !== "prototype")
      defineProperty(constructor, key, MAKE_ENUMERABLE);
  }
  for (const key of keys(constants)) {
    const constant = { value: constants[key], enumerable: true };
    defineProperty(constructor, key, constant);
    defineProperty(prototype, key, constant);
  }
  defineProperty(prototype, toStringTag, { value: name, configurable: true });
  prototype[INTERFACE] = name;
  return constructor;
}

/**
 * Copies the methods and accessors of an object literal, or of a mixin class's prototype.
 * @param {object} target
 * @param {object} members
 */
function defineMembers(target, members) {
  const names = ownKeys(members);
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    if (name === "constructor") continue;
    const descriptor = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(members, name));
    descriptor.enumerable = typeof name === "string";
    defineProperty(target, name, descriptor);
  }
}

const illegalConstructor = () => new TypeError("Illegal constructor");
const illegalInvocation = () => new TypeError("Illegal invocation");

/** @param {unknown} key The first argument of a constructor that only glue may call. */
function requireInternal(key) {
  if (key !== INTERNAL) throw illegalConstructor();
}

/** @type {(name: string, message: string) => Error & { code: number }} */
const domException = (name, message) => new DOMException(message, name);

/**
 * The opening of an error message, as Chromium words it.
 * @param {string} where "Interface.method", or "Interface" for its constructor.
 */
function failedTo(where) {
  const { 0: owner, 1: method } = split(where, ".");
  return method ? `Failed to execute '${method}' on '${owner}'` : `Failed to construct '${owner}'`;
}

/**
 * @param {number} given `arguments.length`
 * @param {number} required
 * @param {string} where As for `failedTo`.
 */
function requireArguments(given, required, where) {
  if (given >= required) return;
  const count = required === 1 ? "1 argument" : `${required} arguments`;
  throw new TypeError(`${failedTo(where)}: ${count} required, but only ${given} present.`);
}

// ---- Conversions. DOMString is `${value}`, boolean `!!value`, long `value | 0`, and unsigned long
// `value >>> 0`. ----

/** @type {(value: unknown) => value is Record<any, any>} */
const isObject = (value) => (typeof value === "object" ? value !== null : typeof value === "function");

/** @type {(value: unknown) => string} */
const toUSVString = (value) => toWellFormed(`${value}`);

/** @type {(value: unknown, where: string) => string} */
function toByteString(value, where) {
  const text = `${value}`;
  for (let i = 0; i < text.length; i++) {
    if (text[i] > "\xff")
      throw new TypeError(`${failedTo(where)}: String contains non ISO-8859-1 code point.`);
  }
  return text;
}

/** @type {(value: any, where: string) => number} */
function toDouble(value, where) {
  const number = +value;
  if (number - number !== 0)
    throw new TypeError(`${failedTo(where)}: The provided double value is non-finite.`);
  return number;
}

/**
 * An integer with [EnforceRange].
 * @type {(value: any, min: number, max: number, where: string) => number}
 */
function toIntegerInRange(value, min, max, where) {
  const integer = trunc(+value) + 0;
  if (integer >= min && integer <= max) return integer;
  throw new TypeError(`${failedTo(where)}: The value is outside the range ${min} to ${max}.`);
}

/** @type {<T extends string>(value: unknown, allowed: readonly T[], where: string) => T} */
function toEnum(value, allowed, where) {
  const text = `${value}`;
  for (let i = 0; i < allowed.length; i++) if (allowed[i] === text) return allowed[i];
  throw new TypeError(`${failedTo(where)}: The provided value '${text}' is not a valid enum value.`);
}

const EMPTY_DICTIONARY = Object.freeze(Object.create(null));

/**
 * Read each member of the result once, in alphabetical order.
 * @type {(value: unknown, where: string) => Record<string, any>}
 */
function toDictionary(value, where) {
  if (value === undefined || value === null) return EMPTY_DICTIONARY;
  if (isObject(value)) return value;
  throw new TypeError(`${failedTo(where)}: The provided value is not an object.`);
}

/** @type {<T = any>(value: any, where: string, convert?: (item: any) => T) => T[]} */
function toSequence(value, where, convert) {
  const method = isObject(value) ? /** @type {any} */ (value)[iterator] : undefined;
  if (typeof method !== "function") {
    throw new TypeError(`${failedTo(where)}: The provided value cannot be converted to a sequence.`);
  }
  const items = [];
  const source = apply(method, value, []);
  for (let step = source.next(); !step.done; step = source.next()) {
    items[items.length] = convert ? convert(step.value) : step.value;
  }
  return items;
}

/** @type {(value: unknown, where: string) => Function} */
function toCallback(value, where) {
  if (typeof value === "function") return value;
  throw new TypeError(`${failedTo(where)}: The callback provided is not a function.`);
}

/**
 * A view of the bytes of a BufferSource, not a copy; undefined for any other value.
 * @type {(value: any) => Uint8Array | undefined}
 */
function bytesOf(value) {
  if (!isObject(value)) return undefined;
  const viewed = isView(value);
  /** @type {any} */
  const buffer = viewed ? value.buffer : value;
  const kind = classOf(buffer);
  if (kind !== "ArrayBuffer" && kind !== "SharedArrayBuffer") return undefined;
  // A detached buffer has no bytes, and no view can be made of it.
  if (buffer.byteLength === 0) return new Uint8Array(0);
  return viewed ? new Uint8Array(buffer, value.byteOffset, value.byteLength) : new Uint8Array(buffer);
}

module.exports = {
  INTERFACE,
  INTERNAL,
  bytesOf,
  defineInterface,
  defineLazy,
  defineLazyGlobals,
  defineMembers,
  domException,
  failedTo,
  illegalConstructor,
  illegalInvocation,
  isObject,
  requireArguments,
  requireInternal,
  toByteString,
  toCallback,
  toDictionary,
  toDouble,
  toEnum,
  toIntegerInRange,
  toSequence,
  toUSVString,
};

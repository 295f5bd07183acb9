// Built-ins captured before any page code runs, so that a page that replaces one (as polyfills and
// spies do) neither breaks the platform nor sees it call the replacement.

const { bind, call } = Function.prototype;

/**
 * Turns a method into a function that takes its receiver first.
 * @type {(method: Function) => (receiver: any, ...args: any[]) => any}
 */
const uncurry = bind.bind(call);

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;

/** @type {(prototype: object, name: PropertyKey) => (receiver: any) => any} */
const getterOf = (prototype, name) =>
  uncurry(/** @type {Function} */ (getOwnPropertyDescriptor(prototype, name)?.get));

const typedArrayPrototype = getPrototypeOf(Uint8Array.prototype);

module.exports = {
  uncurry,
  getterOf,

  ArrayBuffer,
  BigInt,
  Boolean,
  DataView,
  Date,
  /** @type {new (message?: string, name?: string) => Error & { code: number }} */
  DOMException: /** @type {any} */ (globalThis).DOMException,
  Error,
  Map,
  Math,
  Number,
  Object,
  Promise,
  Proxy,
  RangeError,
  RegExp,
  Set,
  String,
  Symbol,
  SyntaxError,
  TypeError,
  Uint8Array,
  WeakMap,
  WeakRef,
  /** @type {(callback: () => void) => void} */
  queueMicrotask: /** @type {any} */ (globalThis).queueMicrotask,
  /** @type {Record<string, any>} */
  errorTypes: {
    __proto__: null,
    Error,
    EvalError,
    RangeError,
    ReferenceError,
    SyntaxError,
    TypeError,
    URIError,
  },
  /** @type {Record<string, any>} */
  // prettier-ignore
  typedArrayTypes: {
    __proto__: null, Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array,
    BigInt64Array, BigUint64Array, Float16Array, Float32Array, Float64Array,
  },

  apply: Reflect.apply,
  construct: Reflect.construct,
  ownKeys: Reflect.ownKeys,
  create: Object.create,
  defineProperty: Object.defineProperty,
  freeze: Object.freeze,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  hasOwn: Object.hasOwn,
  keys: Object.keys,
  setPrototypeOf: Object.setPrototypeOf,
  isArray: Array.isArray,
  isView: ArrayBuffer.isView,
  parseJson: JSON.parse,
  stringifyJson: JSON.stringify,

  /** `then(promise, onFulfilled, onRejected)` */
  // oxlint-disable-next-line unicorn/no-thenable
  then: uncurry(Promise.prototype.then),
  functionToString: uncurry(Function.prototype.toString),
  toWellFormed: uncurry(String.prototype.toWellFormed),
  /** "Uint8Array" and the like; undefined for anything but a typed array. */
  typedArrayName: getterOf(typedArrayPrototype, Symbol.toStringTag),
  typedArrayPrototype,
  /** @type {(text: string) => string} */
  btoa: /** @type {any} */ (globalThis).btoa,
  promiseResolve: Promise.resolve.bind(Promise),
  setBytes: uncurry(typedArrayPrototype.set),
  transferBuffer: uncurry(ArrayBuffer.prototype.transferToFixedLength),
  fromCharCode: String.fromCharCode,
  charCodeAt: uncurry(String.prototype.charCodeAt),
  toLowerCase: uncurry(String.prototype.toLowerCase),
  toUpperCase: uncurry(String.prototype.toUpperCase),

  // Methods of arrays, strings and collections, receiver first. Interview exercises replace these.
  /** @type {<T>(array: readonly T[], test: (item: T) => unknown) => T[]} */
  filter: uncurry(Array.prototype.filter),
  /** @type {<T, U>(array: readonly T[], convert: (item: T, index: number) => U) => U[]} */
  map: uncurry(Array.prototype.map),
  /** @type {<T>(array: T[], compare?: (a: T, b: T) => number) => T[]} */
  sort: uncurry(Array.prototype.sort),
  /** @type {<T>(array: T[], ...items: T[]) => number} */
  push: uncurry(Array.prototype.push),
  /** @type {(array: readonly unknown[], separator: string) => string} */
  join: uncurry(Array.prototype.join),
  /** @type {<T>(array: readonly T[], item: T) => boolean} */
  includes: uncurry(Array.prototype.includes),
  /** @type {(text: string, part: string, from?: number) => number} */
  indexOf: uncurry(String.prototype.indexOf),
  /** @type {(text: string, start: number, end?: number) => string} */
  slice: uncurry(String.prototype.slice),
  /** @type {(text: string, separator: string | RegExp) => string[]} */
  split: uncurry(String.prototype.split),
  /** @type {(text: string, count: number) => string} */
  repeat: uncurry(String.prototype.repeat),
  /** @type {(text: string, old: string | RegExp, by: string | ((...groups: any[]) => string)) => string} */
  replaceAll: uncurry(String.prototype.replaceAll),
  /** @type {(pattern: RegExp, text: string) => RegExpExecArray | null} */
  exec: uncurry(RegExp.prototype.exec),
  /** @type {<T>(array: T[]) => T | undefined} */
  shift: uncurry(Array.prototype.shift),
  /** @type {<T>(array: readonly T[], test: (item: T) => unknown) => T | undefined} */
  find: uncurry(Array.prototype.find),
  /** @type {(text: string) => string} */
  trim: uncurry(String.prototype.trim),
  mapForEach: uncurry(Map.prototype.forEach),
  mapSet: uncurry(Map.prototype.set),
  setForEach: uncurry(Set.prototype.forEach),
  setAdd: uncurry(Set.prototype.add),
  dateValue: uncurry(Date.prototype.getTime),
};

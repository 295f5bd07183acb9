// A context's global object, which shows the properties of the script's own object (Node's "sandbox") in
// front of the built-ins. https://nodejs.org/api/vm.html#what-does-it-mean-to-contextify-an-object

const { createInterceptedObject, hoistedNames } = require("node/native");
const { proxyParts, setHooks } = require("runtime/native");

/** The engine's `JS_PROP_*`. Shifted by `GIVEN`, each of the first three says that a definition has it. */
const ATTRIBUTES = /** @type {const} */ ([
  ["configurable", 1],
  ["writable", 2],
  ["enumerable", 4],
]);
const GIVEN = 8;
const IS_ACCESSOR = 16;
const HAS_GETTER = 1 << 11;
const HAS_SETTER = 1 << 12;
const HAS_VALUE = 1 << 13;
const THROWS = 1 << 14;
const BY_DEFINE_PROPERTY = (1 << 18) | (1 << 19);

/** @typedef {string | symbol} Key */

/** @type {WeakMap<object, { global: ContextGlobal, isPrototype: boolean }>} */
const intercepted = new WeakMap();

class ContextGlobal {
  object = createInterceptedObject();
  /** It shows what the sandbox inherits. */
  #prototype = createInterceptedObject();
  /** @type {any} The global object that the engine made. It also holds variables that have no value yet. */
  builtIns;
  /** @type {Set<Key>} The variables that are real properties of `object` while their script runs. */
  #declared = new Set();
  #intercepts = true;
  /** How many are running. */
  #scripts = 0;
  /** @type {any} */
  #runAsEval;

  /** @param {any} sandbox */
  constructor(sandbox) {
    this.sandbox = sandbox;
    this.isProxy = proxyParts(sandbox) !== undefined;
    intercepted.set(this.object, { global: this, isPrototype: false });
    intercepted.set(this.#prototype, { global: this, isPrototype: true });
  }

  /** @param {any} builtIns */
  adopt(builtIns) {
    this.builtIns = builtIns;
    this.#runAsEval = builtIns.eval;
    builtIns.globalThis = this.object;
    Object.setPrototypeOf(this.#prototype, builtIns.Object.prototype);
    Object.setPrototypeOf(this.object, this.#prototype);
  }

  /** @param {unknown} value Inside the context, the sandbox is the global object. */
  #seenInside(value) {
    return value === this.sandbox ? this.object : value;
  }

  /** @param {Key} key */
  #read(key) {
    return key in this.sandbox ? this.#seenInside(this.sandbox[key]) : this.builtIns[key];
  }

  /** @type {(key: Key) => PropertyDescriptor | undefined} */
  describeOwn(key) {
    if (!this.#intercepts) return undefined;
    const own = Reflect.getOwnPropertyDescriptor(this.sandbox, key);
    if (own && "value" in own) return { ...own, value: this.#read(key) };
    // Accessors must get the sandbox as `this`.
    if (own) return { ...own, get: own.get && (() => this.#read(key)), set: own.set?.bind(this.sandbox) };
    return key in this.sandbox ? undefined : Reflect.getOwnPropertyDescriptor(this.builtIns, key);
  }

  /** @type {(key: Key) => PropertyDescriptor | undefined} */
  describeInherited(key) {
    const { sandbox } = this;
    if (!(key in sandbox) && !(this.isProxy && sandbox[key] !== undefined)) return undefined;
    return {
      configurable: true,
      get: () => this.#seenInside(sandbox[key]),
      set: (value) => Reflect.set(sandbox, key, value),
    };
  }

  keys() {
    if (!this.#intercepts) return [];
    const keys = new Set([...Reflect.ownKeys(this.builtIns), ...Reflect.ownKeys(this.sandbox)]);
    return [...keys].filter((key) => !this.#declared.has(key));
  }

  /** @type {(key: Key, flags: number, descriptor: PropertyDescriptor) => boolean} */
  define(key, flags, descriptor) {
    if (flags & BY_DEFINE_PROPERTY) return Reflect.defineProperty(this.sandbox, key, descriptor);
    // An assignment, or the declaration of a function.
    return Reflect.set(this.sandbox, key, descriptor.value);
  }

  /** @param {Key} key */
  delete(key) {
    return Reflect.deleteProperty(this.sandbox, key) && Reflect.deleteProperty(this.builtIns, key);
  }

  /**
   * The engine would make each `var` a real property, which hides the sandbox's. It leaves one that exists
   * alone, so for the length of the script each is a real accessor.
   * @param {string} source
   */
  beforeScript(source) {
    this.#scripts++;
    for (const name of hoistedNames(source)) {
      if (this.#declared.has(name)) continue;
      if (!Object.hasOwn(this.builtIns, name))
        Object.defineProperty(this.builtIns, name, { writable: true, enumerable: true });
      const set = (/** @type {unknown} */ value) => Reflect.set(this.sandbox, name, value);
      // Only the engine can add a real property, and one that `eval` declares can be changed.
      this.#runAsEval(`var ${name}`);
      this.#declared.add(name);
      Object.defineProperty(this.object, name, { get: () => this.#read(name), set });
    }
  }

  /** Hands the real properties to the sandbox, with any that the script declared through `eval`. */
  afterScript() {
    if (--this.#scripts > 0) return;
    this.#intercepts = false;
    const real = Object.entries(Object.getOwnPropertyDescriptors(this.object));
    this.#intercepts = true;
    for (const [name, descriptor] of real) {
      if ("value" in descriptor) Reflect.set(this.sandbox, name, descriptor.value);
      if (Reflect.deleteProperty(this.object, name)) this.#declared.delete(name);
    }
  }
}

/** @param {object} object */
const ownerOf = (object) =>
  /** @type {NonNullable<ReturnType<typeof intercepted.get>>} */ (intercepted.get(object));

setHooks({
  describeIntercepted(object, key) {
    const { global, isPrototype } = ownerOf(object);
    const found = isPrototype ? global.describeInherited(key) : global.describeOwn(key);
    if (!found) return undefined;
    let flags = "value" in found ? 0 : IS_ACCESSOR;
    for (const [name, flag] of ATTRIBUTES) flags |= found[name] ? flag : 0;
    return [flags, found.value, found.get, found.set];
  },
  defineIntercepted(object, key, flags, value, get, set) {
    /** @type {PropertyDescriptor} */
    const descriptor = {};
    for (const [name, flag] of ATTRIBUTES)
      if (flags & (flag << GIVEN)) descriptor[name] = (flags & flag) !== 0;
    if (flags & HAS_VALUE) descriptor.value = value;
    if (flags & HAS_GETTER) descriptor.get = get;
    if (flags & HAS_SETTER) descriptor.set = set;
    const { global } = ownerOf(object);
    const isDefined = global.define(key, flags, descriptor);
    if (!isDefined && flags & THROWS && flags & BY_DEFINE_PROPERTY)
      throw new global.builtIns.TypeError(`Cannot redefine property: ${String(key)}`);
    return isDefined;
  },
  deleteIntercepted: (object, key) => ownerOf(object).isPrototype || ownerOf(object).global.delete(key),
  listIntercepted: (object) => (ownerOf(object).isPrototype ? [] : ownerOf(object).global.keys()),
});

exports.ContextGlobal = ContextGlobal;

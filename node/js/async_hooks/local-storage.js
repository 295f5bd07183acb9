// https://nodejs.org/api/async_context.html#class-asynclocalstorage

const { currentContext, enterContext } = require("runtime/async-context");
const { AsyncResource } = require("node/async_hooks/resource");
const { validateObject } = require("node/validators");
const { isExplaining } = require("runtime/native");

const lostContext = isExplaining() ? require("node/async_hooks/lost-context") : undefined;

/** @type {(storage: AsyncLocalStorage, store: unknown) => void} */
const setStore = (storage, store) => enterContext(new Map(currentContext()).set(storage, store));

class AsyncLocalStorage {
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: unknown, name?: unknown }} [options] */
  constructor(options = {}) {
    validateObject(options, "options");
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? "" : `${options.name}`;
  }

  /** @param {Function} callback */
  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    /** @type {(callback: Function, ...args: unknown[]) => unknown} */
    const run = (callback, ...args) => callback(...args);
    return AsyncResource.bind(run);
  }

  get name() {
    return this.#name;
  }

  #store() {
    const context = currentContext();
    return context?.has(this) ? context.get(this) : this.#defaultValue;
  }

  getStore() {
    lostContext?.noteRead(this);
    return this.#store();
  }

  /** @param {unknown} store */
  enterWith(store) {
    lostContext?.noteUse(this);
    setStore(this, store);
  }

  /** @type {(store: unknown, callback: Function, ...args: unknown[]) => any} */
  run(store, callback, ...args) {
    const outer = this.#store();
    if (Object.is(outer, store)) return Reflect.apply(callback, null, args);
    this.enterWith(store);
    try {
      return Reflect.apply(callback, null, args);
    } finally {
      this.#restore(outer);
    }
  }

  /** @type {(callback: Function, ...args: unknown[]) => any} */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  /** @param {unknown} store */
  withScope(store) {
    const outer = this.#store();
    let isOver = false;
    const dispose = () => {
      if (!isOver) this.#restore(outer);
      isOver = true;
    };
    this.enterWith(store);
    return { dispose, [Symbol.dispose]: dispose };
  }

  /** As in Node, work that has already been asked for in this very context loses the store too. */
  disable() {
    currentContext()?.delete(this);
  }

  /** @param {unknown} store What other storages have entered meanwhile stays. */
  #restore(store) {
    const context = new Map(currentContext()).set(this, store);
    if (Object.is(store, this.#defaultValue)) context.delete(this);
    enterContext(context.size > 0 ? context : null);
  }
}

exports.AsyncLocalStorage = AsyncLocalStorage;

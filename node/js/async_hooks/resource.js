// https://nodejs.org/api/async_context.html#class-asyncresource

const { currentContext, runInContext } = require("runtime/async-context");
const { validateFunction, validateString } = require("node/validators");

/** @type {AsyncResource[]} Those whose scopes are on the stack, innermost last. */
const executing = [];
const topLevelResource = {};
/** Node's main script has the id 1. */
let lastId = 1;

const executionAsyncResource = () => executing.at(-1) ?? topLevelResource;
const executionAsyncId = () => executing.at(-1)?.asyncId() ?? 0;
const triggerAsyncId = () => executing.at(-1)?.triggerAsyncId() ?? 0;

class AsyncResource {
  #context = currentContext();
  #id = ++lastId;
  #trigger;

  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number }} [options]
   */
  constructor(type, options = {}) {
    validateString(type, "type");
    const trigger = typeof options === "number" ? options : options.triggerAsyncId;
    this.#trigger = trigger === undefined ? executionAsyncId() : trigger;
    if (!Number.isSafeInteger(this.#trigger) || this.#trigger < -1) {
      const message = `Invalid triggerAsyncId value: ${this.#trigger}`;
      throw require("node/errors").codedError(RangeError, "ERR_INVALID_ASYNC_ID", message);
    }
  }

  /** @type {(callback: Function, thisArg?: unknown, ...args: unknown[]) => any} */
  runInAsyncScope(callback, thisArg, ...args) {
    executing.push(this);
    try {
      return runInContext(this.#context, () => Reflect.apply(callback, thisArg, args));
    } finally {
      executing.pop();
    }
  }

  /** Only `createHook` could tell that it was called. */
  emitDestroy() {
    return this;
  }

  asyncId() {
    return this.#id;
  }

  triggerAsyncId() {
    return this.#trigger;
  }

  /** @type {(callback: Function, thisArg?: unknown) => (...args: any[]) => any} */
  bind(callback, thisArg) {
    validateFunction(callback, "fn");
    const run = this.runInAsyncScope.bind(this, callback);
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    function bound(...args) {
      return run(thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperty(bound, "length", { value: callback.length });
  }

  /** @type {(callback: Function, type?: string, thisArg?: unknown) => (...args: any[]) => any} */
  static bind(callback, type, thisArg) {
    return new AsyncResource(type || callback?.name || "bound-anonymous-fn").bind(callback, thisArg);
  }
}

module.exports = { AsyncResource, executionAsyncId, executionAsyncResource, triggerAsyncId };

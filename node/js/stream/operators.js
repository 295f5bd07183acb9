// Readable's array-like methods: `map`, `filter`, `toArray` and related APIs.

const { abortError, codedError, outOfRange } = require("node/errors");
const { addAbortSignal } = require("node/stream/abort");
const { Readable } = require("node/stream/readable");
const { validateAbortSignal, validateFunction, validateInteger, validateObject } = require("node/validators");

/** @typedef {{signal?: any, concurrency?: number, highWaterMark?: number} | undefined} Options */
/** @typedef {AsyncIterable<any>} Source */

/** Stands for "no item" among the results of `mapped`. */
const skip = Symbol("skip");

/** @param {Options} options */
function validateOptions(options) {
  if (options == null) return;
  validateObject(options, "options");
  validateAbortSignal(options.signal ?? undefined, "options.signal");
}

/** @param {Options} options */
function throwIfAborted(options) {
  if (options?.signal?.aborted) throw abortError(options.signal);
}

/**
 * The results of `fn` in the source's order, with up to `concurrency` calls under way.
 * @param {Source} source
 * @param {Function} fn
 * @param {Options} options
 */
function mapped(source, fn, options) {
  validateFunction(fn, "fn");
  validateOptions(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  validateInteger(concurrency, "options.concurrency", 1);
  const highWaterMark = Math.floor(options?.highWaterMark ?? concurrency - 1);
  validateInteger(highWaterMark, "options.highWaterMark", 0);
  const { AbortSignal } = /** @type {any} */ (globalThis);
  const context = { signal: AbortSignal.any(options?.signal ? [options.signal] : []) };

  /** @type {Promise<unknown>[]} */
  const results = [];
  let running = 0;
  let isOver = false;
  /** @type {PromiseWithResolvers<void>} */
  let change = Promise.withResolvers();
  function notify() {
    change.resolve();
    change = Promise.withResolvers();
  }
  function onSettled() {
    running--;
    notify();
  }
  /** @param {Promise<unknown>} result */
  function add(result) {
    running++;
    results.push(result);
    result.then(onSettled, onSettled);
    notify();
  }
  async function produce() {
    try {
      for await (const item of source) {
        if (isOver) break;
        throwIfAborted(options);
        add(Promise.resolve(fn(item, context)));
        while (!isOver && (running >= concurrency || results.length >= concurrency + highWaterMark))
          await change.promise;
      }
    } catch (error) {
      add(Promise.reject(error));
    }
    isOver = true;
    notify();
  }
  async function* consume() {
    produce();
    try {
      while (results.length > 0 || !isOver) {
        if (results.length === 0) {
          await change.promise;
          continue;
        }
        const result = await results[0];
        throwIfAborted(options);
        if (result !== skip) yield result;
        results.shift();
        notify();
      }
    } finally {
      isOver = true;
      notify();
    }
  }
  return consume();
}

/** @param {Source} source @param {Function} fn @param {Options} options */
function filtered(source, fn, options) {
  validateFunction(fn, "fn");
  /** @param {unknown} item @param {unknown} context */
  const keepOrSkip = async (item, context) => ((await fn(item, context)) ? item : skip);
  return mapped(source, keepOrSkip, options);
}

/** @param {unknown} value @param {Options} options */
function toCount(value, options) {
  validateOptions(options);
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange("number", ">= 0", count);
  return count;
}

/** @this {Source} @param {Function} fn @param {Options} options */
function map(fn, options) {
  return Readable.from(mapped(this, fn, options));
}

/** @this {Source} @param {Function} fn @param {Options} options */
function filter(fn, options) {
  return Readable.from(filtered(this, fn, options));
}

/** @this {Source} @param {Function} fn @param {Options} options */
function flatMap(fn, options) {
  /** @param {Source} groups */
  async function* flatten(groups) {
    for await (const group of groups) yield* group;
  }
  return Readable.from(flatten(mapped(this, fn, options)));
}

/** @this {Source} @param {unknown} count @param {Options} options */
function drop(count, options) {
  /** @param {Source} source @param {number} left */
  async function* rest(source, left) {
    for await (const item of source) {
      throwIfAborted(options);
      if (left-- <= 0) yield item;
    }
  }
  return Readable.from(rest(this, toCount(count, options)));
}

/** @this {Source} @param {unknown} count @param {Options} options */
function take(count, options) {
  /** @param {Source} source @param {number} left */
  async function* first(source, left) {
    for await (const item of source) {
      throwIfAborted(options);
      if (left-- > 0) yield item;
      if (left <= 0) return;
    }
  }
  return Readable.from(first(this, toCount(count, options)));
}

/** @this {Source} @param {unknown} stream @param {Options} options */
function compose(stream, options) {
  validateOptions(options);
  const composed = require("node/stream/duplex-from").compose(this, stream);
  return options?.signal ? addAbortSignal(options.signal, composed) : composed;
}

/** @this {Source} @param {Options} options */
async function toArray(options) {
  validateOptions(options);
  const items = [];
  for await (const item of this) {
    throwIfAborted(options);
    items.push(item);
  }
  return items;
}

/** @this {Source} @param {Function} fn @param {Options} options */
async function forEach(fn, options) {
  for await (const _ of mapped(this, fn, options));
}

/** @this {Source} @param {Function} fn @param {Options} options */
async function find(fn, options) {
  for await (const item of filtered(this, fn, options)) return item;
}

/** @this {Source} @param {Function} fn @param {Options} options */
async function some(fn, options) {
  for await (const _ of filtered(this, fn, options)) return true;
  return false;
}

/** @this {Source} @param {Function} fn @param {Options} options */
async function every(fn, options) {
  validateFunction(fn, "fn");
  return !(await some.call(this, async (/** @type {unknown[]} */ ...args) => !(await fn(...args)), options));
}

/** @this {Source} @param {Function} reducer @param {unknown} total @param {Options} options */
async function reduce(reducer, total, options) {
  validateFunction(reducer, "reducer");
  validateOptions(options);
  let hasTotal = arguments.length > 1;
  for await (const item of this) {
    throwIfAborted(options);
    total = hasTotal ? await reducer(total, item, { signal: options?.signal }) : item;
    hasTotal = true;
  }
  if (hasTotal) return total;
  throw codedError(TypeError, "ERR_MISSING_ARGS", "Reduce of an empty stream requires an initial value");
}

const operators = { compose, drop, every, filter, find, flatMap, forEach, map, reduce, some, take, toArray };

// Like the helpers of iterators, they are methods, which `new` refuses, and their options are not counted.
for (const [name, operator] of Object.entries(operators)) {
  const { [name]: method } = {
    /** @param {unknown[]} args */
    [name](...args) {
      return Reflect.apply(operator, this, args);
    },
  };
  /** @type {any} */ (exports)[name] = Object.defineProperty(method, "length", {
    value: name === "toArray" ? 0 : 1,
  });
}

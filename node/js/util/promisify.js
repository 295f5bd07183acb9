// Between callbacks and promises. https://nodejs.org/api/util.html#utilpromisifyoriginal

const { nextTick } = require("node/process/next-tick");
const { validateFunction } = require("node/validators");

const custom = Symbol.for("nodejs.util.promisify.custom");
/** Names the values of a callback that gets several, so that the promise gives them as one object. */
const customArguments = Symbol("customPromisifyArgs");

/** @param {any} original */
function promisify(original) {
  validateFunction(original, "original");
  if (original[custom]) {
    validateFunction(original[custom], "util.promisify.custom");
    return markAsPromisified(original[custom]);
  }
  /** @type {string[] | undefined} */
  const names = original[customArguments];
  /** @type {(this: unknown, ...args: unknown[]) => Promise<any>} */
  const promisified = function (...args) {
    return new Promise((resolve, reject) => {
      /** @type {(error: unknown, ...values: unknown[]) => void} */
      const callback = (error, ...values) => {
        if (error) reject(error);
        else if (names && values.length > 1)
          resolve(Object.fromEntries(names.map((name, at) => [name, values[at]])));
        else resolve(values[0]);
      };
      Reflect.apply(original, this, [...args, callback]);
    });
  };
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  return markAsPromisified(Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original)));
}
promisify.custom = custom;

/**
 * @param {(...args: any[]) => Promise<any>} promisified
 */
function markAsPromisified(promisified) {
  return Object.defineProperty(promisified, custom, { value: promisified, configurable: true });
}

/** @param {(...args: any[]) => Promise<unknown>} original */
function callbackify(original) {
  validateFunction(original, "original");
  /** @type {(this: unknown, ...args: any[]) => void} */
  const callbackified = function (...args) {
    const last = args.pop();
    validateFunction(last, "last argument");
    const callback = last.bind(this);
    Reflect.apply(original, this, args).then(
      (value) => nextTick(callback, null, value),
      (reason) => nextTick(callback, reason || falsyRejection(reason)),
    );
  };
  return Object.defineProperties(callbackified, {
    name: { value: `${original.name}Callbackified` },
    length: { value: original.length + 1 },
  });
}

/** @param {unknown} reason */
function falsyRejection(reason) {
  const { codedError } = require("node/errors");
  return codedError(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value", { reason });
}

module.exports = { callbackify, customArguments, promisify };

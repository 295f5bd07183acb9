// WebIDL's operations on promises. Streams use nothing else, because every hop is observable.
// https://webidl.spec.whatwg.org/#js-promise-manipulation

const { markHandled, scope } = require("runtime/native");
const { Promise, apply, promiseResolve } = require("runtime/intrinsics");
const { toCallback } = require("runtime/webidl");

/** A promise together with the means to settle it. */
class Deferred {
  pending = true;
  /** @type {any} */
  #resolve;
  /** @type {any} */
  #reject;
  /** @type {Promise<any>} */
  promise = new Promise((resolve, reject) => {
    this.#resolve = resolve;
    this.#reject = reject;
  });

  /** @param {unknown} [value] */
  resolve(value) {
    this.pending = false;
    this.#resolve(value);
    return this;
  }

  /** @param {unknown} reason */
  reject(reason) {
    this.pending = false;
    this.#reject(reason);
    return this;
  }

  /**
   * Rejects a promise that nobody has to be watching, such as `closed`.
   * @param {unknown} reason
   */
  rejectQuietly(reason) {
    markHandled(this.promise);
    return this.reject(reason);
  }

  /**
   * This promise rejected, or a rejected one to take its place if it has already settled.
   * @type {(reason: unknown) => Deferred}
   */
  ensureRejected(reason) {
    return (this.pending ? this : new Deferred()).rejectQuietly(reason);
  }
}

/** @type {(value?: unknown) => Promise<any>} */
const resolvedWith = (value) => new Promise((resolve) => resolve(value));

/** @type {(reason: unknown) => Promise<any>} */
const rejectedWith = (reason) => new Promise((_, reject) => reject(reason));

/**
 * What a page's callback returned. The standard and Node wrap even a promise, which costs two
 * microtasks; Chromium takes it as it is.
 * @type {(result: unknown) => Promise<any>}
 */
const toPromise = scope === "node" ? resolvedWith : promiseResolve;

const doNothing = () => {};
const resolveAtOnce = () => resolvedWith();

/** @type {(value: unknown, where: string) => Function | undefined} */
const toOptionalCallback = (value, where) => (value === undefined ? undefined : toCallback(value, where));

/**
 * Calls a method of an underlying source, sink or transformer, whose result is awaited.
 * @type {(method: Function | undefined, receiver: unknown, ...args: unknown[]) => Promise<any>}
 */
function promiseCall(method, receiver, ...args) {
  try {
    return toPromise(method && apply(method, receiver, args));
  } catch (error) {
    return rejectedWith(error);
  }
}

module.exports = {
  Deferred,
  doNothing,
  promiseCall,
  rejectedWith,
  resolveAtOnce,
  resolvedWith,
  toOptionalCallback,
  toPromise,
};

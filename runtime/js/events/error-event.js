// https://html.spec.whatwg.org/multipage/webappapis.html#the-errorevent-interface

const { Promise, TypeError } = require("runtime/intrinsics");
const {
  defineInterface,
  failedTo,
  isObject,
  requireArguments,
  toDictionary,
  toUSVString,
} = require("runtime/webidl");
const { Event } = require("runtime/events/event");

class ErrorEvent extends Event {
  #details;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "ErrorEvent");
    super(type, init);
    const { colno, error, filename = "", lineno, message = "" } = toDictionary(init, "ErrorEvent");
    this.#details = {
      colno: colno >>> 0,
      error,
      filename: toUSVString(filename),
      lineno: lineno >>> 0,
      message: `${message}`,
    };
  }

  get message() {
    return this.#details.message;
  }
  get filename() {
    return this.#details.filename;
  }
  get lineno() {
    return this.#details.lineno;
  }
  get colno() {
    return this.#details.colno;
  }
  get error() {
    return this.#details.error;
  }
}

class PromiseRejectionEvent extends Event {
  #promise;
  #reason;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init) {
    requireArguments(arguments.length, 2, "PromiseRejectionEvent");
    super(type, init);
    const { promise, reason } = toDictionary(init, "PromiseRejectionEvent");
    if (promise === undefined) {
      throw new TypeError(`${failedTo("PromiseRejectionEvent")}: Required member 'promise' is undefined.`);
    }
    this.#promise = isObject(promise) ? promise : new Promise((resolve) => resolve(promise));
    this.#reason = reason;
  }

  get promise() {
    return this.#promise;
  }
  get reason() {
    return this.#reason;
  }
}

module.exports = {
  ErrorEvent: defineInterface(ErrorEvent),
  PromiseRejectionEvent: defineInterface(PromiseRejectionEvent),
};

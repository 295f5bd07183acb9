// https://w3c.github.io/IndexedDB/#request-api

const { Brand } = require("runtime/brand");
const { INTERNAL, defineInterface, domException, requireInternal } = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { GET_PARENT } = require("runtime/events/slots");

/**
 * @typedef {object} Request
 * @property {IDBRequest} object
 * @property {object | null} source
 * @property {object | null} transaction The IDBTransaction.
 * @property {boolean} isDone
 * @property {unknown} result
 * @property {Error | null} error
 */

/** @type {Brand<Request>} */
const brand = new Brand("IDBRequest");

/** @type {(receiver: unknown, attribute: string) => Request} */
function finished(receiver, attribute) {
  const request = brand.of(receiver);
  if (request.isDone) return request;
  const failure = `Failed to read the '${attribute}' property from 'IDBRequest'`;
  throw domException("InvalidStateError", `${failure}: The request has not finished.`);
}

class IDBRequest extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  get result() {
    return finished(this, "result").result;
  }

  get error() {
    return finished(this, "error").error;
  }

  get source() {
    return brand.of(this).source;
  }

  get transaction() {
    return brand.of(this).transaction;
  }

  get readyState() {
    return brand.of(this).isDone ? "done" : "pending";
  }

  [GET_PARENT]() {
    return brand.of(this).transaction;
  }
}
defineInterface(IDBRequest);
defineEventHandlers(IDBRequest.prototype, ["success", "error"]);

class IDBOpenDBRequest extends IDBRequest {
  [GET_PARENT]() {
    return null;
  }
}
defineInterface(IDBOpenDBRequest);
defineEventHandlers(IDBOpenDBRequest.prototype, ["blocked", "upgradeneeded"]);

/** @type {(object: IDBRequest, source: object | null, transaction: object | null) => Request} */
function attach(object, source, transaction) {
  const request = { object, source, transaction, isDone: false, result: undefined, error: null };
  brand.attach(object, request);
  return request;
}

/** @type {(source: object, transaction: object) => Request} */
const createRequest = (source, transaction) => attach(new IDBRequest(INTERNAL), source, transaction);
const createOpenRequest = () => attach(new IDBOpenDBRequest(INTERNAL), null, null);

/** @type {(request: Request, result: unknown, error?: Error | null) => void} */
function settle(request, result, error = null) {
  request.isDone = true;
  request.result = result;
  request.error = error;
}

module.exports = { IDBOpenDBRequest, IDBRequest, createOpenRequest, createRequest, settle };

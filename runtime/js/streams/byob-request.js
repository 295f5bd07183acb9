// https://streams.spec.whatwg.org/#rs-byob-request-class

const { Brand } = require("runtime/brand");
const { TypeError } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor, toIntegerInRange } = require("runtime/webidl");
const { toView } = require("runtime/streams/views");

/** @typedef {import("runtime/streams/byte-controller").ByobRequest} ByobRequest */

/** @type {Brand<ByobRequest>} */
const brand = new Brand("ReadableStreamBYOBRequest");

/**
 * The controller that still waits for an answer in this view.
 * @param {ByobRequest} request
 * @param {import("runtime/streams/views").View | null} view
 */
function controllerToAnswer({ controller }, view) {
  if (!controller) throw new TypeError("This BYOB request has already been answered or withdrawn.");
  if (view?.buffer.detached) throw new TypeError("The view's buffer is detached.");
  return controller;
}

class ReadableStreamBYOBRequest {
  constructor() {
    throw illegalConstructor();
  }

  get view() {
    return brand.of(this).view;
  }

  /** @param {unknown} bytesWritten */
  respond(bytesWritten) {
    const request = brand.of(this);
    const count = toIntegerInRange(bytesWritten, 0, 2 ** 53 - 1, "ReadableStreamBYOBRequest.respond");
    controllerToAnswer(request, request.view).respond(count);
  }

  /** @param {unknown} view */
  respondWithNewView(view) {
    const request = brand.of(this);
    const newView = toView(view, "ReadableStreamBYOBRequest.respondWithNewView");
    controllerToAnswer(request, newView).respondWithNewView(newView);
  }
}
defineInterface(ReadableStreamBYOBRequest);

/** @param {ByobRequest} request */
const wrapByobRequest = (request) => brand.wrap(ReadableStreamBYOBRequest.prototype, request);

module.exports = { ReadableStreamBYOBRequest, wrapByobRequest };

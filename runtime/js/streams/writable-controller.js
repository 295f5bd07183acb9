// https://streams.spec.whatwg.org/#ws-default-controller-class

const { Brand } = require("runtime/brand");
const { defineInterface, illegalConstructor } = require("runtime/webidl");

/** @typedef {import("runtime/streams/writable").Writable} Writable */

/** @type {Brand<Writable>} */
const brand = new Brand("WritableStreamDefaultController");

class WritableStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get signal() {
    return brand.of(this).signal;
  }

  error(error = undefined) {
    brand.of(this).error(error);
  }
}
defineInterface(WritableStreamDefaultController);

/** @param {Writable} stream */
const createWritableController = (stream) => brand.wrap(WritableStreamDefaultController.prototype, stream);

module.exports = { WritableStreamDefaultController, createWritableController };

// https://streams.spec.whatwg.org/#ts-default-controller-class

const { Brand } = require("runtime/brand");
const { defineInterface, illegalConstructor } = require("runtime/webidl");

/** @typedef {import("runtime/streams/transform").Transform} Transform */

/** @type {Brand<Transform>} */
const brand = new Brand("TransformStreamDefaultController");

class TransformStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get desiredSize() {
    return brand.of(this).desiredSize;
  }

  enqueue(chunk = undefined) {
    brand.of(this).enqueue(chunk);
  }

  error(reason = undefined) {
    brand.of(this).error(reason);
  }

  terminate() {
    brand.of(this).terminate();
  }
}
defineInterface(TransformStreamDefaultController);

/** @param {Transform} transform */
const createTransformController = (transform) =>
  brand.wrap(TransformStreamDefaultController.prototype, transform);

module.exports = { TransformStreamDefaultController, createTransformController };

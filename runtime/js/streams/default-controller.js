// https://streams.spec.whatwg.org/#rs-default-controller-class

const { Brand } = require("runtime/brand");
const { defineInterface, illegalConstructor } = require("runtime/webidl");
const { countChunk } = require("runtime/streams/queuing-strategies");
const { ReadableController } = require("runtime/streams/readable");

class DefaultController extends ReadableController {
  #sizeOf;

  /** @param {import("runtime/streams/queuing-strategies").SizeAlgorithm} sizeOf */
  constructor(highWaterMark = 1, sizeOf = countChunk) {
    super(highWaterMark);
    this.#sizeOf = sizeOf;
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.canCloseOrEnqueue) return;
    if (this.stream.waitingReads > 0) {
      this.stream.takeRead().chunk(chunk);
    } else {
      try {
        this.queue.push(chunk, this.#sizeOf(chunk));
      } catch (error) {
        this.error(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }
}

/** @type {Brand<DefaultController>} */
const brand = new Brand("ReadableStreamDefaultController");

class ReadableStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get desiredSize() {
    return brand.of(this).desiredSize;
  }

  close() {
    const controller = brand.of(this);
    controller.requireOpen("close");
    controller.close();
  }

  enqueue(chunk = undefined) {
    const controller = brand.of(this);
    controller.requireOpen("enqueue a chunk into");
    controller.enqueue(chunk);
  }

  error(error = undefined) {
    brand.of(this).error(error);
  }
}
defineInterface(ReadableStreamDefaultController);

/** @param {DefaultController} controller */
const wrapDefaultController = (controller) =>
  brand.wrap(ReadableStreamDefaultController.prototype, controller);

module.exports = { DefaultController, ReadableStreamDefaultController, wrapDefaultController };

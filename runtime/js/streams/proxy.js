// https://streams.spec.whatwg.org/#readablestream-create-a-proxy

const { DefaultController } = require("runtime/streams/default-controller");
const { resolvedWith } = require("runtime/streams/promises");
const { Reader } = require("runtime/streams/readable");

/**
 * A new stream with the chunks of `source`, which is locked and disturbed from now on.
 * @param {import("runtime/streams/readable").Readable} source
 */
function createProxy(source) {
  const reader = new Reader(source);
  source.disturbed = true;
  const controller = new DefaultController(0);
  const pull = () => {
    reader.read({
      chunk: (chunk) => controller.enqueue(chunk),
      close: () => controller.close(),
      error: (error) => controller.error(error),
    });
    return resolvedWith();
  };
  return controller.start({ pull, cancel: (reason) => source.cancel(reason) }).stream;
}

module.exports = { createProxy };

// A byte stream over bytes that are already in memory.

const { ByteController } = require("runtime/streams/byte-controller");
const { Deferred } = require("runtime/streams/promises");
const { copyBytes } = require("runtime/streams/views");

/**
 * The stream gives one chunk, which is a copy.
 * @param {Uint8Array} bytes
 * @param {(steps: () => void) => void} [schedule] Decides when the first read is answered.
 */
function streamOfBytes(bytes, schedule = (steps) => steps()) {
  const controller = new ByteController();
  const pull = () => {
    const pulled = new Deferred();
    schedule(() => {
      if (bytes.length > 0) controller.enqueue(copyBytes(bytes));
      controller.finish();
      pulled.resolve();
    });
    return pulled.promise;
  };
  return controller.start({ pull }).stream;
}

module.exports = { streamOfBytes };

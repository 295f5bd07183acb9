// The bare `process` emitter. It stands apart so that the files which fill it can also emit on it.

const { EventEmitter } = require("node/events/emitter");

class process extends EventEmitter {
  _exiting = false;
}
Object.defineProperty(process.prototype, Symbol.toStringTag, { value: "process", configurable: true });

/** @type {process & Record<string, any>} */
exports.process = new process();

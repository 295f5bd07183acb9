// https://xhr.spec.whatwg.org/#interface-progressevent

const { defineInterface, requireArguments, toDictionary, toDouble } = require("runtime/webidl");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { Event } = require("runtime/events/event");
const { hasListeners } = require("runtime/events/listeners");

class ProgressEvent extends Event {
  #lengthComputable;
  #loaded;
  #total;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "ProgressEvent");
    super(type, init);
    const { lengthComputable, loaded = 0, total = 0 } = toDictionary(init, "ProgressEvent");
    this.#lengthComputable = !!lengthComputable;
    this.#loaded = toDouble(loaded, "ProgressEvent");
    this.#total = toDouble(total, "ProgressEvent");
  }

  get lengthComputable() {
    return this.#lengthComputable;
  }
  get loaded() {
    return this.#loaded;
  }
  get total() {
    return this.#total;
  }
}
defineInterface(ProgressEvent);

/**
 * A `total` of 0 means that it is not known.
 * @type {(target: object, type: string, loaded: number, total: number) => void}
 */
function fireProgressEvent(target, type, loaded, total) {
  if (!hasListeners(target, type)) return;
  dispatchTrusted(target, new ProgressEvent(type, { lengthComputable: total > 0, loaded, total }));
}

module.exports = { ProgressEvent, fireProgressEvent };

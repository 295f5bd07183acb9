// https://websockets.spec.whatwg.org/#the-closeevent-interface

const { defineInterface, requireArguments, toDictionary, toUSVString } = require("runtime/webidl");
const { Event } = require("runtime/events/event");

class CloseEvent extends Event {
  #wasClean;
  #code;
  #reason;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "CloseEvent");
    super(type, init);
    const { code = 0, reason = "", wasClean } = toDictionary(init, "CloseEvent");
    this.#code = code & 0xffff;
    this.#reason = toUSVString(reason);
    this.#wasClean = !!wasClean;
  }

  get wasClean() {
    return this.#wasClean;
  }
  get code() {
    return this.#code;
  }
  get reason() {
    return this.#reason;
  }
}

module.exports = { CloseEvent: defineInterface(CloseEvent) };

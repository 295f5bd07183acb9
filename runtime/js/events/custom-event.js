// https://dom.spec.whatwg.org/#interface-customevent

const { defineInterface, requireArguments } = require("runtime/webidl");
const { Event, initializeEvent } = require("runtime/events/event");

class CustomEvent extends Event {
  /** @type {unknown} */
  #detail;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "CustomEvent");
    super(type, init);
    this.#detail = init?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }

  /** @param {string} type */
  initCustomEvent(type, bubbles = false, cancelable = false, detail = null) {
    requireArguments(arguments.length, 1, "CustomEvent.initCustomEvent");
    if (initializeEvent(this, type, bubbles, cancelable)) this.#detail = detail;
  }
}

module.exports = { CustomEvent: defineInterface(CustomEvent) };

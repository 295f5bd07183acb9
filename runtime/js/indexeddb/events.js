// https://w3c.github.io/IndexedDB/#events

const { Math } = require("runtime/intrinsics");
const { defineInterface, requireArguments, toDictionary } = require("runtime/webidl");
const { BUBBLES, CANCELABLE, Event, createEvent } = require("runtime/events/event");

/** @param {any} value */
const toVersion = (value) => Math.trunc(+value) || 0;

class IDBVersionChangeEvent extends Event {
  #oldVersion;
  #newVersion;

  /**
   * @param {string} type
   * @param {unknown} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "IDBVersionChangeEvent");
    super(type, init);
    const { newVersion = null, oldVersion = 0 } = toDictionary(init, "IDBVersionChangeEvent");
    this.#newVersion = newVersion === null ? null : toVersion(newVersion);
    this.#oldVersion = toVersion(oldVersion);
  }

  get oldVersion() {
    return this.#oldVersion;
  }

  get newVersion() {
    return this.#newVersion;
  }
}
defineInterface(IDBVersionChangeEvent);

/** @type {(type: string, oldVersion: number, newVersion: number | null) => Event} */
const createVersionEvent = (type, oldVersion, newVersion) =>
  new IDBVersionChangeEvent(type, { __proto__: null, oldVersion, newVersion });

/** @type {() => Event} */
const createSuccessEvent = () => createEvent(Event.prototype, "success");
/** @type {() => Event} */
const createErrorEvent = () => createEvent(Event.prototype, "error", BUBBLES | CANCELABLE);

module.exports = { IDBVersionChangeEvent, createErrorEvent, createSuccessEvent, createVersionEvent };

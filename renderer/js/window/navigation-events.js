// https://html.spec.whatwg.org/multipage/nav-history-apis.html#nav-traversal-event-interfaces

const { INTERNAL, defineInterface, requireArguments, requireInternal } = require("runtime/webidl");
const { Event } = require("runtime/events/event");

class PopStateEvent extends Event {
  #state;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "PopStateEvent");
    super(type, init);
    this.#state = init?.state ?? null;
  }

  get state() {
    return this.#state;
  }
}

class HashChangeEvent extends Event {
  #newURL;
  #oldURL;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "HashChangeEvent");
    super(type, init);
    this.#newURL = `${init?.newURL ?? ""}`;
    this.#oldURL = `${init?.oldURL ?? ""}`;
  }

  get oldURL() {
    return this.#oldURL;
  }

  get newURL() {
    return this.#newURL;
  }
}

class PageTransitionEvent extends Event {
  #persisted;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "PageTransitionEvent");
    super(type, init);
    this.#persisted = !!init?.persisted;
  }

  get persisted() {
    return this.#persisted;
  }
}

class BeforeUnloadEvent extends Event {
  #returnValue = "";

  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super("beforeunload", { cancelable: true });
  }

  /** @returns {any} A string, where other events have a boolean. */
  get returnValue() {
    return this.#returnValue;
  }

  set returnValue(value) {
    this.#returnValue = `${value}`;
  }
}

module.exports = {
  BeforeUnloadEvent: defineInterface(BeforeUnloadEvent),
  HashChangeEvent: defineInterface(HashChangeEvent),
  PageTransitionEvent: defineInterface(PageTransitionEvent),
  PopStateEvent: defineInterface(PopStateEvent),
  createBeforeUnloadEvent: () => new BeforeUnloadEvent(INTERNAL),
};

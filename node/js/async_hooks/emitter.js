// https://nodejs.org/api/events.html#class-eventseventemitterasyncresource-extends-eventemitter

const { AsyncResource } = require("node/async_hooks/resource");
const { validateString } = require("node/validators");

/** @type {any} */
const EventEmitter = require("node/events");

/** An emitter whose listeners run in the context in which it was made. */
class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  /** @param {string | { name?: string, triggerAsyncId?: number }} [nameOrOptions] */
  constructor(nameOrOptions) {
    const options = typeof nameOrOptions === "string" ? { name: nameOrOptions } : (nameOrOptions ?? {});
    if (new.target === EventEmitterAsyncResource) validateString(options.name, "options.name");
    super(options);
    const resource = new AsyncResource(options.name || new.target.name, options);
    this.#resource = Object.defineProperty(resource, "eventEmitter", { value: this });
  }

  /** @param {unknown[]} args */
  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}

exports.EventEmitterAsyncResource = EventEmitterAsyncResource;

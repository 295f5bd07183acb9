// https://nodejs.org/api/diagnostics_channel.html#class-channel

const { notImplemented } = require("node/absent");
const { nextTick } = require("node/process/next-tick");
const { validateFunction } = require("node/validators");

/** @typedef {(message: unknown, name: string | symbol) => void} Subscriber */

/** Node's core modules publish on these. Ours do not, so a subscriber would wait in vain. */
const BUILT_IN =
  /^(tracing:)?((http2?|net)\.(client|server)\.|console\.(log|info|debug|warn|error)$|module\.(require|import):|undici:)/;

/** @type {Map<string | symbol, Channel>} */
const channels = new Map();

/** @param {unknown} error */
function raiseLater(error) {
  nextTick(() => require("node/process/uncaught").handleUncaught(error, "uncaughtException"));
}

class Channel {
  /** @type {Subscriber[]} Replaced at each change, so that a `publish` under way is not disturbed. */
  #subscribers = [];
  /** @type {Map<any, ((message: unknown) => unknown) | undefined>} Each storage, and what makes its store. */
  #stores = new Map();

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  /** @param {Subscriber} subscriber */
  subscribe(subscriber) {
    validateFunction(subscriber, "subscription");
    const name = String(this.name);
    if (BUILT_IN.test(name)) throw notImplemented(`The diagnostics channel '${name}'`);
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  /** @param {Subscriber} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        raiseLater(error);
      }
    }
  }

  /** @type {(storage: object, transform?: (message: unknown) => unknown) => void} */
  bindStore(storage, transform) {
    this.#stores.set(storage, transform);
  }

  /** @param {object} storage */
  unbindStore(storage) {
    return this.#stores.delete(storage);
  }

  /** @type {(message: unknown, run: Function, thisValue?: unknown, ...args: unknown[]) => any} */
  runStores(message, run, thisValue, ...args) {
    let steps = () => {
      this.publish(message);
      return Reflect.apply(run, thisValue, args);
    };
    for (const [storage, transform] of this.#stores) {
      try {
        steps = storage.run.bind(storage, transform ? transform(message) : message, steps);
      } catch (error) {
        raiseLater(error);
      }
    }
    return steps();
  }
}

/** @param {string | symbol} name */
function channel(name) {
  if (typeof name !== "string" && typeof name !== "symbol")
    throw require("node/errors").invalidArgType("channel", ["string", "symbol"], name);
  const found = channels.get(name) ?? new Channel(name);
  channels.set(name, found);
  return found;
}

module.exports = { Channel, channel };

// https://nodejs.org/api/diagnostics_channel.html#class-channel

const { markAbsent, notImplemented } = require("node/absent");
const { nextTick } = require("node/process/next-tick");
const { validateFunction } = require("node/validators");

/** @typedef {(message: unknown, name: string | symbol) => void} Subscriber */

/** Node's core modules publish on these. Ours do not, so a subscriber would wait in vain. */
const BUILT_IN =
  /^(tracing:)?((http2?|net)\.(client|server)\.|console\.(log|info|debug|warn|error)$|module\.(require|import):|undici:)/;

/** @type {Map<string | symbol, Channel>} */
const channels = new Map();

class Channel {
  /** @type {Subscriber[]} Replaced at each change, so that a `publish` under way is not disturbed. */
  #subscribers = [];

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0;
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
        nextTick(() => require("node/process/uncaught").handleUncaught(error, "uncaughtException"));
      }
    }
  }

  /**
   * No store can be bound, so there is none to enter.
   * @type {(message: unknown, run: Function, thisValue?: unknown, ...args: unknown[]) => any}
   */
  runStores(message, run, thisValue, ...args) {
    this.publish(message);
    return Reflect.apply(run, thisValue, args);
  }
}
markAbsent(Channel.prototype, "diagnostics_channel.Channel", ["bindStore", "unbindStore"]);

/** @param {string | symbol} name */
function channel(name) {
  if (typeof name !== "string" && typeof name !== "symbol")
    throw require("node/errors").invalidArgType("channel", ["string", "symbol"], name);
  const found = channels.get(name) ?? new Channel(name);
  channels.set(name, found);
  return found;
}

module.exports = { Channel, channel };

// Five channels that tell of one call. https://nodejs.org/api/diagnostics_channel.html#class-tracingchannel

const { Channel, channel } = require("node/diagnostics_channel/channel");
const { validateFunction } = require("node/validators");

/** @typedef {Record<string, import("node/diagnostics_channel/channel").Subscriber>} Subscribers */

const EVENTS = /** @type {const} */ (["start", "end", "asyncStart", "asyncEnd", "error"]);

class TracingChannel {
  /** @param {any} source A name, or the five channels. */
  constructor(source) {
    /** @type {(event: string) => InstanceType<typeof Channel>} */
    const channelFor = (event) => {
      const found = typeof source === "string" ? channel(`tracing:${source}:${event}`) : source?.[event];
      if (found instanceof Channel) return found;
      throw require("node/errors").invalidArgType(`nameOrChannels.${event}`, "Channel", found);
    };
    this.start = channelFor("start");
    this.end = channelFor("end");
    this.asyncStart = channelFor("asyncStart");
    this.asyncEnd = channelFor("asyncEnd");
    this.error = channelFor("error");
  }

  get hasSubscribers() {
    return EVENTS.some((event) => this[event].hasSubscribers);
  }

  /** @param {Subscribers} subscribers */
  subscribe(subscribers) {
    for (const event of EVENTS) if (subscribers[event]) this[event].subscribe(subscribers[event]);
  }

  /** @param {Subscribers} subscribers */
  unsubscribe(subscribers) {
    const given = EVENTS.filter((event) => subscribers[event]);
    return given.map((event) => this[event].unsubscribe(subscribers[event])).every(Boolean);
  }

  /** @type {(context: any, call: () => unknown) => unknown} */
  #trace(context, call) {
    this.start.publish(context);
    try {
      return call();
    } catch (error) {
      this.error.publish(Object.assign(context, { error }));
      throw error;
    } finally {
      this.end.publish(context);
    }
  }

  /** @type {(context: any, outcome: { error: unknown } | { result: unknown }, then: () => unknown) => unknown} */
  #settle(context, outcome, then) {
    Object.assign(context, outcome);
    if ("error" in outcome) this.error.publish(context);
    try {
      return this.asyncStart.runStores(context, then);
    } finally {
      this.asyncEnd.publish(context);
    }
  }

  /** @type {(run: Function, context?: any, thisValue?: unknown, ...args: unknown[]) => unknown} */
  traceSync(run, context = {}, thisValue, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(run, thisValue, args);
    return this.#trace(context, () => (context.result = Reflect.apply(run, thisValue, args)));
  }

  /** @type {(run: Function, context?: any, thisValue?: unknown, ...args: unknown[]) => unknown} */
  tracePromise(run, context = {}, thisValue, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(run, thisValue, args);
    return this.#trace(context, () =>
      Promise.resolve(Reflect.apply(run, thisValue, args)).then(
        (result) => this.#settle(context, { result }, () => result),
        (error) => this.#settle(context, { error }, () => Promise.reject(error)),
      ),
    );
  }

  /** @type {(run: Function, position?: number, context?: any, thisValue?: unknown, ...args: any[]) => unknown} */
  traceCallback(run, position = -1, context = {}, thisValue, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(run, thisValue, args);
    const callback = args.at(position);
    validateFunction(callback, "callback");
    const settle = this.#settle.bind(this, context);
    /** @type {(this: unknown, ...values: unknown[]) => unknown} */
    const traced = function (...values) {
      const [error, result] = values;
      return settle(error ? { error } : { result }, () => Reflect.apply(callback, this, values));
    };
    return this.#trace(context, () => Reflect.apply(run, thisValue, args.with(position, traced)));
  }
}

exports.TracingChannel = TracingChannel;

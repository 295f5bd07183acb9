// https://nodejs.org/api/events.html#class-eventemitter
//
// `_events` maps a name to one listener or to an array of them. Packages read it, so it keeps that
// shape. An array changes only by growing at its end, so `emit` needs no copy of it, just its length.

const { validateBoolean, validateFunction, validateNumber } = require("node/validators");

/** @typedef {((...args: any[]) => any) & { listener?: Listener }} Listener */
/** @typedef {string | symbol} EventName */

const errorMonitor = Symbol("events.errorMonitor");
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const capturesRejections = Symbol("kCapture");
/** Set on streams, whose usual events have their places in `_events` from the start. */
const keepsEventNames = Symbol("kShapeMode");
/** Errors that were thrown because nothing listened for them, with the emitter of each. */
const unheardErrors = new WeakMap();
const defaults = { maxListeners: 10, captureRejections: false };

class Emitter {
  /** @param {{ captureRejections?: boolean }} [options] */
  constructor(options) {
    /** @type {Record<EventName, any>} */
    this._events = Object.create(null);
    this._eventsCount = 0;
    /** @type {number | undefined} */
    this._maxListeners = undefined;
    EventEmitter.call(this, options);
  }

  /** @param {number} count */
  setMaxListeners(count) {
    validateNumber(count, "setMaxListeners", 0);
    this._maxListeners = count;
    return this;
  }

  getMaxListeners() {
    return this._maxListeners ?? defaults.maxListeners;
  }

  /**
   * @param {EventName} name
   * @param {...any} args
   */
  emit(name, ...args) {
    if (name === "error") {
      if (this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
      if (!this._events?.error) throw unheard(this, args[0]);
    }
    const entry = this._events?.[name];
    if (entry === undefined) return false;
    const list = typeof entry === "function" ? [entry] : entry;
    for (let index = 0, count = list.length; index < count; index++) {
      const result = Reflect.apply(list[index], this, args);
      if (result && (Reflect.get(this, capturesRejections) ?? defaults.captureRejections))
        captureRejection(this, result, name, args);
    }
    return true;
  }

  /**
   * @param {EventName} name
   * @param {Listener} listener
   */
  on(name, listener) {
    add(this, name, listener, false);
    return this;
  }

  /**
   * @param {EventName} name
   * @param {Listener} listener
   */
  addListener(name, listener) {
    add(this, name, listener, false);
    return this;
  }

  /**
   * @param {EventName} name
   * @param {Listener} listener
   */
  prependListener(name, listener) {
    add(this, name, listener, true);
    return this;
  }

  /**
   * @param {EventName} name
   * @param {Listener} listener
   */
  once(name, listener) {
    this.on(name, wrapOnce(this, name, listener));
    return this;
  }

  /**
   * @param {EventName} name
   * @param {Listener} listener
   */
  prependOnceListener(name, listener) {
    this.prependListener(name, wrapOnce(this, name, listener));
    return this;
  }

  /**
   * @param {EventName} name
   * @param {Listener} listener
   */
  removeListener(name, listener) {
    remove(this, name, listener);
    return this;
  }

  /**
   * @param {EventName} name
   * @param {Listener} listener
   */
  off(name, listener) {
    remove(this, name, listener);
    return this;
  }

  /** @param {EventName} [name] */
  removeAllListeners(name) {
    if (name === undefined) {
      // Listeners for "removeListener" go last, so that they hear of all the others.
      for (const each of this.eventNames()) if (each !== "removeListener") this.removeAllListeners(each);
      this.removeAllListeners("removeListener");
    } else if (this._events?.removeListener) {
      for (const listener of listOf(this, name).toReversed()) this.removeListener(name, listener);
    } else if (this._events) {
      store(this, name, []);
    }
    return this;
  }

  /** @param {EventName} name */
  listeners(name) {
    return listOf(this, name).map((each) => each.listener ?? each);
  }

  /** @param {EventName} name */
  rawListeners(name) {
    return [...listOf(this, name)];
  }

  /**
   * @param {EventName} name
   * @param {Listener} [listener]
   */
  listenerCount(name, listener) {
    const list = listOf(this, name);
    return listener
      ? list.filter((each) => each === listener || each.listener === listener).length
      : list.length;
  }

  /** @returns {EventName[]} */
  eventNames() {
    return Reflect.ownKeys(this._events ?? {}).filter((name) => this._events[name] !== undefined);
  }
}

/**
 * A plain function, so that `EventEmitter.call(this)` works as well as `extends EventEmitter`.
 * @type {typeof Emitter & ((this: any, options?: { captureRejections?: boolean }) => void)}
 */
const EventEmitter = /** @type {any} */ (
  /** @this {any} */
  function EventEmitter(/** @type {any} */ options) {
    const self = this;
    if (self._events === undefined || self._events === Object.getPrototypeOf(self)._events) {
      self._events = Object.create(null);
      self._eventsCount = 0;
    }
    self._maxListeners ||= undefined;
    if (options?.captureRejections) validateBoolean(options.captureRejections, "options.captureRejections");
    self[capturesRejections] = Boolean(options?.captureRejections) || defaults.captureRejections;
  }
);

// The methods are enumerable, because `Object.assign(target, EventEmitter.prototype)` is a common mixin.
{
  const prototype = /** @type {any} */ (EventEmitter.prototype);
  for (const name of Object.getOwnPropertyNames(Emitter.prototype)) {
    if (name !== "constructor") prototype[name] = /** @type {any} */ (Emitter.prototype)[name];
  }
  prototype.addListener = prototype.on;
  prototype.off = prototype.removeListener;
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @returns {Listener[] & { warned?: boolean }}
 */
function listOf(emitter, name) {
  const entry = emitter._events?.[name];
  return typeof entry === "function" ? [entry] : (entry ?? []);
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @param {Listener[]} list
 */
function store(emitter, name, list) {
  const events = (emitter._events ??= Object.create(null));
  emitter._eventsCount =
    (emitter._eventsCount ?? 0) + Number(list.length > 0) - Number(events[name] !== undefined);
  if (list.length > 0) events[name] = list.length === 1 ? list[0] : list;
  else if (/** @type {any} */ (emitter)[keepsEventNames]) events[name] = undefined;
  else delete events[name];
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @param {Listener} listener
 * @param {boolean} first
 */
function add(emitter, name, listener, first) {
  validateFunction(listener, "listener");
  if (emitter._events?.newListener) emitter.emit("newListener", name, listener.listener ?? listener);
  const old = listOf(emitter, name);
  const { warned } = old;
  const list = first ? [listener, ...old] : old;
  if (!first) list.push(listener);
  store(emitter, name, list);
  const limit = emitter._maxListeners ?? defaults.maxListeners;
  if (limit > 0 && list.length > limit) {
    Object.assign(list, { warned: true });
    if (!warned) warnOfLeak(emitter, name, list.length, limit);
  }
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @param {Listener} listener
 */
function remove(emitter, name, listener) {
  validateFunction(listener, "listener");
  const old = listOf(emitter, name);
  const index = old.findLastIndex((each) => each === listener || each.listener === listener);
  if (index < 0) return;
  store(emitter, name, Object.assign(old.toSpliced(index, 1), old.warned && { warned: true }));
  if (emitter._events.removeListener) emitter.emit("removeListener", name, old[index].listener ?? listener);
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @param {Listener} listener
 */
function wrapOnce(emitter, name, listener) {
  validateFunction(listener, "listener");
  let fired = false;
  /** @param {...unknown} args */
  const onceWrapper = (...args) => {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, onceWrapper);
    return Reflect.apply(listener, emitter, args);
  };
  onceWrapper.listener = listener;
  return onceWrapper;
}

/**
 * @param {Emitter} emitter
 * @param {EventName} type
 * @param {number} count
 * @param {number} limit
 */
function warnOfLeak(emitter, type, count, limit) {
  const shown = require("runtime/inspect/inspect").inspect(emitter, { depth: -1 });
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ${shown}. ` +
      `MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`,
  );
  Object.assign(warning, { name: "MaxListenersExceededWarning", emitter, type, count });
  require("node/process/warnings").emitWarning(warning);
}

/**
 * @param {Emitter} emitter
 * @param {unknown} error
 */
function unheard(emitter, error) {
  if (error instanceof Error) {
    unheardErrors.set(error, emitter);
    return error;
  }
  let shown;
  try {
    shown = require("runtime/inspect/inspect").inspect(error);
  } catch {
    shown = error;
  }
  const message = `Unhandled error. (${shown})`;
  return require("node/errors").codedError(Error, "ERR_UNHANDLED_ERROR", message, { context: error });
}

/**
 * @param {any} emitter
 * @param {any} result
 * @param {EventName} name
 * @param {unknown[]} args
 */
function captureRejection(emitter, result, name, args) {
  /** @param {unknown} error */
  const report = (error) => {
    if (emitter[captureRejectionSymbol]) return emitter[captureRejectionSymbol](error, name, ...args);
    // An "error" listener that rejects in turn must not come back here.
    emitter[capturesRejections] = false;
    try {
      emitter.emit("error", error);
    } finally {
      emitter[capturesRejections] = true;
    }
  };
  try {
    const { then } = result;
    if (typeof then !== "function") return;
    then.call(result, undefined, (/** @type {unknown} */ error) =>
      require("node/process/next-tick").nextTick(report, error),
    );
  } catch (error) {
    emitter.emit("error", error);
  }
}

module.exports = {
  EventEmitter,
  captureRejectionSymbol,
  defaults,
  errorMonitor,
  keepsEventNames,
  unheardErrors,
};

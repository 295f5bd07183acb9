// https://nodejs.org/api/events.html

const { EventEmitter, captureRejectionSymbol, defaults, errorMonitor } = require("node/events/emitter");
const { validateBoolean, validateNumber } = require("node/validators");

const waiting = () => require("node/events/waiting");

/** Limits that have been set on EventTargets, which never warn here. */
const targetLimits = new WeakMap();

/** @param {any} value */
function validateTarget(value, name = "emitter") {
  if (typeof value?.addEventListener === "function") return;
  throw require("node/errors").invalidArgType(name, ["EventEmitter", "EventTarget"], value);
}

/** @type {(emitter: any, name: string | symbol) => Function[]} */
function getEventListeners(emitter, name) {
  if (typeof emitter?.listeners === "function") return emitter.listeners(name);
  validateTarget(emitter);
  const { listenersOf } = require("runtime/events/listeners");
  return listenersOf(emitter, String(name)).map(({ callback }) => callback);
}

const statics = {
  EventEmitter,
  captureRejectionSymbol,
  errorMonitor,
  /** @type {(source: any, name: string | symbol, options?: object) => Promise<any[]>} */
  once: (source, name, options) => waiting().once(source, name, options),
  /** @type {(source: any, name: string | symbol, options?: object) => AsyncIterableIterator<any[]>} */
  on: (source, name, options) => waiting().iterateEvents(source, name, options),
  /** @type {(signal: any, listener: (event?: any) => void) => Disposable} */
  addAbortListener: (signal, listener) => waiting().addAbortListener(signal, listener),
  /** @type {(emitter: any, name: string | symbol) => number} */
  listenerCount: (emitter, name) =>
    typeof emitter?.listenerCount === "function"
      ? emitter.listenerCount(name)
      : getEventListeners(emitter, name).length,
  getEventListeners,
  /** @param {any} emitter */
  getMaxListeners(emitter) {
    if (typeof emitter?.getMaxListeners === "function") return emitter.getMaxListeners();
    validateTarget(emitter);
    return targetLimits.get(emitter) ?? ("aborted" in emitter ? 0 : defaults.maxListeners);
  },
  /**
   * @param {number} count
   * @param {...any} emitters
   */
  setMaxListeners(count = defaults.maxListeners, ...emitters) {
    validateNumber(count, "setMaxListeners", 0);
    if (emitters.length === 0) defaults.maxListeners = count;
    for (const emitter of emitters) {
      if (typeof emitter?.setMaxListeners === "function") emitter.setMaxListeners(count);
      else {
        validateTarget(emitter, "eventTargets");
        targetLimits.set(emitter, count);
      }
    }
  },
  get defaultMaxListeners() {
    return defaults.maxListeners;
  },
  set defaultMaxListeners(count) {
    validateNumber(count, "defaultMaxListeners", 0);
    defaults.maxListeners = count;
  },
  get captureRejections() {
    return defaults.captureRejections;
  },
  set captureRejections(capture) {
    validateBoolean(capture, "EventEmitter.captureRejections");
    defaults.captureRejections = capture;
  },
};

Object.defineProperties(EventEmitter, Object.getOwnPropertyDescriptors(statics));
require("runtime/webidl").defineLazy(
  EventEmitter,
  "EventEmitterAsyncResource",
  () => require("node/async_hooks/emitter").EventEmitterAsyncResource,
  true,
);

module.exports = /** @type {typeof EventEmitter & typeof statics} */ (EventEmitter);

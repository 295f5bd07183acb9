// For `--explain`: says where `getStore()` does not find the store that the script may expect, and why.

const { currentContext } = require("runtime/async-context");
const EventEmitter = require("node/events");
const { currentFrames } = require("runtime/errors/stack");
const { currentSite, explain } = require("runtime/native");

/** @typedef {{ context: import("runtime/async-context").Context, site: string }} Place */

/** @type {WeakMap<object, string>} Where each storage last got a store. */
const lastUses = new WeakMap();
/** @type {WeakMap<object, Map<unknown, Place>>} Where each emitter last got a listener in a context, by event. */
const subscriptions = new WeakMap();
/** @type {{ event: unknown, added: Place | undefined, context: Place["context"] }[]} Innermost last. */
const emitting = [];

const here = () => (currentSite() ?? "").replace(/^.*\//, "");

/** Wraps the methods of every emitter, to know where a listener was added and who calls it. */
function watchEmitters() {
  const { prototype } = /** @type {any} */ (EventEmitter);
  const { emit, on } = prototype;
  const methods = {
    /** @type {(this: object, event: unknown, listener: unknown) => unknown} */
    on(event, listener) {
      const context = currentContext();
      if (context && currentFrames().length > 0) {
        const places = subscriptions.get(this) ?? new Map();
        subscriptions.set(this, places.set(event, { context, site: here() }));
      }
      return on.call(this, event, listener);
    },
    /** @type {(this: object, ...args: unknown[]) => unknown} */
    emit(...args) {
      const [event] = args;
      emitting.push({ event, added: subscriptions.get(this)?.get(event), context: currentContext() });
      try {
        return emit.apply(this, args);
      } finally {
        emitting.pop();
      }
    },
  };
  Object.assign(prototype, methods, { addListener: methods.on });
}

/** @param {object} storage */
function noteUse(storage) {
  lastUses.set(storage, here());
}

/** @param {object} storage */
function noteRead(storage) {
  const context = currentContext();
  const { event, added, context: ofEmit } = emitting.at(-1) ?? {};
  const expected = added?.context?.get(storage);
  const lastUse = lastUses.get(storage);
  if (added && context === ofEmit && expected !== undefined && expected !== context?.get(storage))
    explain("context.lost-in-listener", ["event", String(event), "site", added.site]);
  else if (lastUse !== undefined && !context?.has(storage)) explain("context.none", ["site", lastUse]);
}

watchEmitters();

module.exports = { noteRead, noteUse };

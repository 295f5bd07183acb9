const EventEmitter = require("node/events");
const { keepsEventNames } = require("node/events/emitter");

/** An emitter from a package may lack the method. @param {any} emitter @param {string} event @param {any} listener */
function prependListener(emitter, event, listener) {
  if (emitter.prependListener) emitter.prependListener(event, listener);
  else emitter.on(event, listener);
}

/** Reserves the places of a stream's usual events, which is the order that `eventNames` gives. @param {any} stream @param {string[]} names */
function reserveEvents(stream, names) {
  stream[keepsEventNames] = true;
  for (const name of names) stream._events[name] ??= undefined;
}

/** The ancestor of all streams. It knows only how to pipe `data` events. */
class Stream extends EventEmitter {
  /** @param {any} destination @param {{end?: boolean}} [options] */
  pipe(destination, options) {
    const source = /** @type {any} */ (this);
    let isOver = false;
    /** @param {() => void} finish */
    const firstOnly = (finish) => () => {
      if (isOver) return;
      isOver = true;
      finish();
    };
    /** @this {Stream} @param {unknown} error */
    function onError(error) {
      disconnect();
      if (EventEmitter.prototype.listenerCount.call(this, "error") === 0) this.emit("error", error);
    }
    /** @param {unknown} chunk */
    function onData(chunk) {
      if (destination.writable && destination.write(chunk) === false) source.pause?.();
    }
    function disconnect() {
      for (const [emitter, event, listener] of links) emitter.removeListener(event, listener);
    }

    /** @type {[any, string, Function][]} */
    const links = [
      [source, "data", onData],
      [destination, "drain", () => source.readable && source.resume?.()],
    ];
    if (!destination._isStdio && options?.end !== false) {
      links.push([source, "end", firstOnly(() => destination.end())]);
      links.push([source, "close", firstOnly(() => destination.destroy?.())]);
    }
    links.push([source, "error", onError], [destination, "error", onError]);
    links.push(
      [source, "end", disconnect],
      [source, "close", disconnect],
      [destination, "close", disconnect],
    );
    for (const [emitter, event, listener] of links) {
      if (event === "error") prependListener(emitter, event, listener);
      else emitter.on(event, listener);
    }
    destination.emit("pipe", source);
    return destination;
  }
}

module.exports = { Stream, prependListener, reserveEvents };

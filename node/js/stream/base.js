const EventEmitter = require("node/events");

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
      if (this.listenerCount("error") === 0) this.emit("error", error);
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
      emitter[event === "error" ? "prependListener" : "on"](event, listener);
    }
    destination.emit("pipe", source);
    return destination;
  }
}

module.exports = { Stream };

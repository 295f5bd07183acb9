// A socket's `onread` option: what it reads goes into the script's own buffer, and not into the stream.

/** @typedef {import("node/net/socket").Socket} Socket */

class OwnBuffer {
  /** @type {(Uint8Array | null)[]} What has been read, and has yet to fit. Null is the end. */
  #unread = [];
  #isPaused = false;
  #socket;
  #option;
  #buffer;

  /** @param {Socket} socket @param {any} option */
  constructor(socket, option) {
    this.#socket = socket;
    this.#option = option;
    this.#buffer = this.#nextBuffer();
  }

  /** @returns {Uint8Array} */
  #nextBuffer() {
    const { buffer } = this.#option;
    return typeof buffer === "function" ? buffer() : buffer;
  }

  /** @param {Uint8Array | null} data */
  take(data) {
    this.#unread.push(data);
    this.#deliver();
  }

  pause() {
    this.#isPaused = true;
    this.#socket._setReading(false);
  }

  resume() {
    if (!this.#isPaused) return;
    this.#isPaused = false;
    this.#socket._setReading(true);
    require("node/process/next-tick").nextTick(() => this.#deliver());
  }

  #deliver() {
    while (this.#unread.length > 0 && !this.#isPaused && !this.#socket.destroyed) {
      const data = this.#unread.shift();
      if (!data) return this.#socket._deliver(null);
      const target = this.#buffer;
      const length = Math.min(data.length, target.length);
      target.set(data.subarray(0, length));
      if (length < data.length) this.#unread.unshift(data.subarray(length));
      if (this.#option.callback.call(this.#socket, length, target) === false) this.pause();
      this.#buffer = this.#nextBuffer();
    }
  }
}

/**
 * As in Node, an option of the wrong shape is ignored.
 * @param {Socket} socket
 * @param {any} option
 */
function ownBufferFor(socket, option) {
  const hasBuffer = option.buffer instanceof Uint8Array || typeof option.buffer === "function";
  return hasBuffer && typeof option.callback === "function" ? new OwnBuffer(socket, option) : undefined;
}

module.exports = { OwnBuffer, ownBufferFor };

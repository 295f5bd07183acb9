// https://nodejs.org/api/http.html#class-httpincomingmessage

const { groupFields, mergeFields } = require("node/http/headers");
const { nextTick } = require("node/process/next-tick");
const { Readable } = require("node/stream/readable");

/** @typedef {import("node/stream/errors").Callback} Callback */

/** @param {string} message */
const connectionReset = (message) => Object.assign(new Error(message), { code: "ECONNRESET" });

/**
 * `_paused` means that the server holds the socket back until its responses have gone out.
 * @param {any} socket
 */
function resumeSocket(socket) {
  if (socket?.readable && !socket._paused) socket.resume();
}

class IncomingMessage extends Readable {
  /** @type {number | null} */
  httpVersionMajor = null;
  /** @type {number | null} */
  httpVersionMinor = null;
  /** @type {string | null} */
  httpVersion = null;
  complete = false;
  aborted = false;
  /** @type {boolean | null} */
  upgrade = null;
  /** @type {string[]} */
  rawHeaders = [];
  /** @type {string[]} */
  rawTrailers = [];
  /** @type {Record<string, any>} */
  headers = {};
  /** @type {Record<string, any>} */
  trailers = {};
  url = "";
  /** @type {string | null} */
  method = null;
  /** @type {number | null} */
  statusCode = null;
  /** @type {string | null} */
  statusMessage = null;
  /** Someone has begun to read the body. */
  _consuming = false;
  /** The rest of the body is thrown away. */
  _dumped = false;

  /** @param {any} socket */
  constructor(socket) {
    super({ highWaterMark: socket?.readableHighWaterMark });
    this.socket = this.client = socket;
    // No reading ahead until someone asks, so that `_read` tells whether the body is wanted.
    this._readableState.readingMore = true;
  }

  get connection() {
    return this.socket;
  }
  set connection(socket) {
    this.socket = socket;
  }
  get headersDistinct() {
    return groupFields(this.rawHeaders);
  }
  get trailersDistinct() {
    return groupFields(this.rawTrailers);
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    if (callback) this.on("timeout", callback);
    this.socket.setTimeout(ms);
    return this;
  }

  _read() {
    if (!this._consuming) this._readableState.readingMore = false;
    this._consuming = true;
    resumeSocket(this.socket);
  }

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit("aborted");
    }
    // A lost connection is no uncaught exception: the error goes only to those who listen.
    /** @param {unknown} reason */
    const report = (reason) => nextTick(() => callback(this.listenerCount("error") > 0 ? reason : null));
    const { socket } = this;
    if (!this.aborted || !socket || socket.destroyed) return report(error);
    socket.destroy(error);
    const stopWatching = require("node/stream/finished").finished(
      socket,
      (/** @type {any} */ socketError) => {
        stopWatching();
        report(socketError && socketError.code !== "ERR_STREAM_PREMATURE_CLOSE" ? socketError : error);
      },
    );
  }

  /** For `optimizeEmptyRequests`: the stream is over before it has begun, and emits nothing. */
  _dumpAndCloseReadable() {
    this._dumped = true;
    Object.assign(this._readableState, {
      ended: true,
      endEmitted: true,
      destroyed: true,
      closed: true,
      closeEmitted: true,
    });
  }

  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners("data");
    this.resume();
  }
}

/**
 * @param {IncomingMessage} message
 * @param {import("node/http/parser").Head} head
 * @param {boolean} [joinsDuplicates]
 */
function receiveHead(message, head, joinsDuplicates) {
  message.httpVersionMajor = head.majorVersion;
  message.httpVersionMinor = head.minorVersion;
  message.httpVersion = `${head.majorVersion}.${head.minorVersion}`;
  message.upgrade = head.upgrade;
  message.rawHeaders = head.headers;
  message.headers = mergeFields(head.headers, joinsDuplicates);
}

/** @param {IncomingMessage} message @param {unknown} chunk @param {any} socket */
function receiveBody(message, chunk, socket) {
  if (!message._dumped && !message.push(chunk)) socket.pause();
}

/** @param {IncomingMessage} message @param {string[]} trailers @param {any} socket */
function receiveEnd(message, trailers, socket) {
  message.complete = true;
  message.rawTrailers = trailers;
  message.trailers = mergeFields(trailers);
  message.push(null);
  resumeSocket(socket);
}

module.exports = { IncomingMessage, connectionReset, receiveBody, receiveEnd, receiveHead };

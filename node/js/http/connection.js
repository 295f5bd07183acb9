// One client's connection to an HTTP server: requests come in, and responses leave in the same order.

const { codedError } = require("node/errors");
const { lists } = require("node/http/headers");
const { connectionReset, receiveBody, receiveEnd, receiveHead } = require("node/http/incoming");
const { Parser } = require("node/http/parser");
const { STATUS_CODES } = require("node/http/vocabulary");
const native = require("node/native");
const { nextTick } = require("node/process/next-tick");
const { timeStamp } = require("runtime/native");

/** @typedef {import("node/http/incoming").IncomingMessage} IncomingMessage */
/** @typedef {import("node/http/response").ServerResponse} ServerResponse */

/** @type {Record<string, number>} */
const STATUS_FOR_ERROR = {
  HPE_HEADER_OVERFLOW: 431,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};

function refuseEncoding() {
  const message = "Changing the socket encoding is not allowed per RFC7230 Section 3.";
  throw codedError(Error, "ERR_HTTP_SOCKET_ENCODING", message);
}

class Connection {
  #server;
  #socket;
  #parser;
  #listeners;
  #onGone;
  /**
   * The newest request.
   * @type {any}
   */
  #request;
  /**
   * Those whose response has not finished. The first has the socket.
   * @type {[IncomingMessage, ServerResponse][]}
   */
  #exchanges = [];
  #requestCount = 0;
  /**
   * When the request that is arriving began, or undefined between requests.
   * @type {number | undefined}
   */
  #receivingSince = timeStamp();
  #awaitsNextRequest = false;
  /** The parser is being fed by the loop itself, with no JavaScript below it. */
  #isCalledByLoop = false;
  #hasFailed = false;

  /** @param {any} server @param {any} socket @param {() => void} onGone */
  constructor(server, socket, onGone) {
    this.#server = socket.server = server;
    this.#socket = socket;
    this.#onGone = onGone;
    this.#parser = socket.parser = new Parser(true, server, this);
    socket.setEncoding = refuseEncoding;
    this.#listeners = Object.entries({
      timeout: () => this.#onTimeout(),
      data: (/** @type {unknown} */ data) => this.#feed(data, false),
      error: (/** @type {unknown} */ error) => this.#hasFailed || this.#fail(error),
      end: () => this.#onEnd(),
      close: () => this.#onClose(),
      drain: () => this.#onDrain(),
      pause: () => socket._setReading?.(false),
      resume: () => (socket._paused ? socket.pause() : socket._setReading?.(!socket.isPaused())),
    });
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const [event, listener] of this.#listeners) socket.on(event, listener);
    socket._paused = false;
    // As in Node, reads go straight to the parser unless the program listens for them too.
    socket._intercept = (/** @type {unknown} */ data) => {
      if (socket.listenerCount("data") > 1) return false;
      this.#feed(data, true);
      return true;
    };
  }

  /** @param {unknown} data @param {boolean} isCalledByLoop */
  #feed(data, isCalledByLoop) {
    this.#isCalledByLoop = isCalledByLoop;
    const error = this.#parser.feed(data);
    if (this.#parser.isMidMessage) this.#receivingSince ??= timeStamp();
    if (error) this.#fail(error);
    else if (this.#parser.rest) this.#handOver();
  }

  // ---- From the parser ----

  /** @param {import("node/http/parser").Head} head @returns {"body" | "upgrade"} */
  onHead(head) {
    const server = this.#server;
    const socket = this.#socket;
    const request = (this.#request = this.#parser.incoming = new server._IncomingMessage(socket));
    receiveHead(request, head, server.joinDuplicateHeaders);
    request.method = head.method;
    request.url = head.path;
    if (this.#awaitsNextRequest) socket.setTimeout(server.timeout || 0);
    this.#awaitsNextRequest = false;
    request.upgrade &&= head.method === "CONNECT" || Boolean(server.shouldUpgradeCallback(request));
    if (request.upgrade) return "upgrade";

    // A client that sends requests and reads no responses must not fill the memory.
    if (!socket._paused && this.#isBackedUp()) {
      socket._paused = true;
      socket.pause();
    }
    const response = new server._ServerResponse(request, {
      highWaterMark: socket.writableHighWaterMark,
      rejectNonStandardBodyWrites: server.rejectNonStandardBodyWrites,
      uniqueHeaders: server.uniqueHeaders,
    });
    const { "content-length": length, "transfer-encoding": coding } = request.headers;
    if (server.optimizeEmptyRequests && length === undefined && coding === undefined)
      request._dumpAndCloseReadable();
    response.shouldKeepAlive = head.keepAlive;
    if (server.keepAliveTimeout) {
      const max = server.maxRequestsPerSocket > 0 ? `, max=${server.maxRequestsPerSocket}` : "";
      response._keepAliveTerms = `timeout=${Math.floor(server.keepAliveTimeout / 1000)}${max}`;
    }
    if (this.#exchanges.push([request, response]) === 1) response.assignSocket(socket);
    response.on("finish", () => this.#onResponseFinished(request, response));
    if (request.httpVersion !== "1.1" || !this.#answerSpecially(request, response))
      server.emit("request", request, response);
    return "body";
  }

  /**
   * HTTP/1.1's cases that are no plain `request` event.
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  #answerSpecially(request, response) {
    const server = this.#server;
    const { expect, host } = request.headers;
    const limit = server.maxRequestsPerSocket || Infinity;
    response.maxRequestsOnConnectionReached = ++this.#requestCount >= limit;
    if (host === undefined && server.requireHostHeader)
      response.writeHead(400, { Connection: "close" }).end();
    else if (this.#requestCount > limit) {
      server.emit("dropRequest", request, this.#socket);
      response.writeHead(503).end();
    } else if (lists(expect, "100-continue")) {
      response._owesContinue = true;
      if (server.emit("checkContinue", request, response)) return true;
      response.writeContinue();
      return false;
    } else if (expect === undefined) return false;
    else if (!server.emit("checkExpectation", request, response)) response.writeHead(417).end();
    return true;
  }

  /** @param {unknown} chunk */
  onBody(chunk) {
    receiveBody(this.#request, chunk, this.#socket);
    // In Node each piece of a body is a callback of its own, even within one read.
    if (this.#isCalledByLoop) native.drainQueues();
  }

  /** @param {string[]} trailers */
  onComplete(trailers) {
    this.#receivingSince = undefined;
    receiveEnd(this.#request, trailers, this.#socket);
  }

  // ---- From responses and the socket ----

  /** @param {IncomingMessage} request @param {ServerResponse} response */
  #onResponseFinished(request, response) {
    const socket = this.#socket;
    const { keepAliveTimeout, keepAliveTimeoutBuffer } = this.#server;
    this.#exchanges.shift();
    // An unread body must be skipped before the next request can be parsed.
    if (!request._consuming) request._dump();
    response.detachSocket(socket);
    const forget = () => this.#parser.incoming === request && (this.#parser.incoming = null);
    if (request.readableEnded) forget();
    else request.once("end", forget);
    nextTick(() => response._emitClose());
    if (response._last) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (this.#exchanges.length > 0) this.#exchanges[0][1].assignSocket(socket);
    else if (keepAliveTimeout && socket.setTimeout) {
      socket.setTimeout(keepAliveTimeout + keepAliveTimeoutBuffer);
      this.#awaitsNextRequest = true;
    }
    this.#resumeIfCaughtUp();
  }

  #isBackedUp() {
    const queued = this.#exchanges.reduce((sum, [, response]) => sum + response.outputSize, 0);
    return this.#socket.writableNeedDrain || queued >= this.#socket.writableHighWaterMark;
  }

  #resumeIfCaughtUp() {
    if (!this.#socket._paused || this.#isBackedUp()) return;
    this.#socket._paused = false;
    this.#socket.resume();
  }

  #onDrain() {
    this.#resumeIfCaughtUp();
    this.#socket._httpMessage?._onDrain();
  }

  #onTimeout() {
    const socket = this.#socket;
    const told = [this.#request?.complete ? undefined : this.#request, socket._httpMessage, this.#server];
    if (!told.map((emitter) => emitter?.emit("timeout", socket)).includes(true)) socket.destroy();
  }

  #onEnd() {
    const error = this.#parser.finish();
    const last = this.#exchanges.at(-1)?.[1];
    if (error) this.#fail(error);
    else if (last && this.#server.httpAllowHalfOpen) last._last = true;
    else this.#socket.end();
  }

  #onClose() {
    this.#parser.free();
    this.#socket.parser = null;
    for (const [request] of this.#exchanges.splice(0)) request.destroy(connectionReset("aborted"));
    this.#onGone();
  }

  /** @param {any} error */
  #fail(error) {
    const socket = this.#socket;
    this.#hasFailed = true;
    if (this.#server.emit("clientError", error, socket)) return;
    if (socket.writable && !socket._httpMessage?._headerSent) {
      const status = STATUS_FOR_ERROR[error.code] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  /** After an upgrade or a CONNECT the socket is the program's. */
  #handOver() {
    const socket = this.#socket;
    const event = this.#request.method === "CONNECT" ? "connect" : "upgrade";
    for (const [name, listener] of this.#listeners) socket.removeListener(name, listener);
    socket._intercept = socket.parser = null;
    delete socket.setEncoding;
    socket.readableFlowing = null;
    this.#onGone();
    if (!this.#server.emit(event, this.#request, socket, this.#parser.rest)) socket.destroy();
  }

  // ---- From the server ----

  close() {
    this.#socket.destroy();
  }

  closeIfIdle() {
    const isReceiving = this.#receivingSince !== undefined || this.#parser.isMidMessage;
    if (!isReceiving && this.#socket._httpMessage?.finished !== false) this.close();
  }

  failIfTooSlow() {
    if (this.#receivingSince === undefined || this.#hasFailed) return;
    const { headersTimeout, requestTimeout } = this.#server;
    const hasHead = this.#request?.complete === false;
    const limit = Math.min((!hasHead && headersTimeout) || Infinity, requestTimeout || Infinity);
    if (timeStamp() - this.#receivingSince <= limit) return;
    this.#fail(codedError(Error, "ERR_HTTP_REQUEST_TIMEOUT", "Request timeout"));
  }
}

module.exports = { Connection };

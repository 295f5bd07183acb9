// A client request's time on its socket: it reads the response, then gives the socket back or closes it.

const { currentContext, runInContext } = require("runtime/async-context");
const {
  IncomingMessage,
  connectionReset,
  receiveBody,
  receiveEnd,
  receiveHead,
} = require("node/http/incoming");
const { Parser } = require("node/http/parser");
const { nextTick } = require("node/process/next-tick");

class Exchange {
  #request;
  #socket;
  #parser;
  /**
   * The message being read, which may be an interim response.
   * @type {any}
   */
  #message;
  #listeners = {
    error: (/** @type {unknown} */ error) => this.#onError(error),
    data: (/** @type {unknown} */ data) => this.#onData(data),
    end: () => this.#onEnd(),
    close: () => this.#onClose(),
    drain: () => this.#request._onDrain(),
  };
  #onResponseTimeout = () => this.#request.res.emit("timeout");

  /** @param {any} request @param {any} socket */
  constructor(request, socket) {
    this.#request = request;
    this.#socket = socket;
    this.#parser = new Parser(false, request, this);
    // A socket that is used again still reads in the async context of its first request.
    const context = currentContext();
    for (const [event, listener] of Object.entries(this.#listeners))
      Reflect.set(this.#listeners, event, (/** @type {unknown} */ value) =>
        runInContext(context, () => listener(value)),
      );
  }

  start() {
    const request = this.#request;
    const socket = this.#socket;
    request.socket = socket;
    socket._httpMessage = request;
    socket.parser = this.#parser;
    for (const [event, listener] of Object.entries(this.#listeners)) socket.on(event, listener);
    for (let corks = request.writableCorked; corks > 0; corks--) socket.cork();
    if (request.timeout !== undefined || request.agent?.options?.timeout) request._listenForTimeout();
    request.emit("socket", socket);
    request._flush();
  }

  /** @param {string[]} events */
  #stopListening(events = Object.keys(this.#listeners)) {
    for (const event of events) this.#socket.removeListener(event, Reflect.get(this.#listeners, event));
  }

  // ---- From the parser ----

  /** @param {import("node/http/parser").Head} head @returns {"body" | "no-body" | "upgrade"} */
  onHead(head) {
    const request = this.#request;
    const response = (this.#message = this.#parser.incoming = new IncomingMessage(this.#socket));
    receiveHead(response, head, request.joinDuplicateHeaders);
    response.statusCode = head.status;
    response.statusMessage = head.reason;
    if (request.res) {
      // A second response to one request: the server cannot be trusted with another.
      this.#socket.destroy();
      return "body";
    }
    response.upgrade ||= request.method === "CONNECT";
    if (head.status < 200 && head.status !== 101 && !response.upgrade) {
      if (head.status === 100) request.emit("continue");
      const {
        statusCode,
        statusMessage,
        httpVersion,
        httpVersionMajor,
        httpVersionMinor,
        headers,
        rawHeaders,
      } = response;
      const version = { httpVersion, httpVersionMajor, httpVersionMinor };
      request.emit("information", { statusCode, statusMessage, ...version, headers, rawHeaders });
      return "no-body";
    }
    request.res = response;
    if (response.upgrade) return "upgrade";

    request.shouldKeepAlive &&= head.keepAlive;
    Object.assign(response, { req: request }).on("end", () => this.#onResponseEnd());
    this.#socket.on("timeout", this.#onResponseTimeout);
    if (request.aborted || !request.emit("response", response)) response._dump();
    return request.method === "HEAD" ? "no-body" : "body";
  }

  /** @param {unknown} chunk */
  onBody(chunk) {
    receiveBody(this.#message, chunk, this.#socket);
  }

  /** @param {string[]} trailers */
  onComplete(trailers) {
    receiveEnd(this.#message, trailers, this.#socket);
  }

  // ---- From the socket ----

  /** @param {unknown} data */
  #onData(data) {
    const error = this.#parser.feed(data);
    if (error) {
      this.#stopListening(["data", "end"]);
      this.#socket.destroy();
      this.#report(error);
    } else if (this.#parser.rest) this.#handOver();
    else if (this.#request.res?.complete) this.#stopListening(["data", "end"]);
  }

  /** @param {unknown} error */
  #report(error) {
    this.#socket._hadError = true;
    this.#request.emit("error", error);
  }

  #reportIfUnanswered() {
    if (!this.#request.res && !this.#socket._hadError) this.#report(connectionReset("socket hang up"));
  }

  /** @param {unknown} error */
  #onError(error) {
    this.#report(error);
    this.#parser.finish();
    this.#stopListening(["data", "end"]);
  }

  #onEnd() {
    this.#reportIfUnanswered();
    this.#parser.finish();
    this.#socket.destroy();
  }

  #onClose() {
    const request = this.#request;
    request.destroyed = true;
    if (request.res?.complete === false) request.res.destroy(connectionReset("aborted"));
    this.#reportIfUnanswered();
    request._emitClose();
  }

  #stopListeningForTimeouts() {
    this.#socket.removeListener("timeout", this.#onResponseTimeout);
    if (this.#request.timeoutCb) this.#socket.removeListener("timeout", this.#request.timeoutCb);
  }

  #onResponseEnd() {
    const request = this.#request;
    const socket = this.#socket;
    this.#stopListeningForTimeouts();
    if (!request.shouldKeepAlive) {
      if (socket.writable) (socket.destroySoon ?? socket.end).call(socket);
    } else if (request.res.aborted || request.closed) return;
    else if (request.writableFinished) this.#release();
    else request.once("finish", () => request.destroyed || this.#release());
  }

  /** Frees the socket a tick later, so that the response's `end` listeners can ask for it again. */
  #release() {
    const request = this.#request;
    this.#stopListening();
    this.#socket.parser = null;
    this.#socket.setTimeout?.(0);
    request.destroyed = true;
    request.res.socket = null;
    nextTick(() => {
      request._emitClose();
      this.#socket.emit("free");
    });
  }

  /** After an upgrade or a CONNECT the socket is the program's. */
  #handOver() {
    const request = this.#request;
    const socket = this.#socket;
    const event = request.method === "CONNECT" ? "connect" : "upgrade";
    if (request.listenerCount(event) === 0) return void socket.destroy();
    this.#stopListening();
    this.#stopListeningForTimeouts();
    socket.parser = null;
    socket.emit("agentRemove");
    socket._httpMessage = socket.readableFlowing = null;
    request.emit(event, request.res, socket, this.#parser.rest);
    request._emitClose();
  }
}

module.exports = { Exchange };

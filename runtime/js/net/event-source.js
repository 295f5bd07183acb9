// Server-sent events. Like an open socket, a connection that waits does not keep its tab busy.
// https://html.spec.whatwg.org/#the-eventsource-interface

const native = require("runtime/native");
const { exec } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { defineInterface, domException, failedTo, requireArguments, toDictionary } = require("runtime/webidl");
const { dispatch, fireEvent } = require("runtime/events/dispatch");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { createMessageEvent } = require("runtime/messaging/message-event");
const { isomorphicDecode } = require("runtime/files/bytes");
const { EventStreamParser } = require("runtime/net/event-stream-parser");
const { printFailure } = require("runtime/net/failure");
const { getHeader } = require("runtime/net/header-list");
const { extractMimeType } = require("runtime/net/mime-type");

const CONNECTING = 0;
const OPEN = 1;
const CLOSED = 2;

/** Chromium's. A `retry` field changes it. */
const DEFAULT_RECONNECTION_MS = 3000;
const MAX_RECONNECTION_MS = 2 ** 31 - 1;

class EventSource extends EventTarget {
  #url;
  #withCredentials;
  #state = CONNECTING;
  #lastEventId = "";
  #reconnectionMs = DEFAULT_RECONNECTION_MS;
  #request = 0;
  /** @type {number | undefined} */
  #reconnection;

  /** @param {string} url */
  constructor(url, init = undefined) {
    requireArguments(arguments.length, 1, "EventSource");
    super();
    const href = native.resolveUrl(`${url}`, settings.baseUrl(), settings.encoding);
    this.#withCredentials = !!toDictionary(init, "EventSource").withCredentials;
    if (href === undefined)
      throw domException("SyntaxError", `${failedTo("EventSource")}: The URL '${url}' is invalid.`);
    this.#url = href;
    this.#connect();
  }

  get url() {
    return this.#url;
  }
  get withCredentials() {
    return this.#withCredentials;
  }
  get readyState() {
    return this.#state;
  }

  close() {
    this.#stop();
  }

  #stop() {
    this.#state = CLOSED;
    native.abortRequest(this.#request);
    if (this.#reconnection !== undefined) native.cancelTask(this.#reconnection);
  }

  #connect() {
    /** @type {import("runtime/net/header-list").HeaderList} */
    const headers = [["accept", "text/event-stream"]];
    if (this.#lastEventId)
      headers[1] = ["last-event-id", isomorphicDecode(native.encodeUtf8(this.#lastEventId))];
    const credentials = this.#withCredentials ? "include" : "same-origin";
    this.#reconnection = undefined;
    this.#request = native.request(
      { url: this.#url, headers, credentials, initiator: "event-source" },
      (head) => this.#receiveHead(head),
    );
  }

  /** @param {native.ResponseHead | native.Failure} head */
  #receiveHead(head) {
    if (head.error !== undefined) {
      // Trying again helps only when the server could not be reached.
      if (!exec(/^https?:/, this.#url) || exec(/CORS|Access-Control/, head.error))
        return this.#fail(head.error);
      printFailure(this.#url, head.error);
      return this.#reestablish();
    }
    if (head.status !== 200) return this.#fail(`the status is ${head.status}`);
    const type = extractMimeType(getHeader(head.headers, "content-type"))?.essence ?? "";
    if (type !== "text/event-stream") return this.#fail(`its type is "${type}", not "text/event-stream"`);

    const origin = native.parseUrl(head.url)?.origin;
    const parser = new EventStreamParser(this.#lastEventId, {
      lastEventId: (id) => (this.#lastEventId = id),
      retry: (ms) => (this.#reconnectionMs = ms < MAX_RECONNECTION_MS ? ms : MAX_RECONNECTION_MS),
      message: (name, data) => {
        if (this.#state === OPEN)
          dispatch(this, createMessageEvent(name, data, undefined, origin, null, this.#lastEventId));
      },
    });
    this.#state = OPEN;
    fireEvent(this, "open");
    this.#readNext(parser);
  }

  /** @param {EventStreamParser} parser */
  #readNext(parser) {
    /** @param {native.Chunk | native.Failure} chunk */
    const receive = (chunk) => {
      if (chunk.error === undefined) parser.feed(chunk.bytes);
      else printFailure(this.#url, chunk.error);
      if (chunk.error !== undefined || chunk.done) this.#reestablish();
      else this.#readNext(parser);
    };
    if (this.#state === OPEN) native.readBody(this.#request, false, receive, false);
  }

  #reestablish() {
    if (this.#state === CLOSED) return;
    this.#state = CONNECTING;
    const connect = () => this.#connect();
    this.#reconnection = native.queueTaskAfter(
      "networking",
      "reconnect",
      this.#reconnectionMs,
      connect,
      false,
    );
    fireEvent(this, "error");
  }

  /** @param {string} cause */
  #fail(cause) {
    printFailure(this.#url, cause);
    this.#stop();
    fireEvent(this, "error");
  }
}
defineInterface(EventSource, { CONNECTING, OPEN, CLOSED });
defineEventHandlers(EventSource.prototype, ["open", "message", "error"]);

module.exports = { EventSource };

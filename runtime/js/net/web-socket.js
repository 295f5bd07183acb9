// The page's end of a WebSocket. The handshake and the frames are the browser process's.
// https://websockets.spec.whatwg.org/#the-websocket-interface

const native = require("runtime/native");
const { indexOf, slice } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { bytesOf, defineInterface, domException, failedTo, isObject } = require("runtime/webidl");
const { requireArguments, toSequence } = require("runtime/webidl");
const { dispatch, dispatchTrusted, fireEvent } = require("runtime/events/dispatch");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { createMessageEvent } = require("runtime/messaging/message-event");
const { blobBytes, createBlob, isBlob } = require("runtime/files/blob");
const { CloseEvent } = require("runtime/net/close-event");
const { isToken } = require("runtime/net/http-syntax");
const { urlForDisplay } = require("runtime/url/for-display");
const { print } = require("runtime/console/browser-messages");

const CONNECTING = 0;
const OPEN = 1;
const CLOSING = 2;
const CLOSED = 3;

const NORMAL_CLOSURE = 1000;
const ABNORMAL_CLOSURE = 1006;
const MAX_REASON_BYTES = 123;

/** @param {string} why */
const syntaxError = (why) => domException("SyntaxError", `${failedTo("WebSocket")}: ${why}`);

/** @param {string} input */
function toSocketUrl(input) {
  let url = native.parseUrl(input, settings.baseUrl());
  if (url?.protocol === "http:" || url?.protocol === "https:")
    url = native.parseUrl(`ws${slice(url.href, 4)}`);
  if (!url) throw syntaxError(`The URL '${input}' is invalid.`);
  if (url.protocol !== "ws:" && url.protocol !== "wss:") {
    throw syntaxError(
      `The URL's scheme must be 'http', 'https', 'ws' or 'wss', not '${slice(url.protocol, 0, -1)}'.`,
    );
  }
  if (indexOf(url.href, "#") >= 0) throw syntaxError("The URL of a WebSocket cannot have a fragment.");
  return url;
}

/** @param {any} value */
function toProtocols(value) {
  const isList = isObject(value) && Symbol.iterator in value;
  const protocols = isList ? toSequence(value, "WebSocket", (item) => `${item}`) : [`${value}`];
  for (let i = 0; i < protocols.length; i++) {
    if (!isToken(protocols[i])) throw syntaxError(`The subprotocol '${protocols[i]}' is invalid.`);
    for (let j = 0; j < i; j++) {
      if (protocols[j] === protocols[i])
        throw syntaxError(`The subprotocol '${protocols[i]}' is duplicated.`);
    }
  }
  return protocols;
}

class WebSocket extends EventTarget {
  #url;
  #socket;
  #state = CONNECTING;
  #protocol = "";
  #extensions = "";
  #binaryType = "blob";
  #bufferedAmount = 0;
  #closedWhileConnecting = false;

  /**
   * @param {string} url
   * @param {unknown} protocols
   */
  constructor(url, protocols = []) {
    requireArguments(arguments.length, 1, "WebSocket");
    super();
    this.#url = toSocketUrl(`${url}`);
    this.#socket = native.openSocket(this.#url.href, toProtocols(protocols), (event) => this.#receive(event));
  }

  get url() {
    return this.#url.href;
  }
  get readyState() {
    return this.#state;
  }
  get bufferedAmount() {
    return this.#bufferedAmount;
  }
  /** None is ever offered to the server. */
  get extensions() {
    return this.#extensions;
  }
  get protocol() {
    return this.#protocol;
  }

  get binaryType() {
    return this.#binaryType;
  }
  set binaryType(value) {
    const type = `${value}`;
    if (type === "blob" || type === "arraybuffer") this.#binaryType = type;
  }

  /** @param {unknown} data */
  send(data) {
    requireArguments(arguments.length, 1, "WebSocket.send");
    const message = isBlob(data) ? blobBytes(data) : (bytesOf(data) ?? `${data}`);
    if (this.#state === CONNECTING) {
      throw domException("InvalidStateError", `${failedTo("WebSocket.send")}: Still in CONNECTING state.`);
    }
    this.#bufferedAmount += (typeof message === "string" ? native.encodeUtf8(message) : message).length;
    if (this.#state === OPEN) native.sendToSocket(this.#socket, message);
    else if (native.scope !== "node") print("error", "WebSocket is already in CLOSING or CLOSED state.");
  }

  /** @type {(code?: number, reason?: string) => void} */
  close(code = undefined, reason = "") {
    const status = code === undefined ? undefined : Math.round(+code);
    const text = `${reason}`;
    if (status !== undefined && status !== NORMAL_CLOSURE && !(status >= 3000 && status <= 4999)) {
      const why = `The close code must be either 1000, or between 3000 and 4999. ${status} is neither.`;
      throw domException("InvalidAccessError", `${failedTo("WebSocket.close")}: ${why}`);
    }
    if (native.encodeUtf8(text).length > MAX_REASON_BYTES) {
      const why = `The close reason must not be greater than ${MAX_REASON_BYTES} UTF-8 bytes.`;
      throw domException("SyntaxError", `${failedTo("WebSocket.close")}: ${why}`);
    }
    if (this.#state >= CLOSING) return;
    this.#closedWhileConnecting = this.#state === CONNECTING;
    this.#state = CLOSING;
    native.closeSocket(this.#socket, status ?? (text === "" ? undefined : NORMAL_CLOSURE), text);
  }

  /** @param {native.SocketEvent} event */
  #receive(event) {
    if (event.kind === "sent") {
      this.#bufferedAmount -= event.length;
    } else if (event.kind === "close") {
      this.#closed(event);
    } else if (event.kind === "open") {
      if (this.#state !== CONNECTING) return;
      this.#state = OPEN;
      this.#protocol = event.protocol;
      fireEvent(this, "open");
    } else if (this.#state === OPEN) {
      const data = event.kind === "text" ? event.text : this.#toBinary(event.bytes);
      dispatch(this, createMessageEvent("message", data, undefined, this.#url.origin));
    }
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  #toBinary(bytes) {
    return this.#binaryType === "blob" ? createBlob(bytes, "") : bytes.buffer;
  }

  /** @param {native.SocketEvent & { kind: "close" }} event */
  #closed({ code, reason, clean, error }) {
    this.#state = CLOSED;
    const failure = this.#closedWhileConnecting
      ? "it was closed before the connection was established"
      : error;
    if (failure === undefined) {
      dispatchTrusted(
        this,
        new CloseEvent("close", { code, reason, wasClean: clean && code !== ABNORMAL_CLOSURE }),
      );
      return;
    }
    if (native.scope !== "node")
      print("error", `WebSocket connection to '${urlForDisplay(this.#url.href)}' failed: ${failure}`);
    fireEvent(this, "error");
    dispatchTrusted(this, new CloseEvent("close", { code: ABNORMAL_CLOSURE }));
  }
}
defineInterface(WebSocket, { CONNECTING, OPEN, CLOSING, CLOSED });
defineEventHandlers(WebSocket.prototype, ["open", "message", "error", "close"]);

module.exports = { WebSocket };

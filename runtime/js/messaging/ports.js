// https://html.spec.whatwg.org/multipage/web-messaging.html#channel-messaging
//
// A port's queue lives in Rust, where it can move to another thread with its messages.

const {
  closePort,
  createPortPair,
  ownsPort,
  postToPort,
  privateSymbol,
  startPort,
} = require("runtime/native");
const { includes } = require("runtime/intrinsics");
const {
  INTERNAL,
  defineInterface,
  domException,
  illegalInvocation,
  requireArguments,
  requireInternal,
} = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers, getHandler, setHandler } = require("runtime/events/handlers");
const { receiversFor } = require("runtime/messaging/message-event");
const { transferListOf } = require("runtime/messaging/clone");

const ID = /** @type {any} */ (privateSymbol("port id"));
const STARTED = /** @type {any} */ (privateSymbol("port is started"));

/** @type {(port: any) => number} */
function idOf(port) {
  const id = port?.[ID];
  if (id === undefined) throw illegalInvocation();
  return id;
}

/** @param {any} port */
function start(port) {
  const id = idOf(port);
  if (port[STARTED] || !ownsPort(id)) return;
  port[STARTED] = true;
  startPort(id, ...receiversFor(port));
}

class MessagePort extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  /**
   * @param {unknown} message
   * @param {unknown} options
   */
  postMessage(message, options = undefined) {
    const where = "MessagePort.postMessage";
    const id = idOf(this);
    requireArguments(arguments.length, 1, where);
    const transfer = options === undefined ? undefined : transferListOf(options, where);
    if (transfer && includes(transfer, this)) {
      throw domException("DataCloneError", "A port cannot be transferred through itself.");
    }
    postToPort(id, message, transfer);
  }

  start() {
    start(this);
  }

  close() {
    if (ownsPort(idOf(this))) closePort(idOf(this));
  }

  get onmessage() {
    return getHandler(this, "message");
  }
  /** Unlike `addEventListener`, this starts the port. */
  set onmessage(value) {
    start(this);
    setHandler(this, "message", value);
  }
}
defineInterface(MessagePort);
defineEventHandlers(MessagePort.prototype, ["messageerror"]);

/** @param {number} id */
function adoptPort(id) {
  const port = new MessagePort(INTERNAL);
  /** @type {any} */ (port)[ID] = id;
  return port;
}

/** @param {any} transferable */
function portIdOf(transferable) {
  const id = transferable[ID];
  if (id === undefined)
    throw domException("DataCloneError", "A value in the transfer list is not transferable.");
  if (!ownsPort(id))
    throw domException("DataCloneError", "A port in the transfer list is closed or already transferred.");
  return /** @type {number} */ (id);
}

class MessageChannel {
  #port1;
  #port2;

  constructor() {
    const ids = createPortPair();
    this.#port1 = adoptPort(ids[0]);
    this.#port2 = adoptPort(ids[1]);
  }

  get port1() {
    return this.#port1;
  }
  get port2() {
    return this.#port2;
  }
}
defineInterface(MessageChannel);

module.exports = { MessageChannel, MessagePort, adoptPort, portIdOf };

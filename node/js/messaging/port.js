// Node's MessagePort. It delivers, and keeps the loop alive, while it has a listener. Closing either end closes both.
// https://nodejs.org/api/worker_threads.html#class-messageport

const { codedError, missingArgs } = require("node/errors");
const { LISTENERS_CHANGED, NodeEventTarget } = require("node/messaging/node-event-target");
const { cloneError, refuseIfUncloneable, toTransferList } = require("node/messaging/transfer");
const { keepAlive, nextTick, queueClose } = require("node/native");
const { bindToContext, currentContext } = require("runtime/async-context");
const { dispatch, fireEvent } = require("runtime/events/dispatch");
const { defineEventHandlers, getHandler, setHandler } = require("runtime/events/handlers");
const { hasListeners } = require("runtime/events/listeners");
const { LISTENER_ADDED } = require("runtime/events/slots");
const { createMessageEvent } = require("runtime/messaging/message-event");
const { SERIALIZE } = require("runtime/messaging/slots");
const native = require("runtime/native");
const { defineInterface, illegalInvocation } = require("runtime/webidl");

/** @type {WeakMap<object, PortState>} */
const states = new WeakMap();

/** One port's side of its queue in Rust. */
class PortState {
  isReferenced = false;
  isClosed = false;
  /** @type {PortState | undefined} Known only while both ends are where they were made. */
  peer;
  #context = currentContext();
  #isListening = false;
  #isPeerClosed = false;
  #isDelivering = false;

  /**
   * @param {any} port
   * @param {number} id
   * @param {boolean} isHidden No script sees it, so its closing needs no events.
   */
  constructor(port, id, isHidden) {
    this.port = port;
    this.id = id;
    this.isHidden = isHidden;
    if (isHidden) return;
    native.watchPort(id, () => {
      this.#isPeerClosed = true;
      this.#closeIfOver();
    });
  }

  /** @param {boolean} wanted */
  setReferenced(wanted) {
    if (this.isReferenced === wanted || this.isClosed) return;
    this.isReferenced = wanted;
    keepAlive(wanted ? 1 : -1);
  }

  start() {
    const fail = () =>
      dispatch(
        this.port,
        createMessageEvent("messageerror", cloneError("Unable to deserialize cloned data.")),
      );
    if (!this.isClosed)
      native.startPort(this.id, bindToContext(this.deliver.bind(this), this.#context), fail);
  }

  followListeners() {
    const isListening = hasListeners(this.port, "message");
    if (isListening === this.#isListening) return;
    this.#isListening = isListening;
    this.setReferenced(isListening);
    if (isListening) this.start();
    else native.stopPort(this.id);
  }

  /** @param {unknown} data @param {object[]} ports */
  deliver(data, ports) {
    this.#isDelivering = true;
    dispatch(this.port, createMessageEvent("message", data, ports));
    this.#isDelivering = false;
    if (!this.isClosed) {
      this.followListeners();
      return this.#closeIfOver();
    }
    // As in Node, a port that its own listener closes still delivers what it has.
    for (let left = native.messagesAtPort(this.id) ?? 0; left > 0; left--) {
      const message = native.takeFromPort(this.id);
      if (message) dispatch(this.port, createMessageEvent("message", ...message));
    }
    native.closePort(this.id);
  }

  take() {
    const message = this.isClosed ? undefined : native.takeFromPort(this.id);
    this.#closeIfOver();
    return message;
  }

  #closeIfOver() {
    if (this.#isPeerClosed && !native.messagesAtPort(this.id)) this.close();
  }

  /** Also for a port that has been transferred away. */
  close() {
    if (this.isClosed) return;
    this.setReferenced(false);
    this.isClosed = true;
    if (!this.#isDelivering) native.closePort(this.id);
    if (!this.isHidden) queueClose("port-close", () => fireEvent(this.port, "close"));
  }
}

/** @param {any} port */
function stateOf(port) {
  const state = states.get(port);
  if (!state) throw illegalInvocation();
  return state;
}

/** @param {any[]} transferred */
function noteTransferred(transferred) {
  for (const item of transferred) states.get(item)?.close();
}

class Port extends NodeEventTarget {
  /** @param {unknown} message @param {unknown} options */
  postMessage(message, options = undefined) {
    const { id, peer } = stateOf(this);
    if (arguments.length === 0) throw missingArgs("message");
    const transfer = toTransferList(options);
    if (transfer.includes(this)) throw cloneError("Transfer list contains source port");
    refuseIfUncloneable(message);
    native.postToPort(id, message, transfer);
    noteTransferred(transfer);
    if (!peer || !transfer.includes(peer.port)) return;
    const warning = "The target port was posted to itself, and the communication channel was lost";
    require("node/process").emitWarning(warning);
    this.close();
  }

  start() {
    stateOf(this).start();
  }

  /** @param {unknown} [callback] */
  close(callback) {
    if (typeof callback === "function") this.once("close", callback);
    stateOf(this).close();
  }

  ref() {
    stateOf(this).setReferenced(true);
  }

  unref() {
    stateOf(this).setReferenced(false);
  }

  hasRef() {
    return stateOf(this).isReferenced;
  }

  get onmessage() {
    return getHandler(this, "message");
  }
  set onmessage(value) {
    setHandler(this, "message", value);
    this[LISTENERS_CHANGED]();
  }

  [LISTENERS_CHANGED]() {
    stateOf(this).followListeners();
  }

  /** @param {number} depth @param {object} options @param {Function} inspect */
  [Symbol.for("nodejs.util.inspect.custom")](depth, options, inspect) {
    const state = states.get(this);
    if (!state || depth < 0) return "[MessagePort]";
    const fields = state.isClosed ? { active: false } : { active: true, refed: state.isReferenced };
    return `MessagePort [EventTarget] ${inspect(fields, options)}`;
  }
}
Reflect.set(Port.prototype, SERIALIZE, () => {
  throw cloneError("Object that needs transfer was found in message but not listed in transferList");
});
Reflect.set(Port.prototype, LISTENER_ADDED, Port.prototype[LISTENERS_CHANGED]);
defineEventHandlers(Port.prototype, ["messageerror"]);

/** The public constructor, which only tells what is a port. */
function MessagePort() {
  throw codedError(TypeError, "ERR_CONSTRUCT_CALL_INVALID", "Constructor cannot be called");
}
MessagePort.prototype = Port.prototype;
Object.defineProperty(Port.prototype, "constructor", { value: MessagePort });
defineInterface(MessagePort);

/** @param {number} id */
function adoptPort(id, isHidden = false) {
  const port = new Port();
  states.set(port, new PortState(port, id, isHidden));
  return port;
}

/** @param {object} transferable */
function portIdOf(transferable) {
  const state = states.get(transferable);
  if (!state) throw cloneError("Found invalid object in transferList");
  if (state.isClosed || !native.ownsPort(state.id))
    throw cloneError("MessagePort in transfer list is already detached");
  // `structuredClone` does not say what it has transferred.
  if (state.isReferenced) nextTick(() => native.ownsPort(state.id) || state.close());
  return state.id;
}

function createPorts({ areHidden = false } = {}) {
  const [first, second] = native.createPortPair().map((id) => adoptPort(id, areHidden));
  [stateOf(first).peer, stateOf(second).peer] = [stateOf(second), stateOf(first)];
  return [first, second];
}

/** @param {any} port */
function receiveMessageOnPort(port) {
  const state = states.get(port);
  if (!state)
    throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", 'The "port" argument must be a MessagePort instance');
  const taken = state.take();
  return taken && { message: taken[0] };
}

/** @param {any} port */
function moveMessagePortToContext(port) {
  if (states.get(port)?.isClosed)
    throw codedError(Error, "ERR_CLOSED_MESSAGE_PORT", "Cannot send data on closed MessagePort");
  throw require("node/absent").notImplemented("worker_threads.moveMessagePortToContext");
}

module.exports = {
  MessagePort,
  Port,
  adoptPort,
  createPorts,
  moveMessagePortToContext,
  noteTransferred,
  portIdOf,
  receiveMessageOnPort,
};

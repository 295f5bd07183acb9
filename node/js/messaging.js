// Node's version of MessagePort and BroadcastChannel: one that listens keeps the process alive.
// https://nodejs.org/api/worker_threads.html#class-messageport

const { keepAlive, queueClose, startImmediate } = require("node/native");
const { fireEvent } = require("runtime/events/dispatch");
const { LISTENER_ADDED } = require("runtime/events/slots");
const broadcast = require("runtime/messaging/broadcast-channel");
const ports = require("runtime/messaging/ports");

const { MessagePort } = ports;
const closeWebPort = MessagePort.prototype.close;

const referenced = new WeakSet();
const closed = new WeakSet();
const peers = new WeakMap();
/** For each listener given to `on`, the event listener that hands it the bare data. */
const unwrappers = new WeakMap();

/**
 * @template {object} Channel
 * @param {Channel} channel
 * @param {boolean} wanted
 */
function setReferenced(channel, wanted) {
  if (referenced.has(channel) === wanted || (wanted && closed.has(channel))) return channel;
  if (wanted) referenced.add(channel);
  else referenced.delete(channel);
  keepAlive(wanted ? 1 : -1);
  return channel;
}

/**
 * A port whose other end has closed follows it, once a whole poll phase has let it read what was sent.
 * @param {{ close(): void }} port
 */
function closeAfterReading(port) {
  startImmediate(() => startImmediate(() => port.close()));
}

/** @param {Function} listener */
function unwrapperFor(listener) {
  if (!unwrappers.has(listener)) {
    unwrappers.set(listener, (/** @type {any} */ event) => listener.call(event.target, event.data));
  }
  return unwrappers.get(listener);
}

/** @type {ThisType<any> & Record<PropertyKey, (...args: any[]) => unknown>} */
const portMethods = {
  on(type, listener) {
    this.addEventListener(type, unwrapperFor(listener));
    return this;
  },
  once(type, listener) {
    this.addEventListener(type, unwrapperFor(listener), { once: true });
    return this;
  },
  off(type, listener) {
    this.removeEventListener(type, unwrapperFor(listener));
    return this;
  },
  ref() {
    setReferenced(this, true);
  },
  unref() {
    setReferenced(this, false);
  },
  hasRef() {
    return referenced.has(this);
  },
  close() {
    if (closed.has(this)) return;
    closed.add(this);
    closeWebPort.call(this);
    setReferenced(this, false);
    queueClose("port-close", () => fireEvent(this, "close"));
    if (referenced.has(peers.get(this))) closeAfterReading(peers.get(this));
  },
};
Object.assign(MessagePort.prototype, portMethods, {
  addListener: portMethods.on,
  removeListener: portMethods.off,
});

/**
 * @this {{ start(): void, close(): void }}
 * @param {string} type
 */
function startOnFirstListener(type) {
  if (type !== "message") return;
  this.start();
  setReferenced(this, true);
  if (closed.has(peers.get(this))) closeAfterReading(this);
}
Reflect.set(MessagePort.prototype, LISTENER_ADDED, startOnFirstListener);

class MessageChannel extends ports.MessageChannel {
  constructor() {
    super();
    peers.set(this.port1, this.port2).set(this.port2, this.port1);
  }
}

class BroadcastChannel extends broadcast.BroadcastChannel {
  /** @param {string} name */
  constructor(name) {
    super(name);
    this.ref();
  }

  ref() {
    return setReferenced(this, true);
  }

  unref() {
    return setReferenced(this, false);
  }

  close() {
    super.close();
    closed.add(this.unref());
  }
}

module.exports = { BroadcastChannel, MessageChannel, MessagePort };

// Node's version of MessageChannel and BroadcastChannel: one that listens keeps the process alive.
// https://nodejs.org/api/worker_threads.html#class-broadcastchannel

const { codedError, missingArgs } = require("node/errors");
const { MessagePort, createPorts } = require("node/messaging/port");
const { keepAlive } = require("node/native");
const broadcast = require("runtime/messaging/broadcast-channel");
const { domException } = require("runtime/webidl");

/** @this {any} */
function MessageChannel() {
  if (!new.target)
    throw codedError(TypeError, "ERR_CONSTRUCT_CALL_REQUIRED", "Cannot call constructor without `new`");
  [this.port1, this.port2] = createPorts();
}

class BroadcastChannel extends broadcast.BroadcastChannel {
  #isReferenced = false;
  #isClosed = false;

  /** @param {string} name */
  constructor(name) {
    if (arguments.length === 0) throw missingArgs("name");
    super(name);
    this.ref();
  }

  /** @param {boolean} wanted */
  #setReferenced(wanted) {
    if (this.#isReferenced !== wanted && !this.#isClosed) keepAlive(wanted ? 1 : -1);
    this.#isReferenced = wanted;
    return this;
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  /** @param {unknown} message */
  postMessage(message) {
    if (arguments.length === 0) throw missingArgs("message");
    if (this.#isClosed) throw domException("InvalidStateError", "BroadcastChannel is closed.");
    super.postMessage(message);
  }

  close() {
    super.close();
    this.#setReferenced(false).#isClosed = true;
  }
}

module.exports = { BroadcastChannel, MessageChannel, MessagePort };

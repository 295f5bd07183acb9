// https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts

const { joinChannel, leaveChannel, origin, postToChannel, scope } = require("runtime/native");
const { defineInterface, domException, requireArguments } = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { dispatch } = require("runtime/events/dispatch");
const { defineEventHandlers } = require("runtime/events/handlers");
const { createMessageEvent } = require("runtime/messaging/message-event");

class BroadcastChannel extends EventTarget {
  #name;
  /** @type {number | null} Null once closed. */
  #member;

  /** @param {string} name */
  constructor(name) {
    requireArguments(arguments.length, 1, "BroadcastChannel");
    super();
    this.#name = `${name}`;
    this.#member = joinChannel(
      this.#name,
      (data) => this.#deliver("message", data),
      () => this.#deliver("messageerror", null),
    );
  }

  get name() {
    return this.#name;
  }

  /** @param {unknown} message */
  postMessage(message) {
    requireArguments(arguments.length, 1, "BroadcastChannel.postMessage");
    if (this.#member === null) throw domException("InvalidStateError", "The channel is closed.");
    postToChannel(this.#member, message);
  }

  close() {
    if (this.#member !== null) leaveChannel(this.#member);
    this.#member = null;
  }

  /**
   * @param {string} type
   * @param {unknown} data
   */
  #deliver(type, data) {
    if (this.#member === null) return;
    dispatch(this, createMessageEvent(type, data, undefined, scope === "node" ? "" : origin()));
  }
}
defineInterface(BroadcastChannel);
defineEventHandlers(BroadcastChannel.prototype, ["message", "messageerror"]);

module.exports = { BroadcastChannel };

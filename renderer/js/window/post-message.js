// https://html.spec.whatwg.org/multipage/web-messaging.html#window-post-message-steps

const native = require("runtime/native");
const { callIn, describeNavigable, postToWindow, withCaller } = require("renderer/native");
const { domException, failedTo, isObject, requireArguments } = require("runtime/webidl");
const { dispatch } = require("runtime/events/dispatch");
const { transferListOf } = require("runtime/messaging/clone");
const { createMessageEvent } = require("runtime/messaging/message-event");
const { print } = require("runtime/console/browser-messages");
const { state } = require("renderer/window/document-state");

const WHERE = "Window.postMessage";
const window = globalThis;
const ownOrigin = native.origin();

/** @param {string} targetOrigin */
function parseTargetOrigin(targetOrigin) {
  if (targetOrigin === "*" || targetOrigin === "/") return targetOrigin;
  const url = native.parseUrl(targetOrigin);
  if (url) return url.origin;
  throw domException("SyntaxError", `${failedTo(WHERE)}: Invalid target origin '${targetOrigin}'.`);
}

/** @type {(wanted: string, message: unknown, transfer: object[] | undefined) => void} */
function postToSelf(wanted, message, transfer) {
  const { 0: data, 1: ports } = native.structuredClone(message, transfer);
  const deliverable = wanted === "*" || wanted === "/" || (wanted === ownOrigin && wanted !== "null");
  native.queueTask("posted-message", "window-message", () => {
    if (deliverable) dispatch(window, createMessageEvent("message", data, ports, ownOrigin, window));
    else print("warn", `postMessage to '${wanted}' was dropped: this window is '${ownOrigin}'.`);
  });
}

/**
 * Posts from this window.
 * @param {number} id The navigable that gets the message.
 * @param {unknown} message
 * @param {any} target An origin, or options with `targetOrigin` and `transfer`.
 * @param {unknown} transfer
 */
function postTo(id, message, target = undefined, transfer = undefined) {
  if (message === undefined) requireArguments(arguments.length - 1, 1, WHERE);
  const hasOptions = arguments.length < 4 && (target === undefined || target === null || isObject(target));
  const targetOrigin = `${hasOptions ? (target?.targetOrigin ?? "/") : target}`;
  const transferList = transferListOf(hasOptions ? target : transfer, WHERE);
  if (id === state.navigable) postToSelf(parseTargetOrigin(targetOrigin), message, transferList);
  else postToWindow(id, parseTargetOrigin(targetOrigin), message, transferList);
}

/** The sender is whoever calls it, which may be another window of this origin. */
const postMessage = withCaller("postMessage", 1, (caller, ...rest) => {
  if (caller === state.document) postTo(state.navigable, .../** @type {[unknown]} */ (rest));
  else callIn(caller, "renderer/window/post-message", "postTo", state.navigable, ...rest);
});

/** @type {import("renderer/native").PageHooks["windowMessage"]} */
function windowMessage(source, origin, data, ports) {
  const sender = describeNavigable(source) ? require("renderer/frames/relatives").windowOf(source) : null;
  dispatch(
    window,
    createMessageEvent(ports ? "message" : "messageerror", ports ? data : null, ports, origin, sender),
  );
}

module.exports = { postMessage, postTo, windowMessage };

// https://html.spec.whatwg.org/multipage/web-messaging.html#window-post-message-steps

const native = require("runtime/native");
const { domException, failedTo, isObject, requireArguments } = require("runtime/webidl");
const { dispatch } = require("runtime/events/dispatch");
const { transferListOf } = require("runtime/messaging/clone");
const { createMessageEvent } = require("runtime/messaging/message-event");

const WHERE = "Window.postMessage";
const window = globalThis;
const ownOrigin = native.origin();

/** @param {string} targetOrigin */
function matchesOwnOrigin(targetOrigin) {
  if (targetOrigin === "*" || targetOrigin === "/") return true;
  const url = native.parseUrl(targetOrigin);
  if (url) return url.origin === ownOrigin;
  throw domException("SyntaxError", `${failedTo(WHERE)}: Invalid target origin '${targetOrigin}'.`);
}

/**
 * @param {unknown} message
 * @param {any} target An origin, or options with `targetOrigin` and `transfer`.
 * @param {unknown} transfer
 */
function postMessage(message, target = undefined, transfer = undefined) {
  if (message === undefined) requireArguments(arguments.length, 1, WHERE);
  const hasOptions = arguments.length < 3 && (target === undefined || target === null || isObject(target));
  const targetOrigin = `${hasOptions ? (target?.targetOrigin ?? "/") : target}`;
  const transferList = transferListOf(hasOptions ? target : transfer, WHERE);
  const deliverable = matchesOwnOrigin(targetOrigin);
  const { 0: data, 1: ports } = native.structuredClone(message, transferList);

  native.queueTask("posted-message", "window-message", () => {
    if (deliverable) dispatch(window, createMessageEvent("message", data, ports, ownOrigin, window));
    else native.print("warn", `postMessage to '${targetOrigin}' was dropped: this window is '${ownOrigin}'.`);
  });
}

module.exports = { postMessage };

// Clicks that no pointer made. https://html.spec.whatwg.org/multipage/webappapis.html#fire-a-synthetic-pointer-event

const { privateSymbol } = require("runtime/native");
const { dispatch, dispatchTrusted } = require("runtime/events/dispatch");
const { isDisabled } = require("renderer/html/forms/association");
const { PointerEvent } = require("renderer/input/events/mouse-events");

/** @import { Node } from "renderer/native" */

const CLICK_IN_PROGRESS = /** @type {any} */ (privateSymbol("click in progress"));

/**
 * @param {Node} element
 * @param {boolean} trusted True when it stands for something that the user did.
 * @param {object} [details] Members of `PointerEventInit` to take over from the event behind it.
 */
function click(element, trusted = false, details = undefined) {
  if (element[CLICK_IN_PROGRESS] || isDisabled(element)) return;
  const init = {
    pointerId: -1,
    ...details,
    bubbles: true,
    cancelable: true,
    composed: true,
    view: globalThis,
  };
  element[CLICK_IN_PROGRESS] = true;
  try {
    (trusted ? dispatchTrusted : dispatch)(element, new PointerEvent("click", init));
  } finally {
    element[CLICK_IN_PROGRESS] = false;
  }
}

module.exports = { click };

// The events of a real keyboard. https://w3c.github.io/uievents/#events-keyboard-event-order

const native = require("renderer/native");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { bodyOf } = require("renderer/html/document-members");
const { focusedElement } = require("renderer/html/focus");
const { KeyboardEvent } = require("renderer/input/events/keyboard-events");
const { afterKeyDown, afterKeyPress, afterKeyUp } = require("renderer/input/key-actions");
const { isCharacter } = require("renderer/input/keys");

/** @import { Key } from "renderer/input/keys" */
/** @typedef {Record<"altKey" | "ctrlKey" | "metaKey" | "shiftKey", boolean>} Modifiers */

/** @type {Modifiers} */
const held = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };

/** Asked anew for each event, since a listener may move focus. */
function keyTarget() {
  const document = native.mainDocument();
  return focusedElement() ?? bodyOf(document) ?? native.querySelector(document, ":root");
}

/**
 * False if the event was canceled, or the document is empty.
 * @type {(type: string, init: object) => boolean}
 */
function fireKeyEvent(type, init) {
  const target = keyTarget();
  const common = { bubbles: true, cancelable: true, composed: true, view: globalThis };
  return (
    target !== null &&
    dispatchTrusted(target, new KeyboardEvent(type, { ...common, ...held, ...init })) &&
    keyTarget() !== null
  );
}

/** @param {Key} key */
function keyDown(key) {
  if (key.modifier) held[key.modifier] = true;
  if (!fireKeyEvent("keydown", key) || afterKeyDown(keyTarget(), key.key, held)) return;

  const isEnter = key.key === "Enter";
  if (!(isEnter || isCharacter(key.key)) || held.altKey || held.ctrlKey || held.metaKey) return;
  const charCode = isEnter ? key.keyCode : key.key.codePointAt(0);
  if (fireKeyEvent("keypress", { ...key, charCode, keyCode: charCode }))
    afterKeyPress(keyTarget(), key.key, held);
}

/** @param {Key} key */
function keyUp(key) {
  if (key.modifier) held[key.modifier] = false;
  const allowed = fireKeyEvent("keyup", key);
  afterKeyUp(key.key, allowed, held);
}

module.exports = { keyDown, keyTarget, keyUp };

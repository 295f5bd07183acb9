// The events of a real keyboard. https://w3c.github.io/uievents/#events-keyboard-event-order

const native = require("renderer/native");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { filter } = require("renderer/dom/infra");
const { bodyOf } = require("renderer/html/document-members");
const { focusedElement } = require("renderer/html/focus");
const { KeyboardEvent } = require("renderer/input/events/keyboard-events");
const { afterKeyDown, afterKeyPress, afterKeyUp } = require("renderer/input/key-actions");
const { isCharacter } = require("renderer/input/keys");
const { held } = require("renderer/input/devices");

/** @import { Key } from "renderer/input/keys" */
/** @typedef {Record<"altKey" | "ctrlKey" | "metaKey" | "shiftKey", boolean>} Modifiers */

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

/**
 * False if the key is used up, so that no `keypress` follows.
 * @param {Key} key
 * @param {string[]} [commands] Editing commands. If one applies, it takes the place of what the key would do.
 */
function pressKey(key, commands = []) {
  if (!fireKeyEvent("keydown", key)) return false;
  const applied = filter(commands, (name) => require("renderer/editing/commands").runForUser(name));
  return applied.length === 0 && !afterKeyDown(keyTarget(), key.key, held);
}

/** @type {(key: Key, text: string) => void} The text of Enter is a carriage return. */
function typeWithKey(key, text) {
  const charCode = text.codePointAt(0);
  if (fireKeyEvent("keypress", { ...key, charCode, keyCode: charCode }))
    afterKeyPress(keyTarget(), text === "\r" || text === "\n" ? "Enter" : text, held);
}

/** @param {Key} key */
function keyDown(key) {
  if (key.modifier) held[key.modifier] = true;
  if (!pressKey(key) || held.altKey || held.ctrlKey || held.metaKey) return;
  if (key.key === "Enter") typeWithKey(key, "\r");
  else if (isCharacter(key.key)) typeWithKey(key, key.key);
}

/** @param {Key} key */
function keyUp(key) {
  if (key.modifier) held[key.modifier] = false;
  const allowed = fireKeyEvent("keyup", key);
  afterKeyUp(key.key, allowed, held);
}

module.exports = { keyDown, keyTarget, keyUp, pressKey, typeWithKey };

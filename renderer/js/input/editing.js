// Typing and deleting. https://w3c.github.io/input-events/

const { localName } = require("renderer/native");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { editingHostOf } = require("renderer/html/focusable");
const { isTextField, isTextarea, setTypedText, shownText } = require("renderer/html/forms/control-value");
const { isTextType, typeOf } = require("renderer/html/forms/input-types");
const { selectionOf, setSelection } = require("renderer/html/forms/text-selection");
const { hasAttribute, integerAttribute } = require("renderer/html/reflect");
const { motionOf } = require("renderer/input/caret");
const { fieldsOf } = require("renderer/input/events/event-interface");
const { InputEvent, TextEvent } = require("renderer/input/events/keyboard-events");

/** @import { Node } from "renderer/native" */
/** @import { Motion } from "renderer/input/caret" */
/** @import { Modifiers } from "renderer/input/keyboard" */

const editingHost = () => require("renderer/editing/editing-host");

/** @param {Node} element */
const isEditable = (element) =>
  isTextField(element) || (localName(element) !== "input" && editingHostOf(element) === element);

/** @param {Node} element */
const isReadOnly = (element) => isTextField(element) && hasAttribute(element, "readonly");

/** @type {(target: Node, inputType: string, data: string | null) => boolean} */
function fireBeforeInput(target, inputType, data) {
  const event = new InputEvent("beforeinput", {
    bubbles: true,
    cancelable: true,
    composed: true,
    inputType,
    data,
  });
  if (!isTextField(target)) fieldsOf(event).targetRanges = [editingHost().targetOf(target, inputType)];
  return dispatchTrusted(target, event);
}

/** @type {(target: Node, inputType: string, data: string | null) => boolean} */
const fireInput = (target, inputType, data) =>
  dispatchTrusted(target, new InputEvent("input", { bubbles: true, composed: true, inputType, data }));

/** @type {(field: Node, start: number, end: number, replacement: string) => boolean} */
function replaceRange(field, start, end, replacement) {
  if (start === end && replacement === "") return false;
  const text = shownText(field);
  setTypedText(field, text.slice(0, start) + replacement + text.slice(end), start + replacement.length);
  return true;
}

/** @type {(field: Node, text: string) => boolean} */
function insertInField(field, text) {
  const { start, end } = selectionOf(field);
  if (isTextarea(field) || isTextType(typeOf(field))) {
    const length = shownText(field).length - (end - start) + text.length;
    if (length > (integerAttribute(field, "maxlength", 0) ?? Infinity)) return false;
  } else if (typeOf(field) === "number" && !/^[\d.eE+-]$/.test(text)) {
    return false;
  }
  return replaceRange(field, start, end, text);
}

/** @type {(target: Node, text: string, inputType: string) => void} */
function insertText(target, text, inputType) {
  const data = inputType === "insertText" ? text : null;
  if (isReadOnly(target) || !fireBeforeInput(target, inputType, data)) return;
  // Not standard, but React builds its `onBeforeInput` on it.
  const init = { bubbles: true, cancelable: true, composed: true, view: globalThis, data: text };
  if (!dispatchTrusted(target, new TextEvent("textInput", init))) return;
  const changed = isTextField(target)
    ? insertInField(target, text)
    : editingHost().edit(target, inputType, text);
  if (changed) fireInput(target, inputType, data);
}

/** @type {(field: Node, motion: Motion) => boolean} */
function deleteInField(field, motion) {
  const { start, end } = selectionOf(field);
  if (start !== end) return replaceRange(field, start, end, "");
  const reached = motion(shownText(field), start);
  return replaceRange(field, Math.min(start, reached), Math.max(start, reached), "");
}

/** @type {(target: Node, motion: Motion, inputType: string) => void} */
function deleteText(target, motion, inputType) {
  if (isReadOnly(target) || !fireBeforeInput(target, inputType, null)) return;
  const changed = isTextField(target) ? deleteInField(target, motion) : editingHost().edit(target, inputType);
  if (changed) fireInput(target, inputType, null);
}

/** @type {(field: Node, key: string, motion: Motion, modifiers: Modifiers) => void} */
function moveCaret(field, key, motion, { ctrlKey, shiftKey }) {
  const { start, end, direction } = selectionOf(field);
  const [anchor, caret] = direction === "backward" ? [end, start] : [start, end];
  let reached = motion(shownText(field), caret);
  if (shiftKey) {
    return setSelection(
      field,
      Math.min(anchor, reached),
      Math.max(anchor, reached),
      reached < anchor ? "backward" : "forward",
    );
  }
  if (start !== end && !ctrlKey && key === "ArrowLeft") reached = start;
  if (start !== end && !ctrlKey && key === "ArrowRight") reached = end;
  setSelection(field, reached, reached);
}

/** @type {(target: Node, key: string, modifiers: Modifiers) => void} */
function editByKey(target, key, modifiers) {
  const { ctrlKey } = modifiers;
  const motion = motionOf(key, ctrlKey);
  if (motion && (key === "Backspace" || key === "Delete")) {
    deleteText(
      target,
      motion,
      `delete${ctrlKey ? "Word" : "Content"}${key === "Delete" ? "Forward" : "Backward"}`,
    );
  } else if (isTextField(target)) {
    if (motion) moveCaret(target, key, motion, modifiers);
    else if (ctrlKey && key.toLowerCase() === "a") setSelection(target, 0, Infinity);
  } else {
    editingHost().selectByKey(target, key, modifiers);
  }
}

module.exports = { editByKey, fireBeforeInput, insertText, isEditable };

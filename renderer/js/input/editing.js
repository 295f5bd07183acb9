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
const history = () => require("renderer/editing/history");

/** @param {Node} element */
const isEditable = (element) =>
  isTextField(element) || (localName(element) !== "input" && editingHostOf(element) === element);

/** @param {Node} element */
const isReadOnly = (element) => isTextField(element) && hasAttribute(element, "readonly");

/** @type {(target: Node, inputType: string, data: string | null, dataTransfer?: object) => boolean} */
function fireBeforeInput(target, inputType, data, dataTransfer) {
  const event = new InputEvent("beforeinput", {
    bubbles: true,
    cancelable: true,
    composed: true,
    inputType,
    data,
    dataTransfer,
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

/** @type {(field: Node, text: string) => string} What of the text the field takes, if it has room. */
function acceptedBy(field, text) {
  if (isTextarea(field)) return text.replace(/\r\n?/g, "\n");
  if (typeOf(field) === "number") return text.replace(/[^\d.eE+-]/g, "");
  return text.replace(/[\r\n]+$/, "").replace(/\r\n?|\n/g, " ");
}

/** @type {(field: Node, text: string) => boolean} */
function insertInField(field, text) {
  const { start, end } = selectionOf(field);
  let accepted = acceptedBy(field, text);
  if (isTextarea(field) || isTextType(typeOf(field))) {
    const room =
      (integerAttribute(field, "maxlength", 0) ?? Infinity) - shownText(field).length + end - start;
    if (accepted.length > room)
      accepted = accepted.slice(0, Math.max(room, 0)).replace(/[\ud800-\udbff]$/, "");
  }
  return (accepted !== "" || text === "") && replaceRange(field, start, end, accepted);
}

/** @type {(target: Node, inputType: string, data: string | null, change: () => boolean) => void} */
function edit(target, inputType, data, change) {
  if (history().record(target, inputType, change)) fireInput(target, inputType, data);
}

/** @type {(target: Node, text: string, inputType: string) => string | null} What `InputEvent.data` says. */
const dataOf = (target, text, inputType) =>
  inputType === "insertText" || (inputType.startsWith("insertFrom") && isTextField(target)) ? text : null;

/** @type {(target: Node, text: string, inputType: string) => void} With no event before it. */
function replaceSelection(target, text, inputType) {
  if (isReadOnly(target)) return;
  edit(target, inputType, dataOf(target, text, inputType), () =>
    isTextField(target) ? insertInField(target, text) : editingHost().edit(target, inputType, text),
  );
}

/** @type {(target: Node, text: string, inputType: string, dataTransfer?: object) => void} */
function insertText(target, text, inputType, dataTransfer) {
  const data = dataOf(target, text, inputType);
  if (
    isReadOnly(target) ||
    !fireBeforeInput(target, inputType, data, data === null ? dataTransfer : undefined)
  )
    return;
  // Not standard, but React builds its `onBeforeInput` on it.
  const init = { bubbles: true, cancelable: true, composed: true, view: globalThis, data: text };
  if (dispatchTrusted(target, new TextEvent("textInput", init))) replaceSelection(target, text, inputType);
}

/** @type {(field: Node, motion: Motion) => boolean} */
function deleteInField(field, motion) {
  const { start, end } = selectionOf(field);
  if (start !== end) return replaceRange(field, start, end, "");
  const reached = motion(shownText(field), start);
  return replaceRange(field, Math.min(start, reached), Math.max(start, reached), "");
}

/** @type {(target: Node, inputType: string) => void} With no event before it. */
function deleteNow(target, inputType) {
  if (isReadOnly(target)) return;
  const key = inputType.endsWith("Forward") ? "Delete" : "Backspace";
  const motion = /** @type {Motion} */ (motionOf(key, inputType.includes("Word")));
  edit(target, inputType, null, () =>
    isTextField(target) ? deleteInField(target, motion) : editingHost().edit(target, inputType),
  );
}

/** @type {(target: Node, inputType: string) => void} */
function deleteText(target, inputType) {
  if (!isReadOnly(target) && fireBeforeInput(target, inputType, null)) deleteNow(target, inputType);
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
    deleteText(target, `delete${ctrlKey ? "Word" : "Content"}${key === "Delete" ? "Forward" : "Backward"}`);
  } else if (isTextField(target)) {
    if (motion) moveCaret(target, key, motion, modifiers);
  } else {
    editingHost().selectByKey(target, key, modifiers);
  }
}

module.exports = {
  deleteNow,
  deleteText,
  editByKey,
  fireBeforeInput,
  fireInput,
  insertText,
  isEditable,
  isReadOnly,
  replaceSelection,
};

// What a key does when no listener cancels it. Chromium acts on some at keydown, on those that
// print at keypress, and on Space over a button at keyup.

const native = require("renderer/native");
const { focusedElement } = require("renderer/html/focus");
const { isTextField, isTextarea } = require("renderer/html/forms/control-value");
const { commitEdits } = require("renderer/html/forms/user-edits");
const { topModal } = require("renderer/html/modal-stack");
const { click } = require("renderer/html/synthetic-click");
const { popovers } = require("renderer/html/top-layer");
const { chooseByKey, chooseByTyping } = require("renderer/input/choosing");
const { editByKey, fireBeforeInput, insertText, isEditable } = require("renderer/input/editing");
const { focusNext } = require("renderer/input/tab-order");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */
/** @import { Modifiers } from "renderer/input/keyboard" */

const BUTTONS =
  'button, summary, input:is([type="button" i], [type="submit" i], [type="reset" i], [type="image" i])';
const PRESSED_BY_SPACE = `${BUTTONS}, input:is([type="checkbox" i], [type="radio" i])`;

const LINE = 40;
const FAR = 1e9;

/** @type {Node | null} The button that Space went down on. */
let spacePressed = null;

/** @type {(target: Node, key: string, modifiers: Modifiers) => void} */
function scrollByKey(target, key, { shiftKey }) {
  const page = Math.round(state.height * 0.875);
  /** @type {Record<string, number>} */
  const down = {
    ArrowDown: LINE,
    ArrowUp: -LINE,
    PageDown: page,
    PageUp: -page,
    End: FAR,
    Home: -FAR,
    " ": shiftKey ? -page : page,
  };
  const across = key === "ArrowRight" ? LINE : key === "ArrowLeft" ? -LINE : 0;
  if (across || down[key])
    require("renderer/rendering/scrolling").scrollByWheel(target, across, down[key] ?? 0);
}

/** @type {Record<string, string | undefined>} The editing commands of Chromium on Linux. */
const SHORTCUTS = {
  "control+a": "selectAll",
  "control+c": "copy",
  "control+insert": "copy",
  "control+x": "cut",
  "shift+delete": "cut",
  "control+v": "paste",
  "control+shift+v": "paste",
  "shift+insert": "paste",
  "control+z": "undo",
  "control+shift+z": "redo",
  "control+y": "redo",
};

/** @type {(key: string, modifiers: Modifiers) => string | undefined} */
function shortcutFor(key, { altKey, ctrlKey, metaKey, shiftKey }) {
  if (altKey || metaKey || !(ctrlKey || shiftKey)) return undefined;
  return SHORTCUTS[`${ctrlKey ? "control+" : ""}${shiftKey ? "shift+" : ""}${key.toLowerCase()}`];
}

/**
 * True when the key is used up, so that no `keypress` follows.
 * @type {(target: Node, key: string, modifiers: Modifiers) => boolean}
 */
function afterKeyDown(target, key, modifiers) {
  const command = shortcutFor(key, modifiers);
  if (command) {
    require("renderer/editing/commands").runForUser(command);
  } else if (key === "Tab") {
    if (!modifiers.ctrlKey && !modifiers.altKey && !modifiers.metaKey) focusNext(modifiers.shiftKey);
  } else if (key === "Escape") {
    if (popovers.length > 0 && require("renderer/html/popover").closeTopmost(topModal())) return false;
    if (topModal()) require("renderer/html/elements/dialog").requestClose(topModal());
  } else if (key === "Enter" && native.matches(target, "a[href]")) {
    click(target, true, modifiers);
    return true;
  } else if (key === " ") {
    if (native.matches(target, PRESSED_BY_SPACE)) native.setState((spacePressed = target), "active", true);
  } else if (!chooseByKey(target, key)) {
    if (isEditable(target)) editByKey(target, key, modifiers);
    else scrollByKey(target, key, modifiers);
  }
  return false;
}

/** @type {(target: Node, modifiers: Modifiers) => void} */
function pressEnter(target, modifiers) {
  if (native.matches(target, BUTTONS)) return click(target, true, modifiers);
  if (native.localName(target) !== "input") {
    if (isEditable(target))
      insertText(
        target,
        "\n",
        isTextarea(target) || modifiers.shiftKey ? "insertLineBreak" : "insertParagraph",
      );
    return;
  }
  if (isTextField(target) && !fireBeforeInput(target, "insertLineBreak", null)) return;
  commitEdits(target);
  require("renderer/html/forms/submission").submitImplicitly(target);
}

/** @type {(target: Node, key: string, modifiers: Modifiers) => void} */
function afterKeyPress(target, key, modifiers) {
  if (key === "Enter") pressEnter(target, modifiers);
  else if (spacePressed === null && !enterText(target, key)) scrollByKey(target, key, modifiers);
}

/**
 * Text from a key or from an input method. False if the target has no use for text.
 * @type {(target: Node, text: string) => boolean}
 */
function enterText(target, text) {
  if (native.localName(target) === "select") chooseByTyping(target, text);
  else if (isEditable(target)) insertText(target, text, "insertText");
  else return false;
  return true;
}

/** @type {(key: string, allowed: boolean, modifiers: Modifiers) => void} */
function afterKeyUp(key, allowed, modifiers) {
  const button = spacePressed;
  if (key !== " " || !button) return;
  spacePressed = null;
  native.setState(button, "active", false);
  if (allowed && focusedElement() === button) click(button, true, modifiers);
}

module.exports = { afterKeyDown, afterKeyPress, afterKeyUp, enterText };

// Editing commands by name, for shortcuts and for `execCommand`. None of them formats text.
// https://w3c.github.io/editing/docs/execCommand/

const native = require("renderer/native");
const { noteAbsent } = require("runtime/native");
const { requireArguments } = require("runtime/webidl");
const { asciiLowercase } = require("renderer/dom/names");
const { bodyOf } = require("renderer/html/document-members");
const { focusedElement } = require("renderer/html/focus");
const { isTextField } = require("renderer/html/forms/control-value");
const { setSelection } = require("renderer/html/forms/text-selection");
const editing = require("renderer/input/editing");

/** @import { Node } from "renderer/native" */
/** @typedef {(isByUser: boolean, value: string) => boolean} Command False if there is nothing to do it to. */

const clipboard = () => require("renderer/editing/clipboard");

function editedElement() {
  const element = focusedElement();
  return element && editing.isEditable(element) ? element : null;
}

/** @type {Command} */
function selectAll() {
  const [target, body] = [editedElement(), bodyOf(native.mainDocument())];
  if (target && isTextField(target)) setSelection(target, 0, Infinity);
  else if (target) require("renderer/editing/editing-host").selectContents(target);
  else if (body) {
    const end = { node: body, offset: native.children(body, false).length };
    require("renderer/dom/ranges/selection").selectBetween({ node: body, offset: 0 }, end);
  }
  return true;
}

/** @type {(inputType: string, fixedText?: string) => Command} Only a user's edits have `beforeinput`. */
const inserting = (inputType, fixedText) => (isByUser, value) => {
  const target = editedElement();
  if (target)
    (isByUser ? editing.insertText : editing.replaceSelection)(target, fixedText ?? value, inputType);
  return target !== null;
};

/** @type {(inputType: string) => Command} */
const deleting = (inputType) => (isByUser) => {
  const target = editedElement();
  if (target) (isByUser ? editing.deleteText : editing.deleteNow)(target, inputType);
  return target !== null;
};

/** @type {(isUndo: boolean) => Command} */
const travelling = (isUndo) => (isByUser) => {
  const history = require("renderer/editing/history");
  const [target, inputType] = [history.nextTarget(isUndo), isUndo ? "historyUndo" : "historyRedo"];
  if (!target || (isByUser && !editing.fireBeforeInput(target, inputType, null))) return false;
  if (history.nextTarget(isUndo) !== target) return false;
  history.travel(isUndo);
  editing.fireInput(target, inputType, null);
  return true;
};

/** @type {(type: "copy" | "cut") => Command} */
const copying = (type) => () => {
  clipboard().copyOrCut(type);
  return true;
};

/** @type {Record<string, Command | undefined>} */
const COMMANDS = {
  __proto__: /** @type {any} */ (null),
  copy: copying("copy"),
  cut: copying("cut"),
  delete: deleting("deleteContentBackward"),
  forwarddelete: deleting("deleteContentForward"),
  insertlinebreak: inserting("insertLineBreak", "\n"),
  insertparagraph: inserting("insertParagraph", "\n"),
  inserttext: inserting("insertText"),
  paste(isByUser) {
    if (isByUser) clipboard().paste();
    return isByUser;
  },
  redo: travelling(false),
  selectall: selectAll,
  undo: travelling(true),
};

/** @type {Record<string, [key: string, byWord: boolean] | undefined>} macOS names what keys do elsewhere. */
const AS_KEYS = {
  deletebackward: ["Backspace", false],
  deleteforward: ["Delete", false],
  deletewordbackward: ["Backspace", true],
  deletewordforward: ["Delete", true],
  moveleft: ["ArrowLeft", false],
  moveright: ["ArrowRight", false],
  moveup: ["ArrowUp", false],
  movedown: ["ArrowDown", false],
  movewordleft: ["ArrowLeft", true],
  movewordright: ["ArrowRight", true],
  movetobeginningofline: ["Home", false],
  movetoendofline: ["End", false],
  movetoleftendofline: ["Home", false],
  movetorightendofline: ["End", false],
  movetobeginningofdocument: ["Home", true],
  movetoendofdocument: ["End", true],
};

/**
 * False if there is no such command, or nothing to do it to.
 * @param {string} name
 */
function runForUser(name) {
  const lowercase = asciiLowercase(name);
  const plain = lowercase.replace(/andmodifyselection$/, "");
  const [asKey, target] = [AS_KEYS[plain], editedElement()];
  if (!asKey || !target) return COMMANDS[lowercase]?.(true, "") ?? false;
  const modifiers = { altKey: false, ctrlKey: asKey[1], metaKey: false, shiftKey: plain !== lowercase };
  editing.editByKey(target, asKey[0], modifiers);
  return true;
}

const documentMembers = {
  /** @param {string} name */
  execCommand(name, _showsUi = false, value = "") {
    requireArguments(arguments.length, 1, "Document.execCommand");
    const command = COMMANDS[asciiLowercase(`${name}`)];
    if (!command) noteAbsent(`document.execCommand("${name}")`);
    return this === native.mainDocument() && command !== undefined && command(false, `${value}`);
  },

  /** @param {string} name */
  queryCommandSupported(name) {
    requireArguments(arguments.length, 1, "Document.queryCommandSupported");
    const lowercase = asciiLowercase(`${name}`);
    return lowercase !== "paste" && lowercase in COMMANDS;
  },
};

module.exports = { documentMembers, runForUser };

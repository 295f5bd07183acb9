// https://html.spec.whatwg.org/multipage/interactive-elements.html#the-dialog-element

const { composedRoot, mainDocument } = require("renderer/native");
const { privateSymbol, queueTask } = require("runtime/native");
const { domException } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const { find } = require("renderer/dom/infra");
const { fireBeforeToggle, queueToggleEvent } = require("renderer/html/elements/toggle-task");
const { focusElement, focusedElement } = require("renderer/html/focus");
const { focusCandidates, isFocusable, isTabStop } = require("renderer/html/focusable");
const { HTMLElement } = require("renderer/html/html-element");
const { addModal, isModal, removeModal } = require("renderer/html/modal-stack");
const { defineElement, hasAttribute, setBooleanAttribute } = require("renderer/html/reflect");
const { addToTopLayer, popovers, removeFromTopLayer } = require("renderer/html/top-layer");

/** @import { Node } from "renderer/native" */

const STATE = /** @type {any} */ (privateSymbol("dialog state"));

/** @type {(dialog: Node) => { returnValue: string, previouslyFocused: Node | null }} */
const stateOf = (dialog) => (dialog[STATE] ??= { returnValue: "", previouslyFocused: null });

/** @param {Node} dialog */
const isOpen = (dialog) => hasAttribute(dialog, "open");

/** @param {Node} dialog */
function leaveTopLayer(dialog) {
  if (isModal(dialog)) removeFromTopLayer(dialog);
  removeModal(dialog);
}

/** @type {(dialog: Node, modal: boolean) => void} */
function show(dialog, modal) {
  if (isOpen(dialog)) {
    if (isModal(dialog) === modal) return;
    throw domException(
      "InvalidStateError",
      `The dialog is already open as a ${modal ? "non-modal" : "modal"} dialog.`,
    );
  }
  if (modal && composedRoot(dialog) !== mainDocument())
    throw domException("InvalidStateError", "The element is not in a Document.");
  if (!fireBeforeToggle(dialog, true) || isOpen(dialog)) return;
  queueToggleEvent(dialog, true);
  setBooleanAttribute(dialog, "open", true);
  if (modal) {
    addModal(dialog);
    addToTopLayer(dialog, "modal");
  }
  if (popovers.length > 0) require("renderer/html/popover").hideUnrelatedTo(dialog);
  stateOf(dialog).previouslyFocused = focusedElement();
  const candidates = focusCandidates(dialog);
  const preferred = find(
    [dialog, ...candidates],
    (element) => hasAttribute(element, "autofocus") && isFocusable(element),
  );
  focusElement(preferred ?? find(candidates, isTabStop) ?? dialog);
}

/** @type {(dialog: Node, result?: unknown) => void} */
function closeDialog(dialog, result) {
  if (!isOpen(dialog)) return;
  fireBeforeToggle(dialog, false);
  if (!isOpen(dialog)) return;
  queueToggleEvent(dialog, false);
  setBooleanAttribute(dialog, "open", false);
  leaveTopLayer(dialog);
  const state = stateOf(dialog);
  if (result !== undefined) state.returnValue = `${result}`;
  const { previouslyFocused } = state;
  state.previouslyFocused = null;
  if (previouslyFocused) focusElement(previouslyFocused, false);
  queueTask("user-interaction", "dialog-close", () => fireEvent(dialog, "close"));
}

/** @type {(dialog: Node, result?: unknown) => void} */
function requestClose(dialog, result) {
  if (isOpen(dialog) && fireEvent(dialog, "cancel", { cancelable: true })) closeDialog(dialog, result);
}

class HTMLDialogElement extends HTMLElement {
  get returnValue() {
    return stateOf(this).returnValue;
  }
  set returnValue(value) {
    stateOf(this).returnValue = `${value}`;
  }

  show() {
    show(this, false);
  }

  showModal() {
    show(this, true);
  }

  close(result = undefined) {
    closeDialog(this, result);
  }

  requestClose(result = undefined) {
    requestClose(this, result);
  }
}

module.exports = {
  HTMLDialogElement: defineElement(HTMLDialogElement, "open:boolean"),
  closeDialog,
  requestClose,
  steps: { removed: leaveTopLayer },
};

// Copying, cutting and pasting. The system's clipboard is never touched. https://w3c.github.io/clipboard-apis/#clipboard-actions

const { dispatchTrusted } = require("runtime/events/dispatch");
const { filter } = require("renderer/dom/infra");
const { selectedText } = require("renderer/dom/ranges/selection");
const { isPasswordField } = require("renderer/html/forms/control-value");
const { createDataTransfer, isText, textOfType } = require("renderer/input/data-transfer");
const { deleteText, insertText, isEditable, isReadOnly } = require("renderer/input/editing");
const { ClipboardEvent } = require("renderer/input/events/transfer-events");
const { keyTarget } = require("renderer/input/keyboard");
const { clipboard, writeClipboard } = require("renderer/input/devices");

/** @import { Store } from "renderer/input/data-transfer" */

/** @type {(type: string, store: Store) => boolean} False if it was canceled. */
function fireClipboardEvent(type, store) {
  const init = { bubbles: true, cancelable: true, composed: true, clipboardData: createDataTransfer(store) };
  return keyTarget() !== null && dispatchTrusted(keyTarget(), new ClipboardEvent(type, init));
}

/** @param {"copy" | "cut"} type */
function copyOrCut(type) {
  if (isPasswordField(keyTarget())) return;
  /** @type {Store} */
  const store = { entries: [], mode: "read/write", effectAllowed: "uninitialized" };
  if (!fireClipboardEvent(type, store)) {
    if (store.entries.length > 0) writeClipboard(filter(store.entries, isText));
    return;
  }
  const [target, text] = [keyTarget(), selectedText()];
  if (text === "" || (type === "cut" && (!isEditable(target) || isReadOnly(target)))) return;
  writeClipboard([{ mimeType: "text/plain", data: text.replaceAll("\u00a0", " ") }]);
  if (type === "cut") deleteText(target, "deleteByCut");
}

function paste() {
  /** @type {Store} */
  const store = { entries: clipboard.entries, mode: "read-only", effectAllowed: "uninitialized" };
  if (!fireClipboardEvent("paste", store)) return;
  const [target, text] = [keyTarget(), textOfType(store.entries, "text/plain")];
  if (text && target && isEditable(target))
    insertText(target, text, "insertFromPaste", createDataTransfer(store));
}

module.exports = { copyOrCut, paste };

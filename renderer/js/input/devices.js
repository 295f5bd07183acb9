// The state that all kinds of input share.

/** @import { Entry } from "renderer/input/data-transfer" */

/** @type {import("renderer/input/keyboard").Modifiers} The modifier keys that are down. */
const held = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };

/** @type {{ entries: Entry[] }} It is this document's own, unless a test driver shares it with others. */
const clipboard = { entries: [] };

/** @param {Entry[]} entries */
function writeClipboard(entries) {
  clipboard.entries = entries;
  if (require("renderer/native").isDriven())
    require("renderer/devtools/channel").emit("Clipboard.written", { entries });
}

module.exports = { clipboard, held, writeClipboard };

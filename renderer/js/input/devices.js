// The state that all kinds of input share.

/** @import { Entry } from "renderer/input/data-transfer" */

/** @type {import("renderer/input/keyboard").Modifiers} The modifier keys that are down. */
const held = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };

/**
 * It is this document's own, unless a test driver carries it to others.
 * @type {{ entries: Entry[], written?: (entries: Entry[]) => void }}
 */
const clipboard = { entries: [] };

module.exports = { clipboard, held };

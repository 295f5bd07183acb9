// The clipboard of a driver's context, and `navigator.clipboard`, which only a driven page has. It carries text alone.
// https://w3c.github.io/clipboard-apis/#async-clipboard-api

const { queueTask } = require("runtime/native");
const { Promise, isArray, map } = require("runtime/intrinsics");
const {
  INTERNAL,
  defineInterface,
  domException,
  failedTo,
  requireArguments,
  requireInternal,
} = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { clipboard, writeClipboard } = require("renderer/input/devices");
const { state } = require("renderer/window/document-state");

/** @type {<T>(result: () => T) => Promise<T>} */
const inTask = (result) =>
  new Promise((resolve, reject) =>
    queueTask("dom-manipulation", "clipboard", () => {
      try {
        resolve(result());
      } catch (error) {
        reject(error);
      }
    }),
  );

class Clipboard extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  readText() {
    const { stateOf } = require("renderer/devtools/emulation/permissions");
    return inTask(() => {
      if (stateOf("clipboard-read") !== "granted")
        throw domException("NotAllowedError", `${failedTo("Clipboard.readText")}: Read permission denied.`);
      return require("renderer/input/data-transfer").textOfType(clipboard.entries, "text/plain") ?? "";
    });
  }

  /** @param {unknown} text */
  writeText(text) {
    requireArguments(arguments.length, 1, "Clipboard.writeText");
    writeClipboard([{ mimeType: "text/plain", data: `${text}` }]);
    return inTask(() => undefined);
  }
}
defineInterface(Clipboard);

/** @param {{ entries: unknown, writer: number }} params The entries are as another process gave them. */
function update({ entries, writer }) {
  // The writer may have copied something newer since.
  if (writer === state.document || !isArray(entries)) return;
  clipboard.entries = map(entries, (entry) => ({ mimeType: `${entry?.mimeType}`, data: `${entry?.data}` }));
}

module.exports = { navigatorClipboard: new Clipboard(INTERNAL), update };

// document.open, write and close.
// https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html

const native = require("renderer/native");
const { domException, failedTo } = require("runtime/webidl");
const { eraseListeners } = require("runtime/events/listeners");
const { print } = require("runtime/console/browser-messages");
const { replaceAll } = require("renderer/dom/mutation");
const { following } = require("renderer/dom/traversal");
const { restartLoading } = require("renderer/loading/load-event");
const { activeParser, replaceParser } = require("renderer/loading/parser");
const { ignoresDestructiveWrites } = require("renderer/loading/scripts");
const { state } = require("renderer/window/document-state");
const { isUnloading } = require("renderer/window/page-transitions");

/** @import { Node } from "renderer/native" */

/** As in Chromium. It stops a script that writes itself. */
const MAX_WRITE_DEPTH = 21;

let writeDepth = 0;

/** @type {(document: Node, method: string) => void} */
function requireMainDocument(document, method) {
  const isMain = document === native.mainDocument();
  if (isMain && activeParser().constructorDepth === 0) return;
  const where = failedTo(`Document.${method}`);
  if (isMain)
    throw domException(
      "InvalidStateError",
      `${where}: Custom Element constructor should not use ${method}().`,
    );
  if (native.isHtmlDocument(document)) {
    throw domException(
      "NotSupportedError",
      `${where}: tabscope can only write to the window's own document.`,
    );
  }
  throw domException("InvalidStateError", `${where}: Only HTML documents support ${method}().`);
}

function openDocument() {
  if (activeParser().isRunningScript || isUnloading()) return;
  const document = native.mainDocument();
  for (let node = document; node; node = following(node, document)) eraseListeners(node);
  eraseListeners(globalThis);
  state.timesOpened++;
  replaceAll(document, null);
  replaceParser();
  restartLoading();
}

/** @param {string} text */
function write(text) {
  if (!activeParser().hasInsertionPoint) {
    if (isUnloading()) return;
    if (ignoresDestructiveWrites()) {
      return print("warn", "document.write() was ignored: an async, deferred or module script cannot write.");
    }
    openDocument();
  }
  if (writeDepth === MAX_WRITE_DEPTH) {
    return print("warn", `document.write() was ignored: writes nest at most ${MAX_WRITE_DEPTH} deep.`);
  }
  writeDepth++;
  try {
    activeParser().write(text);
  } finally {
    writeDepth--;
  }
}

/** @param {string} markup */
function replaceDocument(markup) {
  openDocument();
  write(markup);
  activeParser().close();
}

/** @param {unknown[]} pieces */
function concatenate(pieces) {
  let text = "";
  for (let i = 0; i < pieces.length; i++) text += `${pieces[i]}`;
  return text;
}

const documentMembers = {
  open() {
    requireMainDocument(this, "open");
    openDocument();
    return this;
  },
  /** @param {unknown[]} pieces */
  write(...pieces) {
    requireMainDocument(this, "write");
    write(concatenate(pieces));
  },
  /** @param {unknown[]} pieces */
  writeln(...pieces) {
    requireMainDocument(this, "writeln");
    write(`${concatenate(pieces)}\n`);
  },
  close() {
    requireMainDocument(this, "close");
    activeParser().close();
  },
};

module.exports = { documentMembers, replaceDocument };

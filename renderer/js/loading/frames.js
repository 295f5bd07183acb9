// No frame's document is loaded. The browser process is told of each, so that it can say what was left out.

const { noteFrame } = require("runtime/native");
const { getAttribute, localName, matches } = require("renderer/native");
const { isInMainDocument } = require("renderer/loading/metadata");

/** @import { Node } from "renderer/native" */

/** An `<object>` or `<embed>` has a document unless it has no source, or shows a bitmap. */
const HAS_DOCUMENT = `iframe, frame,
  :is(object[data]:not([data=""]), embed[src]:not([src=""])):is(:not([type^="image/" i]), [type^="image/svg" i])`;

/** @param {Node} element */
function noticeFrame(element) {
  if (!isInMainDocument(element) || !matches(element, HAS_DOCUMENT)) return;
  const source = getAttribute(element, localName(element) === "object" ? "data" : "src");
  noteFrame(getAttribute(element, "srcdoc") === null ? source || "about:blank" : "about:srcdoc");
}

module.exports = { noticeFrame };

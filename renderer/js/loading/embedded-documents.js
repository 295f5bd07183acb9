// Only frames load a document. The browser process is told of each <object> and <embed> that would
// have one, so that it can say what was left out.

const { noteFrame } = require("runtime/native");
const { getAttribute, localName, matches } = require("renderer/native");
const { isInMainDocument } = require("renderer/loading/metadata");

/** @import { Node } from "renderer/native" */

/** An `<object>` or `<embed>` has a document unless it has no source, or shows a bitmap. */
const HAS_DOCUMENT = `:is(object[data]:not([data=""]), embed[src]:not([src=""])):is(:not([type^="image/" i]), [type^="image/svg" i])`;

/** @param {Node} element */
function noticeFrame(element) {
  if (!isInMainDocument(element) || !matches(element, HAS_DOCUMENT)) return;
  const source = getAttribute(element, localName(element) === "object" ? "data" : "src");
  noteFrame(source || "about:blank");
}

module.exports = { noticeFrame };

// What <title>, <base> and <meta> say about the main document.

const { resolveUrl } = require("runtime/native");
const native = require("renderer/native");
const { exec, join } = require("runtime/intrinsics");
const { splitOnWhitespace } = require("renderer/dom/infra");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

let reportedTitle = "";

/** @type {(node: Node) => boolean} */
const isInMainDocument = (node) => native.composedRoot(node) === native.mainDocument();

function updateTitle() {
  const element = native.querySelector(native.mainDocument(), "title:not(svg *)");
  const title = element ? join(splitOnWhitespace(native.textContent(element)), " ") : "";
  if (title !== reportedTitle) native.notifyTitle((reportedTitle = title));
}

/** https://html.spec.whatwg.org/multipage/urls-and-fetching.html#document-base-url */
function updateBaseUrl() {
  const base = native.querySelector(native.mainDocument(), "base[href]");
  const fallback = state.creatorBaseUrl ?? state.url;
  const href = base ? resolveUrl(native.getAttribute(base, "href") ?? "", fallback) : undefined;
  const baseUrl = href === undefined || exec(/^(data|javascript):/, href) ? fallback : href;
  if (baseUrl !== state.baseUrl) native.setBaseUrl((state.baseUrl = baseUrl));
}

/** @param {Node} meta */
function processPragma(meta) {
  if (!native.matches(meta, "[http-equiv=refresh i]") || !isInMainDocument(meta)) return;
  require("renderer/window/refresh").scheduleRefresh(native.getAttribute(meta, "content") ?? "");
}

module.exports = { isInMainDocument, processPragma, updateBaseUrl, updateTitle };

// What <title>, <base> and <meta> say about the main document.

const { resolveUrl } = require("runtime/native");
const native = require("renderer/native");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

let reportedTitle = "";

/** @type {(node: Node) => boolean} */
const isInMainDocument = (node) => native.root(node) === native.mainDocument();

function updateTitle() {
  const element = native.querySelector(native.mainDocument(), "title:not(svg *)");
  const title = element
    ? native
        .textContent(element)
        .replace(/[\t\n\f\r ]+/g, " ")
        .trim()
    : "";
  if (title !== reportedTitle) native.notifyTitle((reportedTitle = title));
}

/** https://html.spec.whatwg.org/multipage/urls-and-fetching.html#document-base-url */
function updateBaseUrl() {
  const base = native.querySelector(native.mainDocument(), "base[href]");
  const href = base ? resolveUrl(native.getAttribute(base, "href") ?? "", state.url) : undefined;
  const baseUrl = href === undefined || /^(data|javascript):/.test(href) ? state.url : href;
  if (baseUrl !== state.baseUrl) native.setBaseUrl((state.baseUrl = baseUrl));
}

/** @param {Node} meta */
function processPragma(meta) {
  if (native.getAttribute(meta, "http-equiv")?.toLowerCase() !== "refresh" || !isInMainDocument(meta)) return;
  require("renderer/window/refresh").scheduleRefresh(native.getAttribute(meta, "content") ?? "");
}

module.exports = { isInMainDocument, processPragma, updateBaseUrl, updateTitle };

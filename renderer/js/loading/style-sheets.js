// The sheets of <style> and <link>: loading them, what waits for them, and handing them to `gui`.
// https://html.spec.whatwg.org/multipage/links.html#link-type-stylesheet

const {
  isExplored,
  noteInterestInStyles,
  noteStyleLoaded,
  privateSymbol,
  queueTask,
} = require("runtime/native");
const native = require("renderer/native");
const { find, indexOf, push, shift } = require("runtime/intrinsics");
const { fireEvent } = require("runtime/events/dispatch");
const { LISTENER_ADDED } = require("runtime/events/slots");
const { print } = require("runtime/console/browser-messages");
const { tellListsOfAttribute } = require("renderer/dom/lists/changes");
const { Node: NodeInterface } = require("renderer/dom/node");
const { childTextContent } = require("renderer/dom/traversal");
const { blockScripts } = require("renderer/loading/blockers");
const { delayLoadEvent } = require("renderer/loading/load-event");
const { isInMainDocument } = require("renderer/loading/metadata");
const { blockRendering } = require("renderer/rendering/update");
const { resolveUrl, state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} Sheet
 * @property {Node} owner
 * @property {string | null} href Null for a `<style>`.
 * @property {string} baseUrl
 * @property {string | null} text Null until it has loaded.
 * @property {boolean} edited Whether CSSOM has changed the text.
 * @property {boolean} disabled
 * @property {boolean} readable False for another origin's sheet that came without CORS.
 * @property {(() => void)[]} releases Each unblocks something that waits for the sheet.
 * @property {boolean} [constructed] Its owner is then a `style` element that no script ever sees.
 * @property {object} [wrapper] Its CSSStyleSheet.
 */

const SHEET = /** @type {any} */ (privateSymbol("style sheet"));

const PRELOAD_DESTINATIONS = /** @type {const} */ (["script", "style", "image", "font"]);

/** @type {(element: Node) => Sheet | undefined} */
const sheetOf = (element) => (element[SHEET]?.text === null ? undefined : element[SHEET]);

/** @param {Node} element */
function mediaMatches(element) {
  const media = native.getAttribute(element, "media");
  return !media || native.matchMedia(media)[1];
}

/** @param {Node} element */
function isCss(element) {
  return native.matches(element, ':not([type]), [type=""], [type="text/css" i]');
}

/** @param {Node} element */
function applySheet(element) {
  const sheet = sheetOf(element);
  if (!sheet) return;
  if (sheet.disabled) native.setSheet(element, "", sheet.baseUrl);
  else native.setSheet(element, sheet.href === null && !sheet.edited ? null : sheet.text, sheet.baseUrl);
  if (sheet.constructed) native.noteSheetsChanged(native.documentOf(element));
}

/** @param {Sheet} sheet */
function release(sheet) {
  while (sheet.releases.length > 0) shift(sheet.releases)?.();
}

/** @param {Node} element */
function removeSheet(element) {
  if (!element[SHEET]) return;
  release(element[SHEET]);
  element[SHEET] = undefined;
  tellListsOfAttribute(element, "sheet");
  native.setSheet(element, null, state.baseUrl);
}

/** @type {(owner: Node, href: string | null) => Sheet} */
function addSheet(owner, href) {
  const baseUrl = href ?? state.baseUrl;
  return (owner[SHEET] = {
    owner,
    href,
    baseUrl,
    text: null,
    edited: false,
    disabled: false,
    readable: true,
    releases: [],
  });
}

/** @type {(sheet: Sheet, byParser: boolean) => void} */
function blockDocumentOn({ owner, releases }, byParser) {
  push(releases, delayLoadEvent());
  if (!byParser || !mediaMatches(owner)) return;
  push(releases, blockScripts());
  if (native.closest(owner, "head")) push(releases, blockRendering());
}

/** @type {(sheet: Sheet, succeeded: boolean) => void} */
function finishLoading(sheet, succeeded) {
  if (sheet.owner[SHEET] !== sheet) return;
  fireEvent(sheet.owner, succeeded ? "load" : "error");
  release(sheet);
}

/**
 * https://html.spec.whatwg.org/multipage/semantics.html#update-a-style-block
 * @type {(style: Node, byParser: boolean) => void}
 */
function updateStyle(style, byParser) {
  removeSheet(style);
  if (!isInMainDocument(style) || !isCss(style)) return;
  const sheet = addSheet(style, null);

  const text = (sheet.text = childTextContent(style));
  tellListsOfAttribute(style, "sheet");

  const hasImports = indexOf(text, "@import") >= 0;
  /** @type {(succeeded: boolean) => void} */
  const finishLater = (succeeded) => {
    queueTask("networking", "style-load", () => {
      finishLoading(sheet, succeeded);
      if (!hasImports) noteStyleLoaded();
    });
  };
  if (!hasImports) return finishLater(true);
  blockDocumentOn(sheet, byParser);
  require("renderer/loading/style-resources").loadImports(text, sheet.baseUrl, finishLater);
}

/**
 * A search skips the orders of a style's `load` that no one hears. This listener might have heard a later one.
 * @this {Node}
 * @param {string} type
 */
function noteLateListener(type) {
  if (type !== "load") return;
  if (this[SHEET]?.href === null || native.querySelector(this, "style")) noteInterestInStyles();
}
if (isExplored()) /** @type {any} */ (NodeInterface.prototype)[LISTENER_ADDED] = noteLateListener;

/** @type {(link: Node, url: string, byParser: boolean) => void} */
function loadLinkedSheet(link, url, byParser) {
  const { decodeSheet, loadImports } = require("renderer/loading/style-resources");
  const { loadSubresource } = require("renderer/loading/subresources");
  const sheet = addSheet(link, url);
  blockDocumentOn(sheet, byParser);
  loadSubresource(url, "style", native.getAttribute(link, "crossorigin"), (response) => {
    if (!response) return finishLoading(sheet, false);
    const text = decodeSheet(response);
    loadImports(text, response.url, (succeeded) => {
      sheet.text = text;
      sheet.baseUrl = response.url;
      sheet.readable = response.type !== "opaque";
      tellListsOfAttribute(link, "sheet");
      applySheet(link);
      finishLoading(sheet, succeeded);
    });
  });
}

/** @type {(link: Node, url: string) => void} */
function preloadLink(link, url) {
  const destination = find(PRELOAD_DESTINATIONS, (name) => native.matches(link, `[as=${name} i]`));
  if (!destination) return;
  const done = (/** @type {boolean} */ succeeded) => fireEvent(link, succeeded ? "load" : "error");
  require("renderer/loading/subresources").preload(
    url,
    destination,
    native.getAttribute(link, "crossorigin"),
    done,
  );
}

/** @type {(link: Node, url: string) => void} */
function preloadModule(link, url) {
  const credentials = native.matches(link, "[crossorigin=use-credentials i]") ? "include" : "same-origin";
  require("runtime/modules/graph").fetchModuleGraph(url, { credentials }, (name) => {
    queueTask("networking", "link-load", () => fireEvent(link, name === null ? "error" : "load"));
  });
}

/** @type {(link: Node, byParser: boolean) => void} */
function updateLink(link, byParser) {
  removeSheet(link);
  const href = native.getAttribute(link, "href");
  if (!href || !isInMainDocument(link)) return;
  const isSheet =
    native.matches(link, "[rel~=stylesheet i]:not([rel~=alternate i], [disabled])") && isCss(link);
  if (!isSheet && !native.matches(link, "[rel~=preload i], [rel~=modulepreload i]")) return;

  const url = resolveUrl(href);
  if (url === undefined) print("error", `Failed to load a link: '${href}' is not a valid URL.`);
  else if (isSheet) loadLinkedSheet(link, url, byParser);
  else if (native.matches(link, "[rel~=preload i]")) preloadLink(link, url);
  else preloadModule(link, url);
}

module.exports = { addSheet, applySheet, sheetOf, updateLink, updateStyle };

// An <iframe> or <frame> in this document, and the navigable that it holds.
// https://html.spec.whatwg.org/multipage/iframe-embed-object.html#process-the-iframe-attributes

const runtime = require("runtime/native");
const native = require("renderer/native");
const { fireEvent } = require("runtime/events/dispatch");
const { find, removeItem } = require("renderer/dom/infra");
const { noteRelatives, windowOf } = require("renderer/frames/relatives");
const { parseSandbox } = require("renderer/frames/sandboxing");
const { push } = require("renderer/html/lists");
const { delayLoadEvent } = require("renderer/loading/load-event");
const { isInMainDocument } = require("renderer/loading/metadata");
const { steps } = require("renderer/rendering/update");
const { driver, resolveUrl, state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} Frame
 * @property {Node} element
 * @property {number} id Of its navigable.
 * @property {number} owner The document that holds it. Another window's methods can be called on the element.
 * @property {(() => void) | undefined} endLoading Set while a document is on its way. It delays this one's `load`.
 */

const SELF = "renderer/frames/container";
const FRAME = /** @type {any} */ (runtime.privateSymbol("content navigable"));

/** @type {Frame[]} In the order of their insertion. */
const frames = [];

/** @type {(element: Node | null) => Frame | undefined} */
const frameOf = (element) => element?.[FRAME];

/** @param {number} id */
const frameWithId = (id) => find(frames, (frame) => frame.id === id);

/** @param {Node} element */
const sandboxOf = (element) => parseSandbox(native.getAttribute(element, "sandbox"));

const referrer = () => (runtime.parseUrl(state.url)?.protocol.startsWith("http") ? state.url : "");

/** @param {Node} element */
function connect(element) {
  const owner = native.foreignOwner(element);
  if (owner !== undefined) return void native.callIn(owner, SELF, "connect", element);
  if (frameOf(element) || state.isUnloaded || !isInMainDocument(element)) return;
  const name = native.getAttribute(element, "name") ?? "";
  const id = native.createFrame(name, sandboxOf(element), state.baseUrl, referrer());
  if (id === undefined) return;
  noteRelatives();
  state.hasFrames = true;
  steps.placeFrames = () => require("renderer/frames/layout").placeFrames();
  push(frames, (element[FRAME] = { element, id, owner: state.document, endLoading: undefined }));
  const frame = element[FRAME];
  driver()?.frameCreated(id, native.getAttribute(element, "id"));
  processAttributes(frame, true);
}

/** @param {Node} element */
function disconnect(element) {
  const frame = frameOf(element);
  if (!frame) return;
  if (frame.owner !== state.document) return void native.callIn(frame.owner, SELF, "disconnect", element);
  element[FRAME] = undefined;
  removeItem(frames, frame);
  native.removeFrame(frame.id);
  frame.endLoading?.();
  frame.endLoading = undefined;
}

/** @type {(element: Node, name: string, value: string | null) => void} */
function attributeChanged(element, name, value) {
  const frame = frameOf(element);
  if (!frame || state.isUnloaded) return;
  if (frame.owner !== state.document)
    native.callIn(frame.owner, SELF, "attributeChanged", element, name, value);
  else if (name === "name") native.renameNavigable(frame.id, value ?? "");
  else if (name === "sandbox") native.restrictFrame(frame.id, sandboxOf(element));
  else if (name === "srcdoc" || (name === "src" && native.getAttribute(element, "srcdoc") === null))
    processAttributes(frame, false);
}

/**
 * How many of this document and its ancestors in this process have the URL.
 * @param {string} href
 * @returns {number}
 */
function countAncestorsAt(href) {
  const parent = native.describeNavigable(state.navigable)?.parent;
  const above = parent && native.describeNavigable(parent)?.document;
  const count = native.callIn(above, SELF, "countAncestorsAt", href) ?? 0;
  return count + Number(href.split("#")[0] === state.url.split("#")[0]);
}

/** @type {(frame: Frame, isInsertion: boolean) => void} */
function processAttributes(frame, isInsertion) {
  const srcdoc = native.getAttribute(frame.element, "srcdoc");
  if (srcdoc !== null) {
    const content = { contentType: "text/html; charset=utf-8", body: runtime.encode(srcdoc, "UTF-8") };
    return load(frame, "about:srcdoc", content);
  }
  const src = native.getAttribute(frame.element, "src")?.trim();
  const href = (src && resolveUrl(src)) || "about:blank";
  if (href === "about:blank" && isInsertion) {
    driver()?.staysBlank(frame.id);
    return void fireEvent(frame.element, "load");
  }
  // As in Chromium, a page may frame itself once.
  if (href.startsWith("about:") || countAncestorsAt(href) < 2) load(frame, href, undefined);
}

/** @type {(frame: Frame, href: string, content: native.NavigationOptions["content"]) => void} */
function load(frame, href, content) {
  // Another process cannot ask for its size when it needs it, so it must come with the document.
  const mayLeave = href.startsWith("http") && runtime.parseUrl(href)?.origin !== runtime.origin();
  if (mayLeave) require("renderer/frames/layout").layOutFrame(frame.id);
  const hidesReferrer = native.matches(frame.element, "[referrerpolicy=no-referrer i]");
  const options = { content, hidesReferrer, replaceWhileLoading: true };
  if (require("renderer/frames/targets").navigateTo(frame.id, href, options)) awaitLoad(frame.id);
  else driver()?.staysBlank(frame.id);
}

/** @param {number} id */
function awaitLoad(id) {
  const frame = frameWithId(id);
  if (frame) frame.endLoading ??= delayLoadEvent();
}

/** @type {import("renderer/native").PageHooks["frameEvent"]} */
function frameEvent(id, event) {
  if (event === "blurred") return require("renderer/html/focus").blurThisFrame();
  const frame = frameWithId(id);
  if (!frame || state.isUnloaded) return;
  if (event === "focused") return require("renderer/html/focus").moveFocus(frame.element);
  const { endLoading } = frame;
  frame.endLoading = undefined;
  if (event === "loaded") fireEvent(frame.element, "load");
  endLoading?.();
}

/** @param {Node} element */
function navigableIn(element) {
  const id = frameOf(element)?.id;
  const info = id === undefined ? undefined : native.describeNavigable(id);
  return info && !info.isRemoved ? { id: /** @type {number} */ (id), info } : undefined;
}

/** @param {Node} element */
function contentWindowOf(element) {
  const content = navigableIn(element);
  return content ? windowOf(content.id) : null;
}

/** @param {Node} element */
function contentDocumentOf(element) {
  const content = navigableIn(element);
  return content?.info.isSameOrigin && content.info.isLocal ? windowOf(content.id).document : null;
}

/** @param {number} id */
const elementOfFrame = (id) => frameWithId(id)?.element ?? null;

module.exports = {
  attributeChanged,
  awaitLoad,
  connect,
  contentDocumentOf,
  contentWindowOf,
  countAncestorsAt,
  disconnect,
  elementOfFrame,
  frameEvent,
  frameOf,
  frameWithId,
  frames,
  referrer,
};

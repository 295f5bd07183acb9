// The `on...` properties and attributes of elements, documents and the window.
// https://html.spec.whatwg.org/multipage/webappapis.html#event-handlers-on-elements,-document-objects,-and-window-objects

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const { toLowerCase } = require("runtime/intrinsics");
const { defineEventHandlers, setHandlerSource } = require("runtime/events/handlers");
const { listenersOf } = require("runtime/events/listeners");
const { LISTENERS } = require("runtime/events/slots");
const { find } = require("renderer/dom/infra");
const { isSandboxed, state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

const GLOBAL_TYPES = (
  "abort animationcancel animationend animationiteration animationstart auxclick beforeinput beforetoggle " +
  "blur cancel change click close contextmenu copy cut dblclick drag dragend dragenter dragleave dragover " +
  "dragstart drop error focus formdata gotpointercapture input invalid keydown keypress keyup load " +
  "lostpointercapture mousedown mouseenter mouseleave mousemove mouseout mouseover mouseup mousewheel " +
  "paste pointercancel pointerdown pointerenter pointerleave pointermove pointerout pointerover pointerup " +
  "reset resize scroll scrollend select selectionchange selectstart slotchange submit toggle transitioncancel " +
  "transitionend transitionrun transitionstart webkitAnimationEnd webkitAnimationIteration " +
  "webkitAnimationStart webkitTransitionEnd wheel"
).split(" ");

const WINDOW_TYPES = (
  "afterprint beforeprint beforeunload hashchange languagechange message messageerror offline online " +
  "pagehide pageshow popstate rejectionhandled storage unhandledrejection unload"
).split(" ");

const DOCUMENT_TYPES = [...GLOBAL_TYPES, "readystatechange", "visibilitychange"];

/** The handlers of `<body>` that are really the window's. */
const BODY_TYPES = [...WINDOW_TYPES, "blur", "error", "focus", "load", "resize", "scroll"];
let hasBodyOnload = false;

/** Chromium has these attributes, though no such properties. */
const ATTRIBUTE_ONLY_TYPES = ["focusin", "focusout"];

const ACTIVATED = /** @type {any} */ (privateSymbol("handler attributes were read"));

/** @param {Node} node */
const isInPage = (node) => native.documentOf(node) === native.mainDocument();

/**
 * Whose handler an attribute sets, and for which type of event.
 * @type {(element: Node, attribute: string) => { target: any, type: string } | undefined}
 */
function handlerNamed(element, attribute) {
  const isNamed = (/** @type {string} */ type) => `on${toLowerCase(type)}` === attribute;
  const name = native.localName(element);
  const windowType = (name === "body" || name === "frameset") && find(BODY_TYPES, isNamed);
  if (windowType) return isInPage(element) ? { target: globalThis, type: windowType } : undefined;
  const type = find(GLOBAL_TYPES, isNamed) ?? find(ATTRIBUTE_ONLY_TYPES, isNamed);
  return type ? { target: element, type } : undefined;
}

/**
 * Tells an element from others with the same handler, so that each is found at its own line.
 * @type {(element: Node, attribute: string) => { index: number, count: number }}
 */
function placeAmongEquals(element, attribute) {
  const source = native.getAttribute(element, attribute);
  const all = native.querySelectorAll(native.mainDocument(), `[${attribute}]`);
  const place = { index: 0, count: 0 };
  for (let i = 0; i < all.length; i++) {
    if (all[i] === element) place.index = place.count;
    if (native.getAttribute(all[i], attribute) === source) place.count++;
  }
  return place;
}

/** @type {(element: Node, attribute: string, target: any) => import("runtime/events/handlers").HandlerContext | null} */
function contextOf(element, attribute, target) {
  if (!isInPage(element) || isSandboxed("SCRIPTS")) return null;
  const place = { url: state.url, ...placeAmongEquals(element, attribute) };
  if (target !== element) return { scopes: [], ...place };
  const { formOwner, isListed } = require("renderer/html/forms/association");
  const form = isListed(element) && formOwner(element);
  const document = native.mainDocument();
  return { scopes: form ? [document, form, element] : [document, element], ...place };
}

/** @type {(element: Node, attribute: string, source: string | null) => { target: any, type: string } | undefined} */
function applyAttribute(element, attribute, source) {
  const handler = handlerNamed(element, attribute);
  if (handler?.target === globalThis && attribute === "onload") hasBodyOnload = true;
  if (handler)
    setHandlerSource(handler.target, handler.type, source, () =>
      contextOf(element, attribute, handler.target),
    );
  return handler;
}

/**
 * An attribute that an element was made with is older than any of its listeners.
 * @type {(element: Node, attribute: string, source: string) => void}
 */
function applyOriginalAttribute(element, attribute, source) {
  const handler = applyAttribute(element, attribute, source);
  if (handler?.target !== element || handler === undefined) return;
  const list = listenersOf(element, handler.type);
  element[LISTENERS][handler.type] = [list[list.length - 1], ...list.slice(0, -1)];
}

/**
 * Parsing and cloning happen in Rust and tell no one about attributes. So an element's are read
 * here, once, when an event first passes it or one of its handlers is first used.
 * @param {Node} element
 * @param {string} [except]
 */
function activateHandlerAttributes(element, except) {
  if (element[ACTIVATED]) return element;
  element[ACTIVATED] = true;
  const attributes = native.attributes(element);
  for (let i = 0; i < attributes.length; i++) {
    const { 0: namespace, 2: name, 3: value } = attributes[i];
    if (name[0] !== "o" || name[1] !== "n" || namespace !== null || name === except) continue;
    applyOriginalAttribute(element, name, value);
  }
  return element;
}

/** @type {(element: Node, name: string, oldValue: string | null, value: string | null) => void} */
function handlerAttributeChanged(element, name, oldValue, value) {
  if (!element[ACTIVATED]) {
    activateHandlerAttributes(element, name);
    if (oldValue !== null) applyOriginalAttribute(element, name, oldValue);
  }
  applyAttribute(element, name, value);
}

/** A `<body>` tag that comes after the body has begun gives it its attributes, and the parser tells no one. */
function activateLateOnload() {
  const body = hasBodyOnload ? null : native.querySelector(native.mainDocument(), "html > body[onload]");
  if (body) applyAttribute(body, "onload", native.getAttribute(body, "onload"));
}

module.exports = {
  activateHandlerAttributes,
  activateLateOnload,
  handlerAttributeChanged,
  /** @param {object} object */
  defineGlobalEventHandlers: (object) => defineEventHandlers(object, GLOBAL_TYPES),
  /** @param {object} prototype */
  defineDocumentEventHandlers: (prototype) => defineEventHandlers(prototype, DOCUMENT_TYPES),
  /** @param {object} object */
  defineWindowEventHandlers: (object) => defineEventHandlers(object, WINDOW_TYPES),
  /** @param {object} prototype */
  defineElementEventHandlers: (prototype) =>
    defineEventHandlers(prototype, GLOBAL_TYPES, activateHandlerAttributes),
  /** @param {object} prototype */
  defineBodyEventHandlers: (prototype) =>
    defineEventHandlers(prototype, BODY_TYPES, (body) =>
      isInPage(activateHandlerAttributes(body)) ? globalThis : null,
    ),
};

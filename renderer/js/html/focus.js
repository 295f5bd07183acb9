// The focused element, and moving focus. https://html.spec.whatwg.org/multipage/interaction.html#focus-processing-model

const native = require("renderer/native");
const { find, includes } = require("renderer/dom/infra");
const { push } = require("renderer/html/lists");
const { state } = require("renderer/window/document-state");

/** @import { Node } from "renderer/native" */

/** @type {Node | null} */
let focused = null;
/** @type {Node | null} Where Tab goes on from while nothing has focus. */
let startingPoint = null;
/** @type {Node[] | null} Null once the page has had its one autofocus. */
let autofocusCandidates = [];
/** The tree's version when the focused element was last seen to be focusable. */
let checkedVersion = -1;

/** A frame in another process than its parent is not told when it loses the focus. */
let frameHasFocus = false;

/** Whether the last input was a click. Focus then shows no ring, unless there is text to edit. */
let wasPointerLast = false;

/** @param {"pointer" | "keyboard"} device */
function noteInputDevice(device) {
  wasPointerLast = device === "pointer";
  if (focused && !wasPointerLast && native.hasState(focused, "quietFocus"))
    native.setState(focused, "quietFocus", false);
}

/** @param {Node} element */
const takesText = (element) =>
  require("renderer/html/forms/control-value").isTextField(element) ||
  require("renderer/html/focusable").editingHostOf(element) !== null;

const focusedElement = () => focused;
const focusStartingPoint = () => focused ?? startingPoint;

/** @param {Node} element */
const isFocusable = (element) => require("renderer/html/focusable").isFocusable(element);

/** @param {string} type */
function fireAtWindow(type) {
  const { FocusEvent } = require("renderer/input/events/ui-event");
  require("runtime/events/dispatch").dispatchTrusted(globalThis, new FocusEvent(type));
}

/**
 * An <iframe> gets no focus events. The windows do, of which one loses what the other gains.
 * @type {(element: Node, type: string) => void}
 */
function fireForFrame(element, type) {
  if (type === "focus") return fireAtWindow("blur");
  const id = require("renderer/frames/container").frameOf(element)?.id;
  const content = id === undefined ? undefined : native.describeNavigable(id);
  if (content?.isLocal) native.callIn(content.document, "renderer/html/focus", "blurThisFrame");
  else if (id !== undefined) native.blurFrame(id);
  fireAtWindow("focus");
}

function focusThisFrame() {
  const isNew = !frameHasFocus;
  frameHasFocus = true;
  require("renderer/frames/relatives").tellParent("focused");
  if (isNew) fireAtWindow("focus");
}

function blurThisFrame() {
  moveFocus(null);
  if (frameHasFocus) fireAtWindow("blur");
  frameHasFocus = false;
}

const documentHasFocus = () =>
  (state.visibilityState === "visible" || state.isFocusEmulated) && (!state.isFrame || frameHasFocus);

/** @type {(element: Node, type: string, bubbles: boolean, relatedTarget: Node | null) => void} */
function fireFocusEvent(element, type, bubbles, relatedTarget) {
  if (native.matches(element, "iframe, frame")) return void (bubbles || fireForFrame(element, type));
  const { FocusEvent } = require("renderer/input/events/ui-event");
  const event = new FocusEvent(type, { bubbles, composed: true, relatedTarget, view: globalThis });
  require("runtime/events/dispatch").dispatchTrusted(element, event);
}

/**
 * As in Chromium, and unlike in the specification, an element that is removed gets `blur` first.
 * @param {Node} node
 */
function beforeRemoval(node) {
  if (focused && native.composedContains(node, focused)) moveFocus(null);
}

/** @param {Node | null} element */
function setFocused(element) {
  const { unwatchRemovals, watchRemovals } = require("renderer/dom/steps");
  if (focused) native.setState(focused, "focus", false);
  if (element) native.setState(element, "focus", true);
  if (element) native.setState(element, "quietFocus", wasPointerLast && !takesText(element));
  (element ? watchRemovals : unwatchRemovals)(beforeRemoval);
  focused = element;
  checkedVersion = native.treeVersion();
}

/**
 * The focus update steps. If a listener moves focus itself, its choice stays.
 * @param {Node | null} element
 * @param {Node | null} [newStartingPoint]
 */
function moveFocus(element, newStartingPoint = focused) {
  if (element && state.isFrame) focusThisFrame();
  startingPoint = newStartingPoint;
  const old = focused;
  if (old === element) return;
  if (old) {
    setFocused(null);
    require("renderer/html/forms/user-edits").commitEdits(old);
    fireFocusEvent(old, "blur", false, element);
    fireFocusEvent(old, "focusout", true, focused ? null : element);
    if (focused || (element && !isFocusable(element))) return;
  }
  if (!element) return;
  setFocused(element);
  autofocusCandidates = null;
  if (
    native.getAttribute(element, "contenteditable") !== null &&
    require("renderer/html/focusable").editingHostOf(element)
  )
    require("renderer/editing/editing-host").takeSelection(element);
  fireFocusEvent(element, "focus", false, old);
  if (focused === element) fireFocusEvent(element, "focusin", true, old);
}

/**
 * The focusing steps.
 * @type {(element: Node, scroll?: boolean) => void}
 */
function focusElement(element, scroll = true) {
  if (require("renderer/html/focusable").delegatesFocus(element)) {
    const delegate = require("renderer/shadow/focus-scopes").delegatedTarget(element, focused);
    if (delegate) focusElement(delegate, scroll);
    return;
  }
  if (!isFocusable(element)) {
    const control =
      native.localName(element) === "label" && require("renderer/html/forms/label").labeledControl(element);
    if (control) focusElement(control, scroll);
    return;
  }
  moveFocus(element);
  if (!scroll || focused !== element) return;
  const alignment = "center if hidden";
  require("renderer/rendering/scrolling").scrollIntoView(element, { block: alignment, inline: alignment });
}

/** @param {Node} element One that was just inserted. */
function noteAutofocus(element) {
  if (!autofocusCandidates || native.getAttribute(element, "autofocus") === null) return;
  if (native.composedRoot(element) !== native.mainDocument() || includes(autofocusCandidates, element))
    return;
  push(autofocusCandidates, element);
  native.requestFrame(true);
}

/** A step of the rendering update: autofocus, and taking focus from what can no longer hold it. */
function updateFocusForRendering() {
  if (autofocusCandidates?.length) {
    const candidate = find(autofocusCandidates.splice(0), isFocusable);
    if (candidate) focusElement(candidate);
  }
  if (focused && checkedVersion !== native.treeVersion()) {
    checkedVersion = native.treeVersion();
    if (!isFocusable(focused)) moveFocus(null);
  }
}

module.exports = {
  blurThisFrame,
  documentHasFocus,
  focusThisFrame,
  focusElement,
  focusStartingPoint,
  focusedElement,
  moveFocus,
  noteAutofocus,
  noteInputDevice,
  updateFocusForRendering,
};

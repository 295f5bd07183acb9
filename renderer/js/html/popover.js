// https://html.spec.whatwg.org/multipage/popover.html

const { privateSymbol } = require("runtime/native");
const native = require("renderer/native");
const { isObject } = require("runtime/webidl");
const { removeAttributeValue, setAttributeValue } = require("renderer/dom/attributes");
const { failure } = require("renderer/dom/errors");
const { addAttributeSteps, unwatchRemovals, watchRemovals } = require("renderer/dom/steps");
const { fireBeforeToggle, queueToggleEvent } = require("renderer/html/elements/toggle-task");
const { focusElement, focusedElement } = require("renderer/html/focus");
const { focusCandidates, isFocusable } = require("renderer/html/focusable");
const { isDisabled } = require("renderer/html/forms/association");
const { hasAttribute, keywordAttribute } = require("renderer/html/reflect");
const { addToTopLayer, popovers, removeFromTopLayer } = require("renderer/html/top-layer");
const { isRenderable } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */

const SHOWING = /** @type {any} */ (privateSymbol("popover state"));
const HIDING = /** @type {any} */ (privateSymbol("popover is hiding"));
const TARGET = /** @type {any} */ (privateSymbol("popover target"));

/** @type {Node | undefined} The popover that the mouse button went down in. */
let pressed;

/** @type {(value: string | null) => string | null} */
function toKind(value) {
  const keyword = value === "" ? "auto" : value?.toLowerCase();
  return keyword === undefined ? null : keyword === "auto" || keyword === "hint" ? keyword : "manual";
}

/** @type {(element: Node) => string | null} */
const kindOf = (element) => toKind(native.getAttribute(element, "popover"));
/** @type {(element: Node) => { kind: string, invoker: Node | null, previouslyFocused: Node | null } | undefined} */
const stateOf = (element) => element[SHOWING];
/** Those that close by themselves, from the outermost in. */
const dismissible = () => popovers.filter((popover) => stateOf(popover)?.kind !== "manual");

/** @type {(element: Node, isShowing: boolean, where?: string) => boolean} With `where`, a misuse throws. */
function isValid(element, isShowing, where) {
  /** @type {(name: string, message: string) => false} */
  const refuse = (name, message) => {
    if (where) throw failure(where, name, message);
    return false;
  };
  if (kindOf(element) === null)
    return refuse("NotSupportedError", "Not supported on elements that are not popovers.");
  if (!!stateOf(element) !== isShowing) return false;
  if (!isRenderable(element)) return refuse("InvalidStateError", "Invalid on disconnected popover elements.");
  return (
    !native.matches(element, ":modal") ||
    refuse("InvalidStateError", "The dialog is already open as a dialog.")
  );
}

/** @type {(nodes: (Node | null)[]) => Node | undefined} The innermost open popover that holds one of them. */
const popoverAround = (nodes) =>
  dismissible().findLast((popover) => nodes.some((node) => node && native.composedContains(popover, node)));

/** @type {(endpoint: Node | undefined, kind?: string) => void} With no endpoint, all of them. */
function hideAbove(endpoint, kind) {
  const open = dismissible();
  for (const popover of open.slice(open.indexOf(endpoint) + 1).reverse())
    if (kind === undefined || stateOf(popover)?.kind === kind) hide(popover, kind === undefined);
}

/** @param {Node} popover */
function close(popover) {
  popover[SHOWING] = undefined;
  removeFromTopLayer(popover);
  if (popovers.length === 0) unwatchRemovals(beforeRemoval);
}

/** @param {Node} node */
function beforeRemoval(node) {
  popovers.filter((popover) => native.composedContains(node, popover)).forEach(close);
}

/** @type {(element: Node, invoker?: Node | null, where?: string) => void} */
function show(element, invoker = null, where = undefined) {
  if (!isValid(element, false, where) || !fireBeforeToggle(element, true) || !isValid(element, false, where))
    return;
  const kind = kindOf(element);
  if (kind !== "manual") hideAbove(popoverAround([element, invoker]), kind === "hint" ? kind : undefined);
  if (!isValid(element, false, where)) return;
  const isOutermost = kind !== "manual" && dismissible().length === 0;
  element[SHOWING] = { kind, invoker, previouslyFocused: isOutermost ? focusedElement() : null };
  addToTopLayer(element, "popover");
  watchRemovals(beforeRemoval);
  const preferred = [element, ...focusCandidates(element)].find(
    (own) => hasAttribute(own, "autofocus") && isFocusable(own),
  );
  if (preferred) focusElement(preferred);
  queueToggleEvent(element, true);
}

/** @type {(element: Node, restoresFocus: boolean) => void} */
function hide(element, restoresFocus) {
  const state = stateOf(element);
  if (!state || element[HIDING]) return;
  element[HIDING] = true;
  if (state.kind !== "manual") hideAbove(element);
  fireBeforeToggle(element, false);
  element[HIDING] = false;
  if (!stateOf(element)) return;
  close(element);
  queueToggleEvent(element, false);
  const focused = focusedElement();
  if (restoresFocus && state.previouslyFocused && focused && native.composedContains(element, focused))
    focusElement(state.previouslyFocused, false);
}

addAttributeSteps(
  (name) => name === "popover",
  (element, _, oldValue, value) => void (toKind(oldValue) !== toKind(value) && hide(element, true)),
);

/** @type {(button: Node) => Node | null} */
function targetElementOf(button) {
  const id = native.getAttribute(button, "popovertarget");
  return id === "" ? (button[TARGET] ?? null) : id && native.elementById(native.root(button), id);
}

/** @type {(button: Node) => string} */
const actionOf = (button) =>
  ["show", "hide"].find((own) => own === keywordAttribute(button, "popovertargetaction")) ?? "toggle";

/** @type {(button: Node, clicked: Node) => void} */
function activateInvoker(button, clicked) {
  const popover = isDisabled(button) ? null : targetElementOf(button);
  if (!popover || (native.contains(button, popover) && native.composedContains(popover, clicked))) return;
  if (!stateOf(popover)) return void (actionOf(button) !== "hide" && show(popover, button));
  if (actionOf(button) !== "show") hide(popover, true);
}

/**
 * https://html.spec.whatwg.org/multipage/popover.html#popover-light-dismiss
 * @type {(target: Node, isPress: boolean) => void}
 */
function lightDismiss(target, isPress) {
  const button = native.closest(target, "button[popovertarget], input[popovertarget]");
  const clicked = popoverAround([target, button && targetElementOf(button)]);
  if (isPress) pressed = clicked;
  else if (clicked === pressed) hideAbove(clicked);
}

/** @type {(dialog: Node | undefined) => boolean} For Escape. False if no popover lies above that dialog. */
function closeTopmost(dialog) {
  const popover = dismissible().at(-1);
  if (!popover || (dialog && popover !== dialog && native.composedContains(popover, dialog))) return false;
  hide(popover, true);
  return true;
}

const htmlElementMembers = {
  get popover() {
    return kindOf(this);
  },
  set popover(value) {
    if (value === null || value === undefined) removeAttributeValue(this, "popover");
    else setAttributeValue(this, "popover", `${value}`);
  },
  /** @param {any} options */
  showPopover(options = undefined) {
    show(this, options?.source, "HTMLElement.showPopover");
  },
  hidePopover() {
    if (isValid(this, true, "HTMLElement.hidePopover")) hide(this, true);
  },
  /** @param {any} options */
  togglePopover(options = undefined) {
    const [where, force] = ["HTMLElement.togglePopover", isObject(options) ? options.force : options];
    const isWanted = force === undefined ? !stateOf(this) : !!force;
    if (isWanted) show(this, options?.source, where);
    else if (isValid(this, true, where)) hide(this, true);
    return !!stateOf(this);
  },
};

const invokerMembers = {
  get popoverTargetElement() {
    return targetElementOf(this);
  },
  set popoverTargetElement(element) {
    /** @type {Node} */ (this)[TARGET] = element;
    if (element) setAttributeValue(this, "popovertarget", "");
    else removeAttributeValue(this, "popovertarget");
  },
  get popoverTargetAction() {
    return actionOf(this);
  },
  set popoverTargetAction(value) {
    setAttributeValue(this, "popovertargetaction", `${value}`);
  },
};

module.exports = {
  activateInvoker,
  closeTopmost,
  /** @param {Node} dialog One that is about to be shown. */
  hideUnrelatedTo: (dialog) => hideAbove(popoverAround([dialog])),
  htmlElementMembers,
  invokerMembers,
  lightDismiss,
};

// https://dom.spec.whatwg.org/#interface-shadowroot

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");
const {
  illegalInvocation,
  defineInterface,
  requireArguments,
  toDictionary,
  toEnum,
} = require("runtime/webidl");
const { COMPOSED } = require("runtime/events/event");
const { defineEventHandlers } = require("runtime/events/handlers");
const { GET_PARENT } = require("runtime/events/slots");
const { CUSTOM, definitionFor } = require("renderer/custom/definitions");
const { DocumentFragment } = require("renderer/dom/document-fragment");
const { failure, notConstructible, typeFailure } = require("renderer/dom/errors");
const { replaceAll } = require("renderer/dom/mutation");
const { applyExtensions } = require("renderer/dom/registry");
const { retarget } = require("renderer/shadow/retarget");

/** @import { Node, ShadowOptions } from "renderer/native" */
/** @import { EventState } from "runtime/events/event" */

/** On a declarative root that `attachShadow` has emptied and given out, which it does only once. */
const CLAIMED = privateSymbol("claimed by attachShadow");
const AVAILABLE_TO_INTERNALS = privateSymbol("available to element internals");

const ATTACH = "Element.attachShadow";

const markup = () => require("renderer/dom/markup");

/** @param {unknown} receiver */
function optionsOf(receiver) {
  const options = native.shadowOptions(receiver);
  if (options === undefined) throw illegalInvocation();
  return options;
}

class ShadowRoot extends DocumentFragment {
  constructor() {
    super();
    throw notConstructible("ShadowRoot");
  }

  get mode() {
    return optionsOf(this).open ? "open" : "closed";
  }

  get delegatesFocus() {
    return optionsOf(this).delegatesFocus;
  }

  get slotAssignment() {
    return optionsOf(this).manual ? "manual" : "named";
  }

  get clonable() {
    return optionsOf(this).clonable;
  }

  get serializable() {
    return optionsOf(this).serializable;
  }

  get host() {
    return native.host(this);
  }

  /** @returns {Node | null} */
  get activeElement() {
    const focused = retarget(require("renderer/html/focus").focusedElement(), this);
    return focused !== null && native.root(focused) === this ? focused : null;
  }

  /** @returns {string} */
  get innerHTML() {
    return markup().serializeFragment(this, false);
  }

  set innerHTML(value) {
    markup().setInnerHtml(this, value === null ? "" : `${value}`);
  }

  getHTML(options = undefined) {
    return markup().getHtml(this, options, "ShadowRoot.getHTML");
  }

  /** @param {unknown} html */
  setHTMLUnsafe(html) {
    requireArguments(arguments.length, 1, "ShadowRoot.setHTMLUnsafe");
    markup().setInnerHtml(this, `${html}`, true);
  }

  /** Chromium's own. A document has one selection, wherever its ends are. */
  getSelection() {
    const isShown = native.documentOf(this) === native.mainDocument();
    return isShown ? require("renderer/dom/ranges/selection").getSelection() : null;
  }
}
defineInterface(ShadowRoot);
defineEventHandlers(ShadowRoot.prototype, ["slotchange"]);

/** @type {any} */ (ShadowRoot.prototype)[GET_PARENT] = function (
  /** @type {string} */ _type,
  /** @type {EventState} */ { flags, target },
) {
  return flags & COMPOSED || native.root(target) !== this ? native.host(this) : null;
};

/** @type {(init: unknown) => ShadowOptions} */
function toShadowOptions(init) {
  const {
    clonable,
    delegatesFocus,
    mode,
    serializable,
    slotAssignment = "named",
  } = toDictionary(init, ATTACH);
  if (mode === undefined) {
    throw typeFailure(
      ATTACH,
      "Failed to read the 'mode' property from 'ShadowRootInit': Required member is undefined.",
    );
  }
  return {
    open: toEnum(mode, ["open", "closed"], ATTACH) === "open",
    delegatesFocus: !!delegatesFocus,
    clonable: !!clonable,
    serializable: !!serializable,
    manual: toEnum(slotAssignment, ["named", "manual"], ATTACH) === "manual",
  };
}

/** @param {string} message */
const refusal = (message) => failure(ATTACH, "NotSupportedError", message);

/**
 * So a component that knows nothing of declarative roots still works when the server sent one.
 * @type {(root: Node, options: ShadowOptions) => Node}
 */
function claimDeclarative(root, { open }) {
  if (!optionsOf(root).declarative || root[CLAIMED])
    throw refusal("Shadow root cannot be created on a host which already hosts a shadow tree.");
  if (optionsOf(root).open !== open)
    throw refusal("The requested mode does not match the existing declarative shadow root's mode");
  root[CLAIMED] = true;
  replaceAll(root, null);
  return root;
}

/**
 * https://dom.spec.whatwg.org/#concept-attach-a-shadow-root
 * @type {(element: Node, init: unknown) => Node}
 */
function attachShadow(element, init) {
  const options = toShadowOptions(init);
  if (definitionFor(element)?.disablesShadow)
    throw refusal("attachShadow() is disabled by disabledFeatures static field.");
  const existing = native.shadowRoot(element);
  if (existing !== null) return claimDeclarative(existing, options);
  const root = native.attachShadow(element, options);
  if (root === null) throw refusal("This element does not support attachShadow");
  if (element[CUSTOM]?.definition) root[AVAILABLE_TO_INTERNALS] = true;
  return root;
}

/** @type {(element: Node) => Node | null} */
function shadowRootForInternals(element) {
  const root = native.shadowRoot(element);
  return root !== null && (root[AVAILABLE_TO_INTERNALS] || optionsOf(root).declarative) ? root : null;
}

module.exports = { ShadowRoot, attachShadow, shadowRootForInternals };
applyExtensions(ShadowRoot);

// The callbacks of custom elements, which wait until the DOM method that caused them is about to return.
// https://html.spec.whatwg.org/multipage/custom-elements.html#custom-element-reactions
//
// The standard wraps each [CEReactions] member. Here each change to a tree or an attribute ends with `flush`, and
// the few members that make several changes wrap them in `batch`. So other pages pay nothing.

const native = require("renderer/native");
const { TypeError, construct, push, shift } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { CUSTOM, definitionFor } = require("renderer/custom/definitions");
const { isHtmlElement } = require("renderer/dom/names");
const { isConnected } = require("renderer/dom/traversal");

/** @import { Node } from "renderer/native" */
/** @import { CustomState, Definition } from "renderer/custom/definitions" */

/** @type {Node[]} The current element queue. */
let queue = [];
let openBatches = 0;
let hasControls = false;

const formControls = () => require("renderer/custom/form-controls");

/** @type {(element: Node) => CustomState} */
const stateOf = (element) => (element[CUSTOM] ??= { status: "undefined", definition: null, reactions: [] });

/** https://html.spec.whatwg.org/multipage/custom-elements.html#invoke-custom-element-reactions */
function flush() {
  if (openBatches > 0 || queue.length === 0) return;
  const elements = queue;
  queue = [];
  for (let i = 0; i < elements.length; i++) {
    const { reactions } = stateOf(elements[i]);
    for (let reaction; (reaction = shift(reactions));) {
      reaction.definition.runCallback(reaction.callback, elements[i], ...reaction.args);
    }
  }
}

/** @type {<T>(steps: () => T) => T} */
function batch(steps) {
  openBatches++;
  try {
    return steps();
  } finally {
    openBatches--;
    flush();
  }
}

/**
 * For steps that run page code in the middle of a change. The reactions that wait for that change go on waiting.
 * @type {<T>(steps: () => T) => T}
 */
function isolate(steps) {
  const outer = { queue, openBatches };
  queue = [];
  openBatches = 0;
  try {
    return steps();
  } finally {
    flush();
    ({ queue, openBatches } = outer);
  }
}

/**
 * False if the element does not want this callback.
 * @type {(state: CustomState, name: string, args: any[]) => boolean}
 */
function addCallback({ definition, reactions }, name, args) {
  const callback = definition?.callbacks[name];
  if (!definition || !callback) return false;
  if (name === "attributeChangedCallback" && !(args[0] in definition.observedAttributes)) return false;
  push(reactions, { definition, callback, args });
  return true;
}

/** @type {(element: Node, name: string, ...args: unknown[]) => void} */
function enqueueCallback(element, name, ...args) {
  const state = element[CUSTOM];
  if (state?.status === "custom" && addCallback(state, name, args)) push(queue, element);
}

/**
 * https://html.spec.whatwg.org/multipage/custom-elements.html#concept-try-upgrade
 * @param {Node} element
 */
function tryUpgrade(element) {
  const definition = (element[CUSTOM]?.status ?? "undefined") === "undefined" && definitionFor(element);
  if (!definition) return;
  push(stateOf(element).reactions, { definition, callback: upgrade, args: [definition] });
  push(queue, element);
}

/**
 * https://html.spec.whatwg.org/multipage/custom-elements.html#concept-upgrade-an-element
 * @this {Node}
 * @param {Definition} definition
 */
function upgrade(definition) {
  const state = stateOf(this);
  if (state.status !== "undefined") return;
  state.definition = definition;
  state.status = "failed";
  const attributes = native.attributes(this);
  for (let i = 0; i < attributes.length; i++) {
    const { 0: namespace, 2: name, 3: value } = attributes[i];
    addCallback(state, "attributeChangedCallback", [name, null, value, namespace]);
  }
  if (isConnected(this)) addCallback(state, "connectedCallback", []);
  push(definition.constructionStack, this);
  try {
    if (definition.disablesShadow && native.shadowRoot(this) !== null) {
      throw domException("NotSupportedError", "The element has a shadow root, which its class disables.");
    }
    state.status = "precustomized";
    if (construct(definition.class, []) !== this) {
      throw new TypeError(
        "custom element constructors must call super() first and must not return a different object",
      );
    }
  } catch (error) {
    state.status = "failed";
    state.definition = null;
    state.reactions.length = 0;
    throw error;
  } finally {
    definition.constructionStack.length--;
  }
  markCustom(this, definition);
}

/** @type {(element: Node, definition: Definition) => void} */
function markCustom(element, definition) {
  const state = stateOf(element);
  state.definition = definition;
  state.status = "custom";
  native.setDefined(element, true, definition.isFormAssociated);
  if (!definition.isFormAssociated) return;
  hasControls = true;
  formControls().becomeControl(element);
}

// ---- What the DOM's algorithms report. Each list of elements is in shadow-including tree order. ----

/** @param {Node} root A node that was just parsed or cloned. */
function created(root) {
  const elements = native.customElements(root);
  for (let i = 0; i < elements.length; i++) tryUpgrade(elements[i]);
}

/** @type {(elements: Node[], oldDocument: Node, document: Node) => void} */
function adopted(elements, oldDocument, document) {
  if (oldDocument === document) return;
  for (let i = 0; i < elements.length; i++)
    enqueueCallback(elements[i], "adoptedCallback", oldDocument, document);
}

/** @type {(elements: Node[], parent: Node) => void} */
function inserted(elements, parent) {
  const connected = elements.length > 0 && isConnected(parent);
  for (let i = 0; i < elements.length; i++) {
    if (connected) {
      enqueueCallback(elements[i], "connectedCallback");
      tryUpgrade(elements[i]);
    }
    updateIfControl(elements[i]);
    updateIfForm(elements[i], parent);
  }
}

/** @type {(elements: Node[], oldParent: Node) => void} */
function removed(elements, oldParent) {
  const wasConnected = elements.length > 0 && isConnected(oldParent);
  for (let i = 0; i < elements.length; i++) {
    if (wasConnected) enqueueCallback(elements[i], "disconnectedCallback");
    updateIfControl(elements[i]);
    updateIfForm(elements[i], oldParent);
  }
}

/** @type {(element: Node, namespace: string | null, name: string, oldValue: string | null, value: string | null) => void} */
function attributeChanged(element, namespace, name, oldValue, value) {
  if (name === "id") updateIfForm(element, element);
  if (element[CUSTOM] === undefined) return;
  enqueueCallback(element, "attributeChangedCallback", name, oldValue, value, namespace);
  updateIfControl(element);
}

/** @param {Node} element Its form, or whether it is disabled, may have changed. */
function updateIfControl(element) {
  const state = element[CUSTOM];
  if (state?.status === "custom" && state.definition.isFormAssociated) formControls().updateControl(element);
}

/**
 * Controls elsewhere in the tree of `place` may name this element in their `form` attribute.
 * @type {(element: Node, place: Node) => void}
 */
function updateIfForm(element, place) {
  if (hasControls && isHtmlElement(element, "form"))
    formControls().updateControlsThatNameAForm(native.root(place));
}

module.exports = {
  adopted,
  attributeChanged,
  batch,
  created,
  enqueueCallback,
  flush,
  inserted,
  isolate,
  markCustom,
  removed,
  stateOf,
  tryUpgrade,
  updateIfControl,
  upgrade,
};

// The steps that the DOM Standard lets other standards define: what a <script> does when it is
// inserted, or an <input> when an attribute changes.
// https://dom.spec.whatwg.org/#concept-node-insert-ext

const native = require("renderer/native");
const { create } = require("runtime/intrinsics");
const { addToSet, filter, remember } = require("renderer/dom/infra");
const { HTML_NS, isHtmlElement } = require("renderer/dom/names");
const { WATCHED, setWatchers, watchers } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {(element: Node, name: string, oldValue: string | null, value: string | null) => void} AttributeSteps
 *
 * @typedef {object} ElementSteps
 * @property {(element: Node, byParser: boolean) => void} [inserted] It or an ancestor was inserted. Runs no page code.
 * @property {(element: Node, oldParent: Node) => void} [removed] It or an ancestor was removed. Runs no page code.
 * @property {(element: Node) => void} [connected] After the whole insertion. May run page code.
 * @property {(element: Node) => void} [childrenChanged]
 * @property {AttributeSteps} [attributeChanged] For attributes in no namespace.
 * @property {(copy: Node, original: Node) => void} [cloned]
 */

/** @type {Record<string, ElementSteps[] | undefined>} */
const stepsByName = create(null);
/** @type {string[]} */
const activeNames = [];
/** @type {Record<string, any>} */
const prototypesInUse = create(null);

/** @type {(localName: string, steps: ElementSteps) => void} */
function addElementSteps(localName, steps) {
  addToSet((stepsByName[localName] ??= []), steps);
  if (steps.inserted || steps.removed || steps.connected || steps.cloned) {
    addToSet(activeNames, localName);
    native.setActiveElementNames(activeNames);
  }
  if (localName in prototypesInUse) markPrototype(prototypesInUse[localName], HTML_NS, localName);
}

/**
 * Marks the prototype of an element that has steps, so that all others can skip looking for them.
 * @type {(prototype: any, namespace: string | null, localName: string) => void}
 */
function markPrototype(prototype, namespace, localName) {
  if (namespace !== HTML_NS) return;
  prototypesInUse[localName] = prototype;
  if (localName in stepsByName) prototype[WATCHED] = true;
}

/** @type {(element: Node, kind: keyof ElementSteps, a?: unknown, b?: unknown, c?: unknown) => void} */
function runSteps(element, kind, a, b, c) {
  const all = /** @type {any[] | undefined} */ (
    isHtmlElement(element) && stepsByName[native.localName(element)]
  );
  if (!all) return;
  for (let i = 0; i < all.length; i++) all[i][kind]?.(element, a, b, c);
}

/** @type {(elements: Node[] | null, kind: keyof ElementSteps, argument?: unknown) => void} */
function runStepsOfEach(elements, kind, argument) {
  if (elements === null) return;
  for (let i = 0; i < elements.length; i++) runSteps(elements[i], kind, argument);
}

/** @type {{ appliesTo: (name: string) => boolean, steps: AttributeSteps }[]} */
const attributeRules = [];

/** @param {string} name */
function findAttributeRules(name) {
  const rules = filter(attributeRules, (rule) => rule.appliesTo(name));
  return rules.length > 0 ? rules : null;
}

let attributeRulesFor = remember(findAttributeRules);

/**
 * Steps for an attribute of any element.
 * @type {(appliesTo: (name: string) => boolean, steps: AttributeSteps) => void}
 */
function addAttributeSteps(appliesTo, steps) {
  attributeRules[attributeRules.length] = { appliesTo, steps };
  attributeRulesFor = remember(findAttributeRules);
}

/** @type {AttributeSteps} */
function runAttributeSteps(element, name, oldValue, value) {
  const rules = attributeRulesFor(name);
  if (rules !== null) for (let i = 0; i < rules.length; i++) rules[i].steps(element, name, oldValue, value);
  if (element[WATCHED]) runSteps(element, "attributeChanged", name, oldValue, value);
}

/** @param {(node: Node, parent: Node) => void} watcher Runs just before any node leaves its parent. */
function watchRemovals(watcher) {
  // A new list each time, because a watcher may stop watching while the old one is being walked.
  const removals = filter(watchers.removals, (other) => other !== watcher);
  removals[removals.length] = watcher;
  setWatchers({ removals });
}

/** @param {(node: Node, parent: Node) => void} watcher */
function unwatchRemovals(watcher) {
  setWatchers({ removals: filter(watchers.removals, (other) => other !== watcher) });
}

module.exports = {
  addAttributeSteps,
  addElementSteps,
  markPrototype,
  runAttributeSteps,
  runSteps,
  runStepsOfEach,
  unwatchRemovals,
  watchRemovals,
};

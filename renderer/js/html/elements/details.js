// https://html.spec.whatwg.org/multipage/interactive-elements.html#the-details-element

const { getAttribute, matches, parent, root } = require("renderer/native");
const { filter } = require("renderer/dom/infra");
const { BY_NAME } = require("renderer/dom/lists/groups");
const { descendantsOf } = require("renderer/html/cached-collections");
const { queueToggleEvent } = require("renderer/html/elements/toggle-task");
const { HTMLElement } = require("renderer/html/html-element");
const { defineElement, hasAttribute, setBooleanAttribute } = require("renderer/html/reflect");

/** @import { Node } from "renderer/native" */

class HTMLDetailsElement extends HTMLElement {}

const OPEN_DETAILS = { selectors: "details[open]", attributes: ["open"] };

/**
 * Of the details that share a name, at most one is open.
 * @param {Node} details
 */
function openRivals(details) {
  const name = getAttribute(details, "name");
  if (!name) return [];
  const open = descendantsOf(root(details), OPEN_DETAILS).group(BY_NAME, name);
  return filter(open.toArray(), (other) => other !== details);
}

/** @param {Node} summary */
function activateSummary(summary) {
  if (!matches(summary, "details > summary:first-of-type")) return;
  const details = parent(summary);
  setBooleanAttribute(details, "open", !hasAttribute(details, "open"));
}

const steps = {
  /** @type {(details: Node, byParser: boolean) => void} */
  inserted(details, byParser) {
    if (byParser && hasAttribute(details, "open")) queueToggleEvent(details, true);
  },

  /** @type {(details: Node, name: string, oldValue: string | null, value: string | null) => void} */
  attributeChanged(details, name, oldValue, value) {
    if (name !== "open" || (oldValue === null) === (value === null)) return;
    queueToggleEvent(details, value !== null);
    if (value !== null) for (const rival of openRivals(details)) setBooleanAttribute(rival, "open", false);
  },
};

module.exports = {
  HTMLDetailsElement: defineElement(HTMLDetailsElement, "name open:boolean"),
  activateSummary,
  steps,
};

// https://drafts.csswg.org/cssom/#dom-window-getcomputedstyle

const { computedPropertyNames } = require("renderer/native");
const { indexOf, replaceAll } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { createDeclaration } = require("renderer/css/declaration");
const { computedValue, isRenderable } = require("renderer/rendering/forced-layout");
const { requireElement } = require("renderer/rendering/observer-support");

/** The engine leaves initial values out of a shorthand. Chromium lists all the parts of these. */
const SHORTHANDS = /** @type {Record<string, string | null>} */ ({
  __proto__: null,
  background:
    "background-color background-image background-repeat background-attachment background-position / " +
    "background-size background-origin background-clip",
  border: "border-top-width border-top-style border-top-color",
  "border-top": "border-top-width border-top-style border-top-color",
  "border-right": "border-right-width border-right-style border-right-color",
  "border-bottom": "border-bottom-width border-bottom-style border-bottom-color",
  "border-left": "border-left-width border-left-style border-left-color",
  outline: "outline-color outline-style outline-width",
});

/** @type {(element: import("renderer/native").Node, property: string) => string} */
function resolvedValue(element, property) {
  const value = computedValue(element, property);
  const parts = SHORTHANDS[property];
  if (!parts || value === "") return value;
  // With several layers, each longhand is a list of its own.
  if (property === "background" && indexOf(computedValue(element, "background-clip"), ",") >= 0) return value;
  return replaceAll(parts, /[a-z-]+/g, (longhand) => computedValue(element, longhand));
}

/** @type {string[] | undefined} */
let propertyNames;

/**
 * The result is live: each read asks `gui` again. That of a pseudo-element is empty.
 * @param {import("renderer/native").Node} element
 * @param {string | null} pseudoElement
 */
function getComputedStyle(element, pseudoElement = null) {
  requireElement(element, "Window.getComputedStyle");
  const isPseudo = `${pseudoElement}`[0] === ":";
  return createDeclaration({
    read: () => "",
    write() {
      throw domException("NoModificationAllowedError", "These styles are computed, and therefore read-only.");
    },
    names: () => (!isPseudo && isRenderable(element) ? (propertyNames ??= computedPropertyNames()) : []),
    valueOfProperty: (property) => (isPseudo ? "" : resolvedValue(element, property)),
  });
}

module.exports = { getComputedStyle };

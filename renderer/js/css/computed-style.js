// https://drafts.csswg.org/cssom/#dom-window-getcomputedstyle

const { computedPropertyNames } = require("renderer/native");
const { exec, indexOf, replaceAll, toLowerCase } = require("runtime/intrinsics");
const { domException } = require("runtime/webidl");
const { createDeclaration } = require("renderer/css/declaration");
const { computedValue } = require("renderer/rendering/forced-layout");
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

/** @type {(element: import("renderer/native").Node, property: string, pseudo?: string) => string} */
function resolvedValue(element, property, pseudo) {
  const valueOf = (/** @type {string} */ name) => computedValue(element, name, pseudo);
  const value = valueOf(property);
  if (pseudo && property === "content" && value === "" && computedValue(element, "display")) return "none";
  const parts = SHORTHANDS[property];
  if (!parts || value === "") return value;
  // With several layers, each longhand is a list of its own.
  if (property === "background" && indexOf(valueOf("background-clip"), ",") >= 0) return value;
  return replaceAll(parts, /[a-z-]+/g, valueOf);
}

/** @type {string[] | undefined} */
let propertyNames;

/**
 * The result is live: each read gives the value of that moment.
 * @param {import("renderer/native").Node} element
 * @param {string | null} pseudoElement
 */
function getComputedStyle(element, pseudoElement = null) {
  requireElement(element, "Window.getComputedStyle");
  const pseudo = exec(/^::?(.*)/, toLowerCase(`${pseudoElement}`))?.[1];
  return createDeclaration({
    read: () => "",
    write() {
      throw domException("NoModificationAllowedError", "These styles are computed, and therefore read-only.");
    },
    names: () =>
      resolvedValue(element, "display", pseudo) ? (propertyNames ??= computedPropertyNames()) : [],
    valueOfProperty: (property) => resolvedValue(element, property, pseudo),
  });
}

module.exports = { getComputedStyle };

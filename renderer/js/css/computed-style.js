// https://drafts.csswg.org/cssom/#dom-window-getcomputedstyle

const { computedPropertyNames } = require("renderer/native");
const { domException } = require("runtime/webidl");
const { createDeclaration } = require("renderer/css/declaration");
const { computedValue, isRenderable } = require("renderer/rendering/forced-layout");
const { requireElement } = require("renderer/rendering/observer-support");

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
    valueOfProperty: (property) => (isPseudo ? "" : computedValue(element, property)),
  });
}

module.exports = { getComputedStyle };

// https://html.spec.whatwg.org/multipage/custom-elements.html#custom-element-definition

const native = require("renderer/native");
const { privateSymbol } = require("runtime/native");

/** @import { Node } from "renderer/native" */

/**
 * @typedef {object} Definition
 * @property {string} name
 * @property {string} localName Not the name, for a customized built-in element.
 * @property {any} class
 * @property {string | undefined} baseInterface The one that the class extends.
 * @property {Record<string, Function | undefined>} callbacks
 * @property {Record<string, true>} observedAttributes
 * @property {(Node | null)[]} constructionStack The elements being upgraded. Null once `super()` has given one out.
 * @property {string | null} prefix For the element that `createElementNS` is constructing.
 * @property {boolean} isFormAssociated
 * @property {boolean} disablesInternals
 * @property {boolean} disablesShadow
 * @property {typeof import("runtime/native").runCallback} runCallback It reports errors to the defining window.
 *
 * @typedef {object} CustomState
 * @property {"undefined" | "failed" | "precustomized" | "custom"} status
 * @property {Definition | null} definition
 * @property {{ definition: Definition, callback: Function, args: unknown[] }[]} reactions
 */

/** On an element: its `CustomState`, once that is more than "undefined". */
const CUSTOM = /** @type {any} */ (privateSymbol("custom element state"));

/** On a window's document: its definitions by name. */
const DEFINITIONS = /** @type {any} */ (privateSymbol("custom element definitions"));

/**
 * https://html.spec.whatwg.org/multipage/custom-elements.html#look-up-a-custom-element-definition
 * @type {(element: Node) => Definition | undefined}
 */
function definitionFor(element) {
  const name = native.customName(element);
  const definition = name === null ? undefined : native.documentOf(element)[DEFINITIONS]?.[name];
  return definition && definition.localName === native.localName(element) ? definition : undefined;
}

module.exports = { CUSTOM, DEFINITIONS, definitionFor };

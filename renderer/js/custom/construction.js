// The ways to make a custom element at once: `new`, `createElement` and the document's parser.
// https://dom.spec.whatwg.org/#concept-create-element

const native = require("renderer/native");
const { construct, setPrototypeOf } = require("runtime/intrinsics");
const { domException, failedTo, isObject } = require("runtime/webidl");
const { definitionFor } = require("renderer/custom/definitions");
const reactions = require("renderer/custom/reactions");
const { setByNamespace } = require("renderer/dom/attributes");
const { notConstructible, typeFailure } = require("renderer/dom/errors");
const { preInsert } = require("renderer/dom/mutation");
const { HTML_NS, isHtmlElement, prefixOf } = require("renderer/dom/names");
const { firstChild } = require("renderer/dom/traversal");
const { htmlInterfaceFor, interfaceNamed } = require("renderer/html/interfaces");

/** @import { Node, ParseStep } from "renderer/native" */
/** @import { Definition } from "renderer/custom/definitions" */

/**
 * What `super()` does. https://html.spec.whatwg.org/multipage/dom.html#html-element-constructors
 * @type {(newTarget: any) => Node}
 */
function constructHtmlElement(newTarget) {
  const definition = require("renderer/custom/registry").definitionOfClass(newTarget);
  if (!definition) throw notConstructible("HTMLElement");
  const { name, localName, baseInterface, constructionStack } = definition;
  const Interface = htmlInterfaceFor(localName);
  if (newTarget === Interface) throw notConstructible(Interface.name);
  if (baseInterface !== undefined && baseInterface !== Interface.name) {
    const reason =
      name === localName
        ? "autonomous custom elements must extend HTMLElement"
        : "localName does not match the HTML element interface";
    throw typeFailure(baseInterface, `Illegal constructor: ${reason}`);
  }
  const given = newTarget.prototype;
  const prototype = isObject(given) ? given : Interface.prototype;
  const top = constructionStack.length - 1;
  if (top >= 0) {
    const element = constructionStack[top];
    if (element === null) throw typeFailure(Interface.name, "This instance is already constructed");
    constructionStack[top] = null;
    return setPrototypeOf(element, prototype);
  }
  const element = native.createElement(native.mainDocument(), HTML_NS, definition.prefix, localName);
  definition.prefix = null;
  if (name !== localName) native.setIsValue(element, name);
  reactions.markCustom(element, definition);
  return setPrototypeOf(element, prototype);
}

/**
 * Why a constructor's result cannot stand in for the placeholder.
 * @type {(result: Node, placeholder: Node) => string | undefined}
 */
function flawOf(result, placeholder) {
  if (native.attributes(result).length > 0) return "The result must not have attributes";
  if (firstChild(result) !== null) return "The result must not have children";
  if (native.parent(result) !== null) return "The result must not have a parent";
  if (native.documentOf(result) !== native.documentOf(placeholder))
    return "The result must be in the same document";
  if (native.localName(result) !== native.localName(placeholder))
    return "The result must have the same localName";
  return undefined;
}

/**
 * Undefined if that fails, which is reported.
 * @type {(definition: Definition, placeholder: Node) => Node | undefined}
 */
function constructAutonomous(definition, placeholder) {
  const where = "Document.createElement";
  definition.prefix = prefixOf(placeholder);
  // Two calls, because with nothing on the stack the constructor's microtasks run before the checks.
  const result = definition.runCallback(() => construct(definition.class, []), undefined);
  definition.prefix = null;
  if (result === undefined) return undefined;
  return definition.runCallback(() => {
    if (!native.isNode(result) || !isHtmlElement(result))
      throw typeFailure(where, "The result must implement HTMLElement interface");
    const flaw = flawOf(result, placeholder);
    if (flaw) throw domException("NotSupportedError", `${failedTo(where)}: ${flaw}`);
    return result;
  }, undefined);
}

/**
 * Takes a new, empty element, and gives the one to use in its place.
 * @type {(element: Node) => Node}
 */
function customize(element) {
  const definition = definitionFor(element);
  if (!definition) return element;
  const { isolate, stateOf, upgrade } = reactions;
  if (definition.name !== definition.localName) {
    isolate(() => definition.runCallback(upgrade, element, definition));
    return element;
  }
  const constructed = isolate(() => constructAutonomous(definition, element));
  if (constructed) return constructed;
  stateOf(element).status = "failed";
  return setPrototypeOf(element, interfaceNamed("HTMLUnknownElement").prototype);
}

/**
 * The end of `createElement` and `createElementNS`.
 * @type {(element: Node, options: any) => Node}
 */
function finishCreating(element, options) {
  const is = isObject(options) ? options.is : undefined;
  if (is !== undefined && isHtmlElement(element)) native.setIsValue(element, `${is}`);
  return customize(element);
}

/**
 * https://html.spec.whatwg.org/multipage/parsing.html#create-an-element-for-the-token
 * @type {(placeholder: Node) => Node}
 */
function createForToken(placeholder) {
  const bare = native.createHtmlElement(native.documentOf(placeholder), native.localName(placeholder));
  native.setIsValue(bare, /** @type {string} */ (native.customName(placeholder)));
  const element = customize(bare);
  const attributes = native.attributes(placeholder);
  reactions.batch(() => {
    for (let i = 0; i < attributes.length; i++) setByNamespace(element, ...attributes[i]);
  });
  native.substituteParsed(placeholder, element);
  return element;
}

/** @type {(element: Node, place: NonNullable<ParseStep["custom"]>) => void} */
function insertParsed(element, { parent, before }) {
  // Its constructor and callbacks have run, and may have moved things.
  if (native.parent(element) !== null || native.composedContains(element, parent)) return;
  preInsert(parent, element, before !== null && native.parent(before) === parent ? before : null);
}

module.exports = { constructHtmlElement, createForToken, finishCreating, insertParsed };

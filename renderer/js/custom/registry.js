// https://html.spec.whatwg.org/multipage/custom-elements.html#customelementregistry

const native = require("renderer/native");
const { runCallback } = require("runtime/native");
const { Map, Promise, Proxy, construct, create, includes, mapSet } = require("runtime/intrinsics");
const {
  INTERFACE,
  defineInterface,
  illegalInvocation,
  isObject,
  requireArguments,
  toCallback,
  toDictionary,
  toSequence,
} = require("runtime/webidl");
const { DEFINITIONS } = require("renderer/custom/definitions");
const reactions = require("renderer/custom/reactions");
const { failure, notConstructible, requireNode, typeFailure } = require("renderer/dom/errors");
const { mapGet } = require("renderer/dom/infra");
const { htmlInterfaceFor, interfaceNamed } = require("renderer/html/interfaces");

/** @import { Definition } from "renderer/custom/definitions" */

const DEFINE = "CustomElementRegistry.define";
const CALLBACKS = [
  "connectedCallback",
  "disconnectedCallback",
  "adoptedCallback",
  "attributeChangedCallback",
];
const FORM_CALLBACKS = [
  "formAssociatedCallback",
  "formResetCallback",
  "formDisabledCallback",
  "formStateRestoreCallback",
];

/** @type {Record<string, Definition | undefined>} */
const byName = create(null);
/** @type {Map<unknown, Definition>} */
const byClass = new Map();
/** @type {Record<string, { promise: Promise<unknown>, resolve: (value: unknown) => void } | undefined>} */
const awaited = create(null);
let isDefining = false;

/** @type {(name: string, where: string) => void} */
function requireValidName(name, where) {
  if (!native.isValidCustomName(name))
    throw failure(where, "SyntaxError", `"${name}" is not a valid custom element name`);
}

/**
 * Finds out without running or touching the function.
 * @param {any} value
 */
function isConstructor(value) {
  try {
    construct(new Proxy(value, { construct: () => value }), []);
    return true;
  } catch {
    return false;
  }
}

/** @type {(name: string, Class: Function, base: string | undefined) => void} */
function checkDefinable(name, Class, base) {
  if (!isConstructor(Class)) throw typeFailure(DEFINE, "constructor argument is not a constructor");
  requireValidName(name, DEFINE);
  const refuse = (/** @type {string} */ message) => failure(DEFINE, "NotSupportedError", message);
  if (name in byName) throw refuse(`the name "${name}" has already been used with this registry`);
  if (mapGet(byClass, Class)) throw refuse("this constructor has already been used with this registry");
  if (base !== undefined && native.isValidCustomName(base))
    throw refuse(`"${base}" is a valid custom element name`);
  if (base !== undefined && htmlInterfaceFor(base) === interfaceNamed("HTMLUnknownElement"))
    throw refuse(`"${base}" is an HTMLUnknownElement`);
  if (isDefining) throw refuse("this registry is already defining an element");
}

/** @type {(prototype: any, names: string[], callbacks: Definition["callbacks"]) => void} */
function readCallbacks(prototype, names, callbacks) {
  for (let i = 0; i < names.length; i++) {
    const callback = prototype[names[i]];
    if (callback !== undefined) callbacks[names[i]] = toCallback(callback, DEFINE);
  }
}

/** @type {(list: unknown) => string[]} */
const toStrings = (list) => (list === undefined ? [] : toSequence(list, DEFINE, (item) => `${item}`));

/**
 * Each property is read once, in the standard's order.
 * @type {(name: string, localName: string, Class: any) => Definition}
 */
function readDefinition(name, localName, Class) {
  const { prototype } = Class;
  if (!isObject(prototype)) throw typeFailure(DEFINE, "constructor prototype is not an object");
  const callbacks = create(null);
  readCallbacks(prototype, CALLBACKS, callbacks);
  const observedAttributes = create(null);
  const observed = callbacks.attributeChangedCallback ? toStrings(Class.observedAttributes) : [];
  for (let i = 0; i < observed.length; i++) observedAttributes[observed[i]] = true;
  const disabledFeatures = toStrings(Class.disabledFeatures);
  const isFormAssociated = !!Class.formAssociated;
  if (isFormAssociated) readCallbacks(prototype, FORM_CALLBACKS, callbacks);
  return {
    name,
    localName,
    class: Class,
    baseInterface: prototype[INTERFACE],
    callbacks,
    observedAttributes,
    constructionStack: [],
    prefix: null,
    isFormAssociated: isFormAssociated && name === localName,
    disablesInternals: includes(disabledFeatures, "internals"),
    disablesShadow: includes(disabledFeatures, "shadow"),
    runCallback,
  };
}

/** @param {Definition} definition */
function addDefinition(definition) {
  const { name } = definition;
  const document = native.mainDocument();
  document[DEFINITIONS] = byName;
  byName[name] = definition;
  mapSet(byClass, definition.class, definition);
  native.addCustomName(name);
  reactions.isolate(() => {
    const candidates = native.customElements(document, name);
    for (let i = 0; i < candidates.length; i++) reactions.tryUpgrade(candidates[i]);
    awaited[name]?.resolve(definition.class);
    delete awaited[name];
  });
}

/** @type {(receiver: unknown, given: number, required: number, where: string) => void} */
function checkCall(receiver, given, required, where) {
  if (receiver !== customElements) throw illegalInvocation();
  requireArguments(given, required, where);
}

class CustomElementRegistry {
  constructor() {
    throw notConstructible("CustomElementRegistry");
  }

  /**
   * @param {unknown} elementName
   * @param {unknown} constructor
   */
  define(elementName, constructor, options = undefined) {
    checkCall(this, arguments.length, 2, DEFINE);
    const name = `${elementName}`;
    const Class = toCallback(constructor, DEFINE);
    const extended = toDictionary(options, DEFINE).extends;
    const base = extended === undefined || extended === null ? undefined : `${extended}`;
    checkDefinable(name, Class, base);
    let definition;
    isDefining = true;
    try {
      definition = readDefinition(name, base ?? name, Class);
    } finally {
      isDefining = false;
    }
    addDefinition(definition);
  }

  /** @param {unknown} name */
  get(name) {
    checkCall(this, arguments.length, 1, "CustomElementRegistry.get");
    return byName[`${name}`]?.class;
  }

  /** @param {unknown} constructor */
  getName(constructor) {
    const where = "CustomElementRegistry.getName";
    checkCall(this, arguments.length, 1, where);
    return mapGet(byClass, toCallback(constructor, where))?.name ?? null;
  }

  /** @param {unknown} elementName */
  whenDefined(elementName) {
    const where = "CustomElementRegistry.whenDefined";
    /** @type {any} */
    let resolve;
    /** @type {any} */
    let reject;
    const promise = new Promise((...settlers) => ({ 0: resolve, 1: reject } = settlers));
    try {
      checkCall(this, arguments.length, 1, where);
      const name = `${elementName}`;
      requireValidName(name, where);
      if (!(name in byName)) return (awaited[name] ??= { promise, resolve }).promise;
      resolve(byName[name]?.class);
    } catch (error) {
      reject(error);
    }
    return promise;
  }

  /** @param {unknown} root */
  upgrade(root) {
    const where = "CustomElementRegistry.upgrade";
    checkCall(this, arguments.length, 1, where);
    const node = requireNode(root, where);
    reactions.isolate(() => reactions.created(node));
  }
}
defineInterface(CustomElementRegistry);

const customElements = create(CustomElementRegistry.prototype);

module.exports = {
  CustomElementRegistry,
  customElements,
  /** @param {unknown} Class */
  definitionOfClass: (Class) => mapGet(byClass, Class),
};

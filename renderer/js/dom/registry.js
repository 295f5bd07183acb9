// How other standards add to the DOM's interfaces without making them load.

const { apply, create, defineProperty, getOwnPropertyDescriptor } = require("runtime/intrinsics");
const { defineMembers } = require("runtime/webidl");

/** @typedef {(name: string) => { prototype: object } | undefined} InterfaceFinder */

/** @type {Record<string, InterfaceFinder | undefined>} */
const elementInterfaces = create(null);

/** @type {(namespace: string, interfaceFor: InterfaceFinder) => void} */
function setElementInterfaces(namespace, interfaceFor) {
  elementInterfaces[namespace] = interfaceFor;
}

/** @type {(namespace: string | null, localName: string) => object} */
function elementPrototype(namespace, localName) {
  const found = namespace === null ? undefined : elementInterfaces[namespace]?.(localName);
  return (found ?? require("renderer/dom/element").Element).prototype;
}

/** @type {InterfaceFinder} */
let eventInterfaces = () => undefined;

/** @type {(interfaceFor: InterfaceFinder) => void} */
function setEventInterfaces(interfaceFor) {
  eventInterfaces = interfaceFor;
}

/** @type {InterfaceFinder} */
const eventInterface = (name) => eventInterfaces(name);

/** @type {Record<string, object | undefined>} */
const loadedPrototypes = create(null);
/** @type {Record<string, ((prototype: any) => void)[] | undefined>} */
const waitingExtensions = create(null);

/**
 * A partial interface: `extend` runs when the interface loads, or now if it has.
 * @type {(name: string, extend: (prototype: any) => void) => void}
 */
function extendInterface(name, extend) {
  const prototype = loadedPrototypes[name];
  if (prototype) return extend(prototype);
  const waiting = (waitingExtensions[name] ??= []);
  waiting[waiting.length] = extend;
}

/** @param {Function} constructor An interface that has just been defined. */
function applyExtensions({ name, prototype }) {
  loadedPrototypes[name] = prototype;
  const waiting = waitingExtensions[name] ?? [];
  for (let i = 0; i < waiting.length; i++) waiting[i](prototype);
}

/**
 * Adds members that are taken from `load()` on first touch.
 * @type {(prototype: object, names: string[], load: () => object) => void}
 */
function addLazyMembers(prototype, names, load) {
  for (let i = 0; i < names.length; i++) addLazyMember(prototype, names[i], load);
}

/** @type {(prototype: object, name: string, load: () => object) => void} */
function addLazyMember(prototype, name, load) {
  const settle = () => {
    const member = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(load(), name));
    // A page may have wrapped the placeholder, and its wrapper must stay.
    const current = getOwnPropertyDescriptor(prototype, name);
    if (current?.get === get && current.set === set && current.configurable) {
      defineProperty(prototype, name, { ...member, enumerable: true });
    }
    return member;
  };
  /** @this {object} */
  function get() {
    const member = settle();
    return member.get ? apply(member.get, this, []) : member.value;
  }
  /**
   * @this {object}
   * @param {unknown} value
   */
  function set(value) {
    const member = settle();
    if (member.set) apply(member.set, this, [value]);
    else if (member.writable) defineProperty(this, name, { ...member, value, enumerable: true });
  }
  defineProperty(prototype, name, { get, set, enumerable: true, configurable: true });
}

module.exports = {
  addLazyMembers,
  addMembers: defineMembers,
  applyExtensions,
  elementPrototype,
  eventInterface,
  extendInterface,
  setElementInterfaces,
  setEventInterfaces,
};

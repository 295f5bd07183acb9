// https://w3c.github.io/touch-events/
// There is no touch screen. As on a desktop, pages can make these events and dispatch them.

const { privateSymbol } = require("runtime/native");
const { TypeError, create, defineProperty, keys } = require("runtime/intrinsics");
const {
  INTERFACE,
  defineInterface,
  illegalConstructor,
  toDictionary,
  toSequence,
} = require("runtime/webidl");
const { createIndexedObject, makeIterable } = require("renderer/dom/indexed-object");
const { eventInterface, nullable, types } = require("renderer/input/events/event-interface");
const { UIEvent, modifiers } = require("renderer/input/events/ui-event");

const VALUES = /** @type {any} */ (privateSymbol("values"));

/** @type {Record<string, import("renderer/input/events/event-interface").Converter>} */
const TOUCH_FIELDS = { identifier: types.long, target: types.target };
for (const name of "clientX clientY force pageX pageY radiusX radiusY rotationAngle screenX screenY".split(
  " ",
)) {
  TOUCH_FIELDS[name] = types.double;
}

/** @type {(object: any) => any} */
const valuesOf = (object) => object[VALUES];

class Touch {
  /** @param {unknown} init */
  constructor(init) {
    const dictionary = toDictionary(init, "Touch");
    if (dictionary.identifier === undefined || !dictionary.target) {
      throw new TypeError("Failed to construct 'Touch': 'identifier' and 'target' are required.");
    }
    /** @type {any} */
    const touch = this;
    const values = (touch[VALUES] = create(null));
    for (const name of keys(TOUCH_FIELDS)) values[name] = TOUCH_FIELDS[name](dictionary[name], "Touch");
  }
}
for (const name of keys(TOUCH_FIELDS)) {
  defineProperty(Touch.prototype, name, {
    get() {
      return valuesOf(this)[name];
    },
    configurable: true,
  });
}

class TouchList {
  constructor() {
    throw illegalConstructor();
  }

  get length() {
    return valuesOf(this).length;
  }

  /** @param {number} index */
  item(index) {
    return valuesOf(this)[index >>> 0] ?? null;
  }
}
makeIterable(TouchList);

const toTouch = nullable("Touch", (value) => value[INTERFACE] === "Touch");

/** @type {(value: unknown, where: string) => unknown} */
function touchList(value, where) {
  const touches = value === undefined ? [] : toSequence(value, where, (item) => toTouch(item, where));
  const list = createIndexedObject(TouchList.prototype, { items: () => touches });
  list[VALUES] = touches;
  return list;
}

const TouchEvent = eventInterface("TouchEvent", UIEvent, {
  fields: { ...modifiers.fields, changedTouches: touchList, targetTouches: touchList, touches: touchList },
});

module.exports = { Touch: defineInterface(Touch), TouchEvent, TouchList: defineInterface(TouchList) };

// https://w3c.github.io/pointerevents/

const native = require("renderer/native");
const { INTERFACE, requireArguments } = require("runtime/webidl");
const { stateOf } = require("runtime/events/event");
const { IS_MOUSE_EVENT } = require("runtime/events/slots");
const { forEach } = require("renderer/html/lists");
const { eventInterface, fieldsOf, types } = require("renderer/input/events/event-interface");
const { UIEvent, initializeUiEvent, modifiers } = require("renderer/input/events/ui-event");
const { measure } = require("renderer/rendering/forced-layout");

const { floor, PI } = Math;
const { boolean, double, long, short, string, target, unsigned } = types;

/**
 * Only pointer events other than "click" keep the fractions of their coordinates.
 * @type {(event: any, value: number) => number}
 */
const coordinate = (event, value) =>
  event[INTERFACE] === "PointerEvent" && stateOf(event).type !== "click" ? value : floor(value);

/** @param {"scrollLeft" | "scrollTop"} side */
function pageScroll(side) {
  const root = native.querySelector(native.mainDocument(), ":root");
  return (root && measure(root)?.[side]) ?? 0;
}

/**
 * Where the padding box of the event's target starts.
 * @type {(event: any) => { x: number, y: number }}
 */
function targetOrigin(event) {
  const node = stateOf(event).target;
  const box = native.isNode(node) && native.nodeType(node) === 1 ? measure(node) : null;
  return box ? { x: box.x + box.clientLeft, y: box.y + box.clientTop } : { x: 0, y: 0 };
}

const MouseEvent = eventInterface("MouseEvent", UIEvent, {
  fields: {
    ...modifiers.fields,
    button: short,
    buttons: (value) => value & 0xffff,
    clientX: double,
    clientY: double,
    movementX: long,
    movementY: long,
    relatedTarget: target,
    screenX: double,
    screenY: double,
  },
  finish(fields, init) {
    modifiers.readLocks(fields, init);
    fields.which = fields.button + 1;
  },
  members: {
    get screenX() {
      return coordinate(this, fieldsOf(this).screenX);
    },
    get screenY() {
      return coordinate(this, fieldsOf(this).screenY);
    },
    get clientX() {
      return coordinate(this, fieldsOf(this).clientX);
    },
    get clientY() {
      return coordinate(this, fieldsOf(this).clientY);
    },
    get x() {
      return coordinate(this, fieldsOf(this).clientX);
    },
    get y() {
      return coordinate(this, fieldsOf(this).clientY);
    },
    get pageX() {
      return coordinate(this, fieldsOf(this).clientX + pageScroll("scrollLeft"));
    },
    get pageY() {
      return coordinate(this, fieldsOf(this).clientY + pageScroll("scrollTop"));
    },
    get offsetX() {
      return coordinate(this, fieldsOf(this).clientX - targetOrigin(this).x);
    },
    get offsetY() {
      return coordinate(this, fieldsOf(this).clientY - targetOrigin(this).y);
    },
    getModifierState: modifiers.getModifierState,

    /** @type {(type: string, ...rest: any[]) => void} */
    initMouseEvent(type, bubbles = false, cancelable = false, view = null, detail = 0, ...rest) {
      requireArguments(arguments.length, 1, "MouseEvent.initMouseEvent");
      if (!initializeUiEvent(this, type, bubbles, cancelable, view, detail)) return;
      const fields = fieldsOf(this);
      forEach(["screenX", "screenY", "clientX", "clientY"], (name, i) => (fields[name] = rest[i] | 0));
      forEach(["ctrlKey", "altKey", "shiftKey", "metaKey"], (name, i) => (fields[name] = !!rest[4 + i]));
      fields.button = short(rest[8]);
      fields.which = fields.button + 1;
      fields.relatedTarget = target(rest[9], "MouseEvent.initMouseEvent");
    },
  },
});
MouseEvent.prototype[IS_MOUSE_EVENT] = true;

/** @type {(fallback: number) => (value: unknown, where: string) => number} */
const doubleOr = (fallback) => (value, where) => (value === undefined ? fallback : double(value, where));

const PointerEvent = eventInterface("PointerEvent", MouseEvent, {
  fields: {
    altitudeAngle: doubleOr(PI / 2),
    azimuthAngle: double,
    height: doubleOr(1),
    isPrimary: boolean,
    pointerId: long,
    pointerType: string,
    pressure: double,
    tangentialPressure: double,
    tiltX: long,
    tiltY: long,
    twist: long,
    width: doubleOr(1),
  },
});

const WheelEvent = eventInterface("WheelEvent", MouseEvent, {
  fields: { deltaMode: unsigned, deltaX: double, deltaY: double, deltaZ: double },
  constants: { DOM_DELTA_PIXEL: 0, DOM_DELTA_LINE: 1, DOM_DELTA_PAGE: 2 },
});

module.exports = { MouseEvent, PointerEvent, WheelEvent };

// https://html.spec.whatwg.org/multipage/comms.html#the-messageevent-interface

const { TypeError, freeze } = require("runtime/intrinsics");
const {
  INTERFACE,
  defineInterface,
  failedTo,
  requireArguments,
  toDictionary,
  toSequence,
  toUSVString,
} = require("runtime/webidl");
const { Event, createEvent, initializeEvent, stateOf } = require("runtime/events/event");
const { dispatch } = require("runtime/events/dispatch");

/**
 * The fields live in the event's state, so that a delivered message needs no constructor. Those
 * that have their default value may be left out.
 * @type {(event: unknown) => { data?: unknown, origin?: string, lastEventId?: string, source?: unknown, ports?: object[] }}
 */
const fieldsOf = stateOf;

/** @type {(event: unknown, values: Record<string, any>, where: string) => void} */
function setFields(event, { data = null, lastEventId = "", origin = "", ports = [], source = null }, where) {
  /** @param {any} value */
  const toPort = (value) => {
    if (value?.[INTERFACE] === "MessagePort") return value;
    throw new TypeError(`${failedTo(where)}: Failed to convert value to 'MessagePort'.`);
  };
  const fields = fieldsOf(event);
  fields.data = data;
  fields.lastEventId = `${lastEventId}`;
  fields.origin = toUSVString(origin);
  fields.ports = toSequence(ports, where, toPort);
  fields.source = source === null || source[INTERFACE] === "Window" ? source : toPort(source);
}

class MessageEvent extends Event {
  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "MessageEvent");
    super(type, init);
    setFields(this, toDictionary(init, "MessageEvent"), "MessageEvent");
  }

  get data() {
    return fieldsOf(this).data;
  }
  get origin() {
    return fieldsOf(this).origin ?? "";
  }
  get lastEventId() {
    return fieldsOf(this).lastEventId ?? "";
  }
  get source() {
    return fieldsOf(this).source ?? null;
  }
  get ports() {
    return freeze((fieldsOf(this).ports ??= []));
  }

  /** @param {string} type */
  initMessageEvent(
    type,
    bubbles = false,
    cancelable = false,
    data = null,
    origin = "",
    lastEventId = "",
    source = null,
    ports = /** @type {object[]} */ ([]),
  ) {
    requireArguments(arguments.length, 1, "MessageEvent.initMessageEvent");
    if (!initializeEvent(this, type, bubbles, cancelable)) return;
    setFields(this, { data, lastEventId, origin, ports, source }, "MessageEvent.initMessageEvent");
  }
}
defineInterface(MessageEvent);
const { prototype } = MessageEvent;

/**
 * A trusted event, ready for `dispatch`.
 * @param {string} type
 * @param {unknown} data
 * @param {object[]} [ports]
 * @param {unknown} source
 * @returns {MessageEvent}
 */
function createMessageEvent(type, data, ports, origin = "", source = null, lastEventId = "") {
  const event = createEvent(prototype, type);
  const fields = fieldsOf(event);
  fields.data = data;
  if (ports?.length) fields.ports = ports;
  if (origin) fields.origin = origin;
  if (source) fields.source = source;
  if (lastEventId) fields.lastEventId = lastEventId;
  return event;
}

/**
 * The arguments of `startPort`, for messages that arrive at `target`.
 * @param {object} target
 * @returns {[(data: unknown, ports: object[]) => void, () => void]}
 */
const receiversFor = (target) => [
  (data, ports) => dispatch(target, createMessageEvent("message", data, ports)),
  () => dispatch(target, createMessageEvent("messageerror", null)),
];

module.exports = { MessageEvent, createMessageEvent, receiversFor };

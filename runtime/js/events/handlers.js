// Event handlers: `target.onclick = f` and `<a onclick="...">`.
// https://html.spec.whatwg.org/multipage/webappapis.html#event-handler-attributes

const {
  CONFIGURABLE,
  ENUMERABLE,
  compileFunction,
  compileHandler,
  defineAccessor,
  placeHandler,
  runCallback,
} = require("runtime/native");
const { apply, toLowerCase } = require("runtime/intrinsics");
const { INTERFACE, illegalInvocation, isObject } = require("runtime/webidl");
const { LISTENERS } = require("runtime/events/slots");
const {
  HANDLER,
  PASSIVE,
  appendListener,
  isPassiveByDefault,
  listenersOf,
  removeListener,
} = require("runtime/events/listeners");
const { setCanceledFlag } = require("runtime/events/event");
const { provideFor } = require("runtime/built-ins/install");

/** @import { EventState } from "runtime/events/event" */
/** @import { Listener } from "runtime/events/listeners" */

/**
 * @typedef {object} HandlerContext
 * @property {object[]} scopes Objects whose properties the code sees as variables, outermost first.
 * @property {string} url
 * @property {number} index The element's place among those whose attribute has the same text.
 * @property {number} count How many those are.
 */

const global = globalThis;

let compiledCount = 0;

/** The text of a content attribute, which is compiled only when it is needed. */
class UncompiledHandler {
  /**
   * @param {string} source
   * @param {() => HandlerContext | null} context
   */
  constructor(source, context) {
    this.source = source;
    this.context = context;
  }
}

/** @type {(target: any, type: string) => Listener | undefined} */
function listenerOfHandler(target, type) {
  const list = listenersOf(target, type);
  for (let i = 0; i < list.length; i++) if (list[i].flags & HANDLER) return list[i];
  return undefined;
}

/**
 * A handler takes its place among the listeners when first set, and keeps it until set to null.
 * @type {(target: any, type: string, value: unknown) => void}
 */
function setHandler(target, type, value) {
  const listener = listenerOfHandler(target, type);
  if (!isObject(value)) {
    if (listener) removeListener(target, type, listener);
  } else if (listener) {
    listener.callback = value;
  } else {
    const flags = isPassiveByDefault(target, type) ? HANDLER | PASSIVE : HANDLER;
    appendListener(target, type, { callback: value, flags });
  }
}

/** @type {(target: any, type: string) => unknown} */
function getHandler(target, type) {
  const listener = listenerOfHandler(target, type);
  return listener ? currentValue(listener, target, type) : null;
}

/**
 * For a content attribute that was set, or removed (null).
 * @param {any} target
 * @param {string} type
 * @param {string | null} source
 * @param {() => HandlerContext | null} context Asked at compile time. Null while scripting is disabled.
 */
function setHandlerSource(target, type, source, context) {
  setHandler(target, type, source === null ? null : new UncompiledHandler(source, context));
}

/**
 * https://html.spec.whatwg.org/multipage/webappapis.html#getting-the-current-value-of-the-event-handler
 * @type {(listener: Listener, target: any, type: string) => unknown}
 */
function currentValue(listener, target, type) {
  const value = listener.callback;
  if (!(value instanceof UncompiledHandler)) return value;
  const context = value.context();
  if (context === null) return null;
  const parameters = target === global && type === "error" ? "event, source, lineno, colno, error" : "event";
  listener.callback = null;
  try {
    listener.callback = compile(`on${toLowerCase(type)}`, parameters, value.source, context);
  } catch (error) {
    require("runtime/errors/report").reportException(error);
  }
  return listener.callback;
}

/** @type {(name: string, parameters: string, source: string, context: HandlerContext) => Function} */
function compile(name, parameters, source, { scopes, url, index, count }) {
  const file = `${url}#inline-handler-${++compiledCount}`;
  placeHandler(file, name, source, index, count);
  // Alone first, so that a stray brace in it is a syntax error and cannot close the wrapper.
  compileFunction(provideFor(source), ["event"], file);
  let head = "";
  for (let i = 0; i < scopes.length; i++) head += `with (this[${i}]) `;
  return apply(compileHandler(`${head}return function ${name}(${parameters})`, source, file), scopes, []);
}

/**
 * https://html.spec.whatwg.org/multipage/webappapis.html#the-event-handler-processing-algorithm
 * @type {(listener: Listener, target: any, event: any, state: EventState) => void}
 */
function runHandler(listener, target, event, state) {
  let { callback } = listener;
  if (typeof callback !== "function") callback = currentValue(listener, target, state.type);
  if (typeof callback !== "function") return;

  if (target === global && state.type === "error" && event[INTERFACE] === "ErrorEvent") {
    const { message, filename, lineno, colno, error } = event;
    if (runCallback(callback, target, message, filename, lineno, colno, error) === true)
      setCanceledFlag(state);
    return;
  }
  const result = runCallback(callback, target, event);
  if (result === undefined) return;
  if (state.type === "beforeunload" && event[INTERFACE] === "BeforeUnloadEvent") {
    if (result === null) return;
    setCanceledFlag(state);
    event.returnValue ||= result;
  } else if (result === false) {
    setCanceledFlag(state);
  }
}

/** @param {any} receiver */
function ownTarget(receiver) {
  const target = receiver ?? global;
  if (target[LISTENERS] === undefined) throw illegalInvocation();
  return target;
}

/**
 * Defines `on<type>` for each of the types.
 * @param {object} object A prototype, or the global object.
 * @param {readonly string[]} types
 * @param {(receiver: any) => any} targetOf Whose handler it is: for `body.onload`, the window's.
 */
function defineEventHandlers(object, types, targetOf = ownTarget) {
  for (let i = 0; i < types.length; i++) {
    const type = types[i];
    const { get, set } = {
      get() {
        const target = targetOf(this);
        return target ? getHandler(target, type) : null;
      },
      /** @param {unknown} value */
      set(value) {
        const target = targetOf(this);
        if (target) setHandler(target, type, value);
      },
    };
    defineAccessor(object, `on${toLowerCase(type)}`, get, set, CONFIGURABLE | ENUMERABLE);
  }
}

module.exports = { defineEventHandlers, getHandler, runHandler, setHandler, setHandlerSource };

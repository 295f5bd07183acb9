// Runs a client's code: `Runtime.evaluate`, `callFunctionOn` and `awaitPromise`.

const { classOf, runCallback } = require("runtime/native");
const { BigInt, Promise, WeakRef, apply, create, map, slice, then } = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");
const { toJson } = require("runtime/devtools/by-value");
const { contextFor, handleFor } = require("runtime/devtools/contexts");
const { host } = require("runtime/devtools/host");
const { toRemoteObject } = require("runtime/devtools/remote-object");
const { sourceUrlOf } = require("runtime/errors/source-url");

/** @import { Context } from "runtime/devtools/contexts" */
/** @import { Wrapping } from "runtime/devtools/remote-object" */

/** @typedef {Wrapping & { awaitPromise?: boolean }} Options */

/** What stacks call a source that has no name. */
const UNNAMED = "<anonymous>";
const UNSUPPORTED_OPTIONS = ["replMode", "serializationOptions", "throwOnSideEffect", "timeout"];

/** @type {(context: Context, source: string, code?: string) => any} `code` is the source with what wraps it. */
const evaluateIn = (context, source, code = source) => context.evaluate(code, sourceUrlOf(source) ?? UNNAMED);

/** @type {Record<number, { promise: object | undefined, reject(error: unknown): void }>} */
const awaited = create(null);
let lastAwaited = 0;

/** @type {(text: string, error: unknown, context: Context, options: Options) => object} */
function failure(text, error, context, { objectGroup }) {
  const details = require("runtime/devtools/exceptions").toExceptionDetails(
    text,
    error,
    context,
    objectGroup,
  );
  return { result: details.exception, exceptionDetails: details };
}

/** @type {(value: unknown, context: Context, options: Options) => Promise<object>} */
function whenSettled(value, context, options) {
  const isPromise = classOf(/** @type {object} */ (value)) === "Promise";
  const promise = isPromise ? value : new Promise((resolve) => resolve(value));
  return new Promise((resolve, reject) => {
    const id = ++lastAwaited;
    awaited[id] = { promise: /** @type {object} */ (promise), reject };
    answerWhenSettled(id, context, options, resolve);
  });
}

/**
 * A function of its own, so that the reactions do not keep the promise alive.
 * @type {(id: number, context: Context, options: Options, resolve: (answer: object) => void) => void}
 */
function answerWhenSettled(id, context, options, resolve) {
  /** @type {(describe: (outcome: unknown) => object) => (outcome: unknown) => void} */
  const answerWith = (describe) => (outcome) => {
    const { reject } = awaited[id];
    delete awaited[id];
    try {
      resolve(describe(outcome));
    } catch (error) {
      reject(error);
    }
  };
  then(
    awaited[id].promise,
    answerWith((result) => ({ result: toRemoteObject(result, context, options) })),
    answerWith((error) => failure("Uncaught (in promise)", error, context, options)),
  );
}

/**
 * Collects garbage, and fails the calls that wait for a promise that nothing can settle any more.
 * @param {() => void} collect
 */
function collectAwaited(collect) {
  /** @type {Record<string, WeakRef<object>>} */
  const weak = create(null);
  for (const id in awaited) {
    weak[id] = new WeakRef(/** @type {object} */ (awaited[id].promise));
    awaited[id].promise = undefined;
  }
  collect();
  for (const id in awaited) {
    if ((awaited[id].promise = weak[id].deref())) continue;
    awaited[id].reject(host.protocolError("Promise was collected"));
    delete awaited[id];
  }
}

/**
 * The code counts as a script on the stack, so its microtasks wait until it has ended.
 * @type {(context: Context, options: Options, code: () => unknown) => object}
 */
function run(context, options, code) {
  for (let i = 0; i < UNSUPPORTED_OPTIONS.length; i++) {
    const name = UNSUPPORTED_OPTIONS[i];
    if (/** @type {any} */ (options)[name]) throw host.protocolError(`The option ${name} is not supported`);
  }
  let value, answer;
  runCallback(() => {
    try {
      value = code();
      if (options.awaitPromise && isObject(value)) answer = whenSettled(value, context, options);
    } catch (error) {
      answer = failure("Uncaught", error, context, options);
    }
  }, undefined);
  return answer ?? { result: toRemoteObject(value, context, options) };
}

/** @param {Options & { expression: string, contextId?: number, uniqueContextId?: string }} params */
function evaluate(params) {
  if (typeof params.expression !== "string") throw host.protocolError("Invalid parameters");
  const context = contextFor(params.contextId ?? params.uniqueContextId);
  return run(context, params, () => evaluateIn(context, params.expression));
}

/** @typedef {{ value?: unknown, unserializableValue?: string, objectId?: string }} CallArgument */

/** @type {(argument: CallArgument, context: Context) => unknown} */
function fromArgument({ value, unserializableValue: text, objectId }, context) {
  if (objectId !== undefined) {
    const handle = handleFor(objectId);
    if (handle.context === context) return handle.value;
    throw host.protocolError("Argument should belong to the same JavaScript world as target object");
  }
  if (text !== undefined) return slice(text, -1) === "n" ? BigInt(slice(text, 0, -1)) : +text;
  return context.parseJson && isObject(value) ? context.parseJson(toJson(value)) : value;
}

/**
 * @param {Options & { functionDeclaration: string, objectId?: string, executionContextId?: number,
 *   uniqueContextId?: string, arguments?: CallArgument[] }} params
 */
function callFunctionOn(params) {
  const { objectId, executionContextId = params.uniqueContextId } = params;
  if (objectId === undefined && executionContextId === undefined)
    throw host.protocolError("Either objectId or executionContextId or uniqueContextId must be specified");
  const receiver = objectId === undefined ? undefined : handleFor(objectId);
  const context = receiver?.context ?? contextFor(executionContextId);
  const values = map(params.arguments ?? [], (argument) => fromArgument(argument, context));
  params.objectGroup ??= receiver?.group;
  let isFunction = true;
  const answer = run(context, params, () => {
    const callee = evaluateIn(context, params.functionDeclaration, `(${params.functionDeclaration}\n)`);
    isFunction = typeof callee === "function";
    return isFunction ? apply(callee, receiver ? receiver.value : context.global, values) : undefined;
  });
  if (!isFunction) throw host.protocolError("Given expression does not evaluate to a function");
  return answer;
}

/** @param {Wrapping & { promiseObjectId: string }} params */
function awaitPromise(params) {
  const { value, context, group } = handleFor(params.promiseObjectId);
  if (!isObject(value) || classOf(value) !== "Promise")
    throw host.protocolError("Could not find promise with given id");
  return whenSettled(value, context, { ...params, objectGroup: group });
}

module.exports = { awaitPromise, callFunctionOn, collectAwaited, evaluate, evaluateIn };

// Errors print as their stack, followed by the properties that it does not show.

const { exec, filter, indexOf, hasOwn, includes, isArray, push, slice } = require("runtime/intrinsics");
const { TRACE, headerOf } = require("runtime/errors/capture");
const { prefixOf } = require("runtime/inspect/names");

/** @import { Names } from "runtime/inspect/names" */

/** @param {any} error */
function stackText(error) {
  try {
    const { stack } = error;
    if (!stack || typeof stack !== "string") return headerOf(error);
    // A subclass's constructor often sets `name`, after a page's stack has got its header.
    const header = error[TRACE]?.header;
    return header && indexOf(stack, header) === 0 ? headerOf(error) + slice(stack, header.length) : stack;
  } catch {
    return headerOf(error); // A getter that throws is treated as a missing stack.
  }
}

/**
 * A subclass that sets no `name` has a stack that starts with "Error". Its own name says more.
 * @type {(stack: string, name: string, names: Names) => string}
 */
function withClassName(stack, name, names) {
  const startsWithName = indexOf(stack, name) === 0 && exec(/^(:|\n|$)/, slice(stack, name.length));
  if (names.constructorName !== null && !(exec(/Error$/, name) && startsWithName)) return stack;
  const className = slice(prefixOf(names, name), 0, -1);
  if (className === name) return stack;
  const title = indexOf(className, name) >= 0 ? className : `${className} [${name}]`;
  return startsWithName ? title + slice(stack, name.length) : stack;
}

/** @type {(error: any, names: Names, ownKeys: (string | symbol)[], showHidden: boolean) => { text: string, keys: (string | symbol)[] }} */
function describeError(error, names, ownKeys, showHidden) {
  const stack = stackText(error);
  /** @param {string | symbol} key */
  const isInStack = (key) =>
    (key === "name" || key === "message" || key === "stack") &&
    typeof error[key] === "string" &&
    indexOf(stack, error[key]) >= 0;
  const keys = filter(ownKeys, (key) => showHidden || !isInStack(key));
  if (hasOwn(error, "cause") && !includes(keys, "cause")) push(keys, "cause");
  if (isArray(error.errors) && hasOwn(error, "errors") && !includes(keys, "errors")) push(keys, "errors");

  const text = withClassName(stack, typeof error.name === "string" ? error.name : "Error", names);
  return { text: indexOf(text, "\n    at ") < 0 ? `[${text}]` : text, keys };
}

module.exports = { describeError };

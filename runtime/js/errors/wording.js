// The engine words its errors differently from V8. Snippets print `error.message`, and people
// search the web for it, so the common ones get V8's words. The rest keep the engine's.

const { sourceLine } = require("runtime/native");
const { exec, getOwnPropertyDescriptor, slice } = require("runtime/intrinsics");

/**
 * The line of source that failed, and the offset in it that the engine blames.
 * @typedef {{ text: string, lineBefore: string, offset: number, functionName: string, site: any, global?: object }} Place
 */

/** @type {Record<string, string | null | ((place: Place) => string | undefined)>} */
const BY_MESSAGE = {
  __proto__: null,
  "BigInt are forbidden in JSON.stringify": "Do not know how to serialize a BigInt",
  "BigInt division by zero": "Division by zero",
  "Date value is NaN": "Invalid time value",
  "invalid array length": "Invalid array length",
  "invalid value used as WeakSet key": "Invalid value used in weak set",
  "expecting hex digit": "URI malformed",
  "invalid value used as WeakMap key": "Invalid value used as weak map key",
  "promise self resolution": "Chaining cycle detected for promise #<Promise>",
  "cannot convert symbol to number": "Cannot convert a Symbol value to a number",
  "cannot convert symbol to string": "Cannot convert a Symbol value to a string",
  "circular reference": "Converting circular structure to JSON",
  "empty array": "Reduce of empty array with no initial value",
  "invalid 'instanceof' right operand": "Right-hand side of 'instanceof' is not callable",
  "this is not initialized":
    "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
  toPrimitive: "Cannot convert object to primitive value",
  "unexpected token in expression: ''": "Unexpected end of input",
  "unexpected character": "Invalid or unexpected token",
  "class constructors must be invoked with 'new'": ({ functionName }) =>
    functionName && `Class constructor ${functionName} cannot be invoked without 'new'`,
  "invalid redefinition of lexical identifier": ({ text, offset }) => {
    // The parser has read one token beyond the name.
    const name = exec(/(?:\b(?:let|const|var)\s|,)\s*([^\s=,;]+)\s*$/, slice(text, 0, offset))?.[1];
    return name && `Identifier '${name}' has already been declared`;
  },
  "invalid increment/decrement operand": ({ text }) =>
    `Invalid left-hand side expression in ${exec(/[\w$)\]'"]\s*(\+\+|--)/, text) ? "postfix" : "prefix"} operation`,
  "not a function": ({ site }) => require("runtime/errors/callee").describeFailedCall(site, false),
  "not a constructor": ({ site }) => require("runtime/errors/callee").describeFailedCall(site, true),
};

/** @type {[RegExp, (match: string[], place: Place) => string][]} */
const BY_PATTERN = [
  [
    /^cannot read property '(.*)' of (\w+)$/,
    (match) => `Cannot read properties of ${match[2]} (reading '${match[1]}')`,
  ],
  [
    /^cannot set property '(.*)' of (\w+)$/,
    (match) => `Cannot set properties of ${match[2]} (setting '${match[1]}')`,
  ],
  [
    /^private class field '(.*)' does not exist$/,
    (match) => `Cannot read private member ${match[1]} from an object whose class did not declare it`,
  ],
  [/^(\S+) is not initialized$/, (match) => `Cannot access '${match[1]}' before initialization`],
  [/^redeclaration of '(.*)'$/, (match) => `Identifier '${match[1]}' has already been declared`],
  [/^'(.*)' is read-only$/, (match, place) => describeReadOnly(match[1], place)],
];

/** @type {(name: string, place: Place) => string} */
function describeReadOnly(name, { text, lineBefore, offset, global = globalThis }) {
  // For a constant the engine blames the statement after the assignment, if there is one.
  const assigned = exec(/^\s*([\w$]+)\s*(?:[-+*/%&|^?]*=[^=]|\+\+|--)/, lineBefore)?.[1];
  const isProperty =
    getOwnPropertyDescriptor(global, name)?.writable === false ||
    text.includes(`.${name}`) ||
    (!text.includes(name) && assigned !== name) ||
    exec(/^[\w$]*\[/, slice(text, offset));
  return isProperty
    ? `Cannot assign to read only property '${name}' of object`
    : "Assignment to constant variable.";
}

/** Longer lines are minified code, where guessing from the text is slow and of little use. */
const LONGEST_LINE = 400;

/** @type {(sites: any[]) => Place} */
function placeOf(sites) {
  // When a built-in complains, it is about an argument, not about the call in the page.
  const frame = sites.length > 0 && require("runtime/errors/stack").framesFromSites([sites[0]], 1, false)[0];
  const text = frame ? (sourceLine(frame.file, frame.line) ?? "") : "";
  return {
    text: text.length > LONGEST_LINE ? "" : text,
    lineBefore:
      frame && frame.line > 1 ? slice(sourceLine(frame.file, frame.line - 1) ?? "", 0, LONGEST_LINE) : "",
    offset: frame ? frame.column - 1 : 0,
    functionName: sites[0]?.getFunctionName() ?? "",
    site: sites[0],
  };
}

/** @type {(error: any, sites: any[], global?: object) => void} `global` is for a `vm` context. */
function rewordAsV8(error, sites, global) {
  const message = getOwnPropertyDescriptor(error, "message")?.value;
  if (typeof message !== "string" || error.name === "Error") return;
  let reword = BY_MESSAGE[message];
  for (let i = 0; !reword && i < BY_PATTERN.length; i++) {
    const match = exec(BY_PATTERN[i][0], message);
    if (match) reword = (place) => BY_PATTERN[i][1](match, place);
  }
  if (!reword) return;

  const place = { ...placeOf(sites), global };
  const pageMadeIt =
    exec(/^(new\s|\w*Error\b|super\b)/, slice(place.text, place.offset)) &&
    exec(/Error\b|super\(/, place.text);
  if (pageMadeIt || place.text.includes(message)) return;
  error.message = (typeof reword === "string" ? reword : reword(place)) || message;
}

module.exports = { rewordAsV8 };

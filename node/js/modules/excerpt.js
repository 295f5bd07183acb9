// The lines that Node puts before an error's stack: the place, its source, and a caret.

const { displayWidth } = require("runtime/inspect/width");

/** A longer line is minified code, of which only the part around the caret is shown. */
const LONGEST_EXCERPT = 400;

/** @typedef {{ url: string, line: number, column: number }} Place */

/** @type {WeakSet<object>} The errors whose `stack` starts with one. */
const withExcerpt = new WeakSet();

/** @type {(place: Place, text: string) => string} */
function formatExcerpt({ url, line, column }, text) {
  const start = text.length > LONGEST_EXCERPT ? Math.max(column - LONGEST_EXCERPT / 2, 0) : 0;
  const before = text.slice(start, column - 1).replace(/\bthrow\s+$/, "");
  const indent = before.replace(/[^\t]+/g, (run) => " ".repeat(displayWidth(run)));
  return `${url}:${line}\n${text.slice(start, start + LONGEST_EXCERPT)}\n${indent}^\n\n`;
}

/** @type {(error: Error, place: Place, text: string) => Error} */
function addExcerpt(error, place, text) {
  if (!withExcerpt.has(error))
    Reflect.set(error, "stack", formatExcerpt(place, text.trimEnd()) + error.stack);
  withExcerpt.add(error);
  return error;
}

module.exports = { addExcerpt, formatExcerpt, withExcerpt };

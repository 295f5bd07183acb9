// The edits that a code editor makes differently from a text area. Each gives the new code and selection.

import { withoutStringsAndComments } from "inspector/code/tokens.js";

/** @import { Selected } from "inspector/code/draft.js" */

const LEVEL = "  ";
const ONE_LEVEL = /^(?:\t| {1,2})/;

/** @param {string} code @param {number} offset */
function lineStart(code, offset) {
  return code.slice(0, offset).lastIndexOf("\n") + 1;
}

/** @param {string} code @param {number} offset */
function indentationAt(code, offset) {
  return /^[ \t]*/.exec(code.slice(lineStart(code, offset), offset))?.[0] ?? "";
}

/**
 * Puts `before` and `after` in place of the selection, with the caret between them.
 * @param {Selected} selected
 * @param {string} before
 */
function replace({ code, start, end }, before, after = "") {
  const caret = start + before.length;
  return { code: code.slice(0, start) + before + after + code.slice(end), start: caret, end: caret };
}

/** Changes each line that the selection touches. @param {Selected} selected @param {(line: string) => string} shift */
function shiftLines({ code, start, end }, shift) {
  const from = lineStart(code, start);
  // A selection that ends at the start of a line has nothing of that line.
  const last = end > start && code[end - 1] === "\n" ? end - 1 : end;
  const to = `${code}\n`.indexOf("\n", last);
  const lines = code.slice(from, to).split("\n");
  const shifted = lines.map(shift);
  const block = shifted.join("\n");
  const keepsLineStart = start === from && end > start;
  return {
    code: code.slice(0, from) + block + code.slice(to),
    start: keepsLineStart ? from : Math.max(from, start + shifted[0].length - lines[0].length),
    end: Math.max(from + block.lastIndexOf("\n") + 1, end + block.length - (to - from)),
  };
}

/** @param {Selected} selected */
export function indent(selected) {
  return shiftLines(selected, (line) => line && LEVEL + line);
}

/** @param {Selected} selected */
export function outdent(selected) {
  return shiftLines(selected, (line) => line.replace(ONE_LEVEL, ""));
}

/** @param {Selected} selected */
export function tab(selected) {
  return selected.start === selected.end ? replace(selected, LEVEL) : indent(selected);
}

/** The new line is as deep as this one, and deeper after an opening bracket. @param {Selected} selected */
export function breakLine(selected) {
  const { code, start, end } = selected;
  const newLine = `\n${indentationAt(code, start)}`;
  const before = withoutStringsAndComments(code).slice(lineStart(code, start), start);
  if (!/[{([]\s*$/.test(before)) return replace(selected, newLine);
  return replace(selected, newLine + LEVEL, /[})\]]/.test(code.charAt(end)) ? newLine : "");
}

/** A closing bracket that begins a line steps back to the line of its partner. @param {Selected} selected @param {string} bracket */
export function closeBracket({ code, start, end }, bracket) {
  const from = lineStart(code, start);
  if (code.slice(from, start).trim()) return undefined;
  const open = [];
  for (const { 0: found, index } of withoutStringsAndComments(code)
    .slice(0, from)
    .matchAll(/[{([})\]]/g)) {
    if ("{([".includes(found)) open.push(index);
    else open.pop();
  }
  const partner = open.at(-1);
  if (partner === undefined) return undefined;
  return replace({ code, start: from, end }, indentationAt(code, partner) + bracket);
}

/** In a line's indentation, Backspace removes a whole level. @param {Selected} selected */
export function deleteLevel(selected) {
  const { code, start, end } = selected;
  const isInIndentation = start === end && /^(?: {2})+$/.test(code.slice(lineStart(code, start), start));
  return isInIndentation ? outdent(selected) : undefined;
}

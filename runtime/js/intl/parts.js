// Lists of parts, as `formatToParts` returns them.

const { push, split } = require("runtime/intrinsics");

/** @typedef {import("runtime/intl/native").Part} Part */

/** @type {(parts: Part[]) => string} */
function textOf(parts) {
  let text = "";
  for (let i = 0; i < parts.length; i++) text += parts[i].value;
  return text;
}

/** @type {(text: string) => Part[]} */
const asLiteral = (value) => (value ? [{ type: "literal", value }] : []);

/**
 * The text as a part of that type, with the spaces and marks of direction around it as literals.
 * @type {(type: string, text: string) => Part[]}
 */
function trimmedPart(type, text) {
  const [before, value, after = ""] = split(text, /([^\s\u061c\u200e\u200f](?:.*[^\s\u061c\u200e\u200f])?)/);
  return value ? [...asLiteral(before), { type, value }, ...asLiteral(after)] : asLiteral(text);
}

/**
 * Puts `values[n]` in the place of `{n}`. `partsOfText` makes parts of the text in between.
 * @type {(pattern: string, values: Part[][], partsOfText?: (text: string) => Part[]) => Part[]}
 */
function fillPattern(pattern, values, partsOfText = asLiteral) {
  /** @type {Part[]} */
  const parts = [];
  const pieces = split(pattern, /\{(\d)\}/);
  for (let i = 0; i < pieces.length; i++) {
    if (pieces[i]) push(parts, ...(i % 2 ? values[+pieces[i]] : partsOfText(pieces[i])));
  }
  return parts;
}

/**
 * Joins each run of literals.
 * @type {<T extends Part>(parts: T[]) => T[]}
 */
function mergeLiterals(parts) {
  /** @type {any[]} */
  const merged = [];
  for (const part of /** @type {any[]} */ (parts)) {
    const last = merged[merged.length - 1];
    const continues = part.type === "literal" && last?.type === "literal" && last.source === part.source;
    if (continues) last.value += part.value;
    else push(merged, { ...part });
  }
  return merged;
}

module.exports = { asLiteral, fillPattern, mergeLiterals, textOf, trimmedPart };

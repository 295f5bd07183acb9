// Enough of a tokenizer to colour code, and to tell code from its strings and comments.

import { isMarkup } from "inspector/code/syntax.js";

/** @typedef {{type: string, text: string}} Token */

const KEYWORDS =
  "async await break case catch class const continue default delete do else export extends false finally " +
  "for from function if import in instanceof let new null of return switch this throw true try typeof " +
  "undefined var void while yield";

const SCRIPT = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`,
    String.raw`(?<string>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\x60(?:\\[^]|[^\x60\\])*\x60?)`,
    String.raw`(?<keyword>(?<![.\w$])(?:${KEYWORDS.replaceAll(" ", "|")})(?![\w$]))`,
    String.raw`(?<number>\d[\w.]*)`,
    String.raw`(?<call>[\w$]+(?=\())`,
    String.raw`(?<name>[\w$]+)`,
  ].join("|"),
  "g",
);

const MARKUP = /(?<comment><!--[^]*?(?:-->|$))|(?<keyword><\/?[!\w-]+|>)|(?<string>(?<==)"[^"]*")/g;

/** @param {string} text @param {RegExp} pattern */
function scan(text, pattern) {
  /** @type {Token[]} */
  const tokens = [];
  let position = 0;
  for (const match of text.matchAll(pattern)) {
    const type = Object.entries(match.groups ?? {}).find(([, value]) => value !== undefined)?.[0] ?? "";
    if (match.index > position) tokens.push({ type: "", text: text.slice(position, match.index) });
    tokens.push({ type, text: match[0] });
    position = match.index + match[0].length;
  }
  tokens.push({ type: "", text: text.slice(position) });
  return tokens;
}

/** @param {string} text */
export function tokenize(text) {
  if (!isMarkup(text)) return scan(text, SCRIPT);
  const parts = text.split(/(<script\b[^>]*>)([^]*?)(?=<\/script|$)/i);
  return parts.flatMap((part, index) => scan(part, index % 3 === 2 ? SCRIPT : MARKUP));
}

/** Spaces take their place, so that offsets stay as they were. @param {string} code */
export function withoutStringsAndComments(code) {
  return tokenize(code)
    .map(({ type, text }) => (type === "string" || type === "comment" ? " ".repeat(text.length) : text))
    .join("");
}

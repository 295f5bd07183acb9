import { isMarkup, tokenize } from "inspector/code/tokens.js";

/** @param {string} code */
function withoutStringsAndComments(code) {
  const blank = (/** @type {string} */ type) => type === "string" || type === "comment";
  return tokenize(code)
    .map(({ type, text }) => (blank(type) ? " " : text))
    .join("");
}

/** How a page should take this code. @param {string} code @returns {CodeKind} */
export function guessKind(code) {
  if (isMarkup(code)) return "html";
  const bare = withoutStringsAndComments(code);
  const importsOrExports = /^\s*(import\b\s*[^\s(]|export\b)/m.test(bare);
  return importsOrExports || awaitsAtTopLevel(bare) ? "module" : "script";
}

/** @param {string} bare */
function awaitsAtTopLevel(bare) {
  if (!/\bawait\s/.test(bare)) return false;
  if (!/\basync\b/.test(bare)) return true;
  let depth = 0;
  for (const [token] of bare.matchAll(/[{}]|=>[^{};\n]*|\bawait\b/g)) {
    if (token === "{") depth++;
    else if (token === "}") depth--;
    else if (token === "await" && depth === 0) return true;
  }
  return false;
}

/** The first thing in the code that only Node has. @param {string} code */
export function nodeGlobalIn(code) {
  if (isMarkup(code)) return undefined;
  const globals = /(?<![.\w$])(process(?=\.)|require(?=\()|setImmediate|Buffer(?=\.)|__dirname|__filename)\b/;
  return globals.exec(withoutStringsAndComments(code))?.[1] ?? /\bfrom\s*["'](node:[\w/]+)/.exec(code)?.[1];
}

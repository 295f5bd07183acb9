import { isMarkup, isModule } from "inspector/code/syntax.js";
import { withoutStringsAndComments } from "inspector/code/tokens.js";

const NODE_GLOBALS =
  /(?<![.\w$])(process(?=\.)|require(?=\()|setImmediate|(?:Buffer|global)(?=\.)|module(?=\.exports)|__dirname|__filename)\b/;
const PAGE_GLOBALS =
  /(?<![.\w$])((?:document|window|location|localStorage)(?=\.)|(?:request(?:AnimationFrame|IdleCallback)|alert|MutationObserver|XMLHttpRequest)(?=\())/;

/** How a page should take this code. @param {string} code @returns {"html" | "module" | "script"} */
export function guessKind(code) {
  if (isMarkup(code)) return "html";
  return isModule(code) ? "module" : "script";
}

/** The first thing in the code that only Node has. @param {string} code */
export function nodeGlobalIn(code) {
  if (isMarkup(code)) return undefined;
  return (
    NODE_GLOBALS.exec(withoutStringsAndComments(code))?.[1] ?? /\bfrom\s*["'](node:[\w/]+)/.exec(code)?.[1]
  );
}

/** The first thing in the code that only a page has. @param {string} code */
export function pageGlobalIn(code) {
  return PAGE_GLOBALS.exec(withoutStringsAndComments(code))?.[1];
}

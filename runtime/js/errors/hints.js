// Hints for the errors that are common in pasted snippets.

const { say, scope, sourceLine } = require("runtime/native");
const { exec, slice } = require("runtime/intrinsics");
const { isAbsentGlobal } = require("runtime/absent");
const { framesFromSites, traceOf } = require("runtime/errors/stack");

/** @type {Record<string, [name: string, meant?: string]>} */
const STRAY_CHARACTERS = {
  "\u00ad": ["soft hyphen"],
  "\u200b": ["zero-width space"],
  "\u200c": ["zero-width non-joiner"],
  "\u200d": ["zero-width joiner"],
  "\u200e": ["left-to-right mark"],
  "\u200f": ["right-to-left mark"],
  "\u2060": ["word joiner"],
  "\u2013": ["en dash", "-"],
  "\u2014": ["em dash", "-"],
  "\u2212": ["minus sign", "-"],
  "\u00d7": ["multiplication sign", "*"],
  "\u2018": ["left single quotation mark", "'"],
  "\u2019": ["right single quotation mark", "'"],
  "\u201c": ["left double quotation mark", '"'],
  "\u201d": ["right double quotation mark", '"'],
  "\u2026": ["ellipsis", "..."],
  "\u3001": ["ideographic comma", ","],
  "\u3002": ["ideographic full stop", "."],
  "\u300a": ["left double angle bracket", "<"],
  "\u300b": ["right double angle bracket", ">"],
  "\u3010": ["left lenticular bracket", "["],
  "\u3011": ["right lenticular bracket", "]"],
};

const NODE_GLOBALS =
  /^(require|module|exports|process|Buffer|global|__dirname|__filename|setImmediate|clearImmediate)$/;
const PAGE_GLOBALS = /^(window|document|localStorage|alert|requestIdleCallback|MutationObserver)$/;

/** The label of the button beside a blog's code, which gets selected with it. */
const COPY_BUTTON = /(复制代码|複製代碼|Copy code)\s*$/;

/** @type {(character: string) => string | undefined} */
function describeStray(character) {
  const code = character.codePointAt(0) ?? 0;
  const number = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  const isFullWidth = code >= 0xff01 && code <= 0xff5e;
  const { 0: name, 1: meant } = isFullWidth
    ? ["full-width character", character.normalize("NFKC")]
    : (STRAY_CHARACTERS[character] ?? []);
  if (meant) return say("hint.stray-character", { name: `${name}`, character, number, meant });
  if (!name && !exec(/[\p{Cf}\p{Cc}]/u, character)) return undefined;
  return say("hint.invisible-character", { number: name ? `${number} (${name})` : number });
}

const awaitHint = () => (scope === "window" ? say("hint.await-in-page") : say("hint.await"));

/**
 * The parser may give up before it gets to the cause: at the `)` of `() ＝> 1`, or at the start of
 * a string that ends in a curly quote.
 * @type {(rest: string) => string | undefined}
 */
function hintFromRestOfLine(rest) {
  const stray = exec(/^\)\s*=?([＝＞])/, rest) ?? exec(/^(?:'[^']*([‘’＇])[^']*|"[^"]*([“”＂])[^"]*)$/, rest);
  if (stray) return describeStray(stray[1] ?? stray[2]);
  if (exec(COPY_BUTTON, rest)) return say("hint.copy-button");
  const entity = exec(/^\)\s*=(&gt;)/, rest);
  return entity ? say("hint.entity") : undefined;
}

/** @type {(error: Error) => string | undefined} */
function syntaxHint(error) {
  const sites = traceOf(error)?.sites ?? [];
  // The parser's own position is the only site that belongs to no function.
  if (sites.length === 0 || sites[0].getFunction()) return undefined;
  const frame = framesFromSites([sites[0]], 1, false)[0];
  const line = frame && sourceLine(frame.file, frame.line);
  if (!line) return undefined;

  const before = slice(line, 0, frame.column - 1);
  const rest = slice(line, frame.column - 1);
  const stray = exec(/^[\w$]*([^\t -~])/u, rest) ?? exec(/([^\t -~])\s*$/u, before);
  const hint = (stray && describeStray(stray[1])) || hintFromRestOfLine(rest);
  if (hint) return hint;

  if (exec(/\bawait\s*$/, before) || exec(/^await\b/, rest)) return awaitHint();
  const isModule = exec(scope === "node" ? /^file:/ : /#inline-\d|\.mjs\b/, sites[0].getFileName());
  if (exec(/^\s*(import\b(?!\s*\()|export\b)/, line) && !isModule) {
    return say("hint.module-syntax");
  }
  return undefined;
}

/** @type {(message: string) => string | undefined} */
function referenceHint(message) {
  const name = exec(/^(.+) is not defined$/, message)?.[1];
  if (!name) return undefined;
  // Outside async code, `await (x)` is a call.
  if (name === "await") return awaitHint();
  if (exec(COPY_BUTTON, name)) return say("hint.copy-button");
  if (isAbsentGlobal(name))
    return say(scope === "node" ? "hint.absent-in-node" : "hint.absent-in-browser", { name });
  if (scope !== "node" && exec(NODE_GLOBALS, name)) {
    return say("hint.node-global", { name });
  }
  if (scope === "worker" && exec(PAGE_GLOBALS, name)) {
    return say("hint.page-global-in-worker", { name });
  }
  if (scope === "node" && exec(PAGE_GLOBALS, name)) {
    return say("hint.page-global-in-node", { name });
  }
  const invisible = exec(/\p{Cf}/u, name);
  return invisible ? describeStray(invisible[0]) : undefined;
}

/**
 * A Markdown fence parses: as an empty template that is called with the code as its argument.
 * @type {(error: Error) => string | undefined}
 */
function fenceHint(error) {
  const frame = framesFromSites(traceOf(error)?.sites ?? [], 1, false)[0];
  const isFenced = frame && exec(/^\s*```/, sourceLine(frame.file, frame.line) ?? "");
  return isFenced ? say("hint.markdown") : undefined;
}

/** @type {(error: any) => string | undefined} */
function hintFor(error) {
  if (!traceOf(error)) return undefined;
  if (error.name === "TransactionInactiveError") return say("hint.transaction-inactive");
  if (error.name === "SyntaxError") return syntaxHint(error);
  if (error.name === "TypeError") return fenceHint(error);
  return error.name === "ReferenceError" ? referenceHint(`${error.message}`) : undefined;
}

module.exports = { hintFor };

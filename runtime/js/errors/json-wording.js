// "Unexpected token '<', "<!doctype "... is not valid JSON": V8's words quote the text, and the
// engine's error does not say where in it the trouble is.

const { SyntaxError, exec, includes, slice, split } = require("runtime/intrinsics");

const TOKEN = /[ \t\n\r]*("(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|true|false|null|[^]|$)/y;
const START_OF_LITERAL = /^(?:t(?:ru?)?|f(?:a(?:ls?)?)?|n(?:ul?)?)?/;
/** What a value that is no string turns into, when a page passes it by mistake. */
const STRINGIFIED = ["undefined", "NaN", "Infinity", "[object Object]"];
/** How many characters are quoted on each side. */
const CONTEXT = 10;

/** @type {(text: string, at: number) => string} */
function excerpt(text, at) {
  if (text.length <= 2 * CONTEXT) return `"${text}"`;
  if (at < CONTEXT) return `"${slice(text, 0, at + CONTEXT)}"...`;
  return `..."${slice(text, at - CONTEXT, at + CONTEXT)}"${at < text.length - CONTEXT ? "..." : ""}`;
}

/** @type {(problem: string, text: string, at: number) => string} */
function withPosition(problem, text, at) {
  const lines = split(slice(text, 0, at), "\n");
  return `${problem} JSON at position ${at} (line ${lines.length} column ${lines[lines.length - 1].length + 1})`;
}

/** @type {(text: string, start: number) => string | undefined} */
function describeMissingValue(text, start) {
  if (exec(/^"(?:[^"\\\n]|\\.)*$/, slice(text, start)))
    return withPosition("Unterminated string in", text, text.length);
  if (text[start] === '"' || text[start] === "-") return undefined;
  const at =
    start + /** @type {string[]} */ (exec(START_OF_LITERAL, slice(text, start, start + 4)))[0].length;
  if (at === text.length) return "Unexpected end of JSON input";
  return `Unexpected token '${text[at]}', ${excerpt(text, at)} is not valid JSON`;
}

/**
 * Undefined for the faults that the engine already words as V8 does, and for valid text.
 * @type {(text: string) => string | undefined}
 */
function describeFault(text) {
  if (includes(STRINGIFIED, text)) return `"${text}" is not valid JSON`;
  /** The brackets that are still to come, innermost first. */
  let closers = "";
  let wanted = "value";
  TOKEN.lastIndex = 0;
  for (let previous, token = ""; ; previous = token) {
    token = /** @type {string[]} */ (exec(TOKEN, text))[1];
    const at = TOKEN.lastIndex - token.length;
    if (token === closers[0] && (wanted === "comma" || previous === "[" || previous === "{")) {
      closers = slice(closers, 1);
      wanted = "comma";
    } else if (wanted === "comma") {
      if (closers === "" && token !== "")
        return withPosition("Unexpected non-whitespace character after", text, at);
      if (token !== ",") return undefined;
      wanted = closers[0] === "}" ? "name" : "value";
    } else if (wanted === "name") {
      if (previous === "," && token[0] !== '"')
        return withPosition("Expected double-quoted property name in", text, at);
      if (token[0] !== '"' || exec(TOKEN, text)?.[1] !== ":") return undefined;
      wanted = "value";
    } else if (token === "[" || token === "{") {
      closers = (token === "[" ? "]" : "}") + closers;
      wanted = token === "[" ? "value" : "name";
    } else if (token.length > 1 || exec(/\d/, token)) {
      wanted = "comma";
    } else {
      return describeMissingValue(text, at);
    }
  }
}

/**
 * What `JSON.parse(source)` should throw in place of `error`.
 * @type {(error: unknown, source: unknown) => unknown}
 */
function rewordJsonError(error, source) {
  const message = error instanceof SyntaxError && describeFault(`${source}`);
  return message ? new SyntaxError(message) : error;
}

module.exports = { rewordJsonError };

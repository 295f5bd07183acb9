// Names what was called when the engine says only "not a function".

const { blamedCallees, blamedCalleesIn } = require("runtime/native");
const {
  create,
  filter,
  functionToString,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  join,
  map,
  repeat,
  split,
} = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");

/** @type {Record<string, ReturnType<typeof calleesAt>>} By position: finding them takes a parse of the script. */
const known = create(null);

/** @param {string} source Its name or its text, as `find` takes it. @param {number} line @param {number} column */
function calleesAt(source, line, column, find = blamedCallees) {
  const found = find(source, line, column) ?? [];
  // In a script's first line, the engine's column for a property is one too small.
  return found.length > 0 ? found : (find(source, line, column + 1) ?? []);
}

/**
 * Code from `eval` or from a driver has no file, so the text of the failing function is searched.
 * @param {any} running
 * @param {number} line
 * @param {number} column
 */
function calleesInFunction(running, line, column) {
  const { lineNumber, columnNumber } = running;
  const text = `(\n${repeat(" ", columnNumber > 0 ? columnNumber - 1 : 0)}${functionToString(running)})`;
  return calleesAt(text, line - lineNumber + 2, column, blamedCalleesIn);
}

/**
 * Whether a path such as `console.log` leads from the global object to a function. No getter runs.
 * @param {string} path
 */
function isGlobalFunction(path) {
  /** @type {unknown} */
  let value = globalThis;
  for (const name of split(path, ".")) {
    let property;
    for (let link = value; isObject(link) && !property; link = getPrototypeOf(link)) {
      property = getOwnPropertyDescriptor(link, name);
    }
    value = property?.value;
  }
  return typeof value === "function";
}

/**
 * The engine gives `f(g(x))` one position for both calls. What is known to be a function is ruled out, and if
 * several callees remain, all are named.
 * @param {any} site The innermost call site.
 * @param {boolean} wasConstructing
 */
function describeFailedCall(site, wasConstructing) {
  const [file, line, column] = [site?.getFileName(), site?.getLineNumber(), site?.getColumnNumber()];
  if (!file || line < 1) return undefined;
  const hasNoFile = (file === "<input>" || file === "<anonymous>") && site.getFunction();
  const all = hasNoFile
    ? calleesInFunction(site.getFunction(), line, column || 1)
    : (known[`${file}:${line}:${column}`] ??= calleesAt(file, line, column || 1));
  const possible = filter(all, ([, isAfterNew]) => isAfterNew || !wasConstructing);
  const likely = filter(possible, ([text, , isDeclared]) => !isDeclared && !isGlobalFunction(text));
  const suspects = likely.length > 0 ? likely : possible;
  if (suspects.length === 0) return undefined;
  const names = map(suspects, ([text]) => text).reverse();
  return `${join(names, " or ")} is not a ${suspects[0][1] ? "constructor" : "function"}`;
}

module.exports = { describeFailedCall };

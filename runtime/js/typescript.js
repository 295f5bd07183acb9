// Runs TypeScript by stripping its types, as Node does.

const native = require("runtime/native");

/**
 * @param {string} source
 * @param {string} url
 * @returns {{ source: string, isModule: boolean, fault?: undefined } |
 *   { fault: string, isUnsupported: boolean, line: number, column: number, text: string }}
 */
function stripTypes(source, url) {
  const result = native.stripTypes(source, url);
  if (result.fault === undefined) return result;
  const before = source.slice(0, result.index).split("\n");
  const line = before.length;
  return { ...result, line, column: before[line - 1].length + 1, text: source.split("\n")[line - 1] };
}

/**
 * For a page: a source that cannot be stripped becomes one that throws at the line of its fault.
 * @param {string} source
 * @param {string} url
 */
function asJavaScript(source, url) {
  const result = stripTypes(source, url);
  if (result.fault === undefined) return result;
  const place = "\n".repeat(result.line - 1);
  return { source: `${place}throw new SyntaxError(${JSON.stringify(result.fault)});`, isModule: false };
}

module.exports = { asJavaScript, stripTypes };

// An ES module's exports are fixed before anything runs, so those of a CommonJS file have to be
// guessed from its text. Node guesses too: https://nodejs.org/api/esm.html#commonjs-namespaces

const { Module } = require("node/modules/commonjs");
const { readSource } = require("node/modules/source");

const NAME = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;
const ASSIGNED = new RegExp(String.raw`\bexports(?:\.(${NAME})|\[["']([^"'\n]+)["']\])\s*=(?!=)`, "gu");
const DEFINED = /\bdefineProperty\(\s*(?:module\.)?exports\s*,\s*["']([^"'\n]+)["']/g;
const FORWARDED =
  /(?:\bmodule\.exports\s*=|__export(?:Star)?\(|\.\.\.)\s*require\(\s*["']([^"'\n]+)["']\s*\)/g;
const LITERAL = /\bmodule\.exports\s*=\s*\{/g;
const GAP = String.raw`(?:\s|//.*|/\*[^]*?\*/)*`;
const SPREAD = String.raw`\.\.\.${NAME}(?:\([^)]*\))?\s*`;
const MEMBER = new RegExp(
  String.raw`${GAP}(?:${SPREAD}|(?:(?<name>${NAME})|["'](?<text>[^"'\n]*)["'])${GAP}(?<colon>:${GAP}(?<value>${NAME})?)?)(?<comma>,)?`,
  "guy",
);

/**
 * The keys of the object literal whose first member begins at `start`. Node reads on only while each
 * value is a bare name, and a script that relies on a later key must fail here as it does there.
 * @param {string} source
 * @param {number} start
 */
function* keysOfLiteral(source, start) {
  for (const { groups = {} } of source.slice(start).matchAll(MEMBER)) {
    const { name, text, colon, value, comma } = groups;
    if ((colon || text || (name === "get" && !comma)) && !value) return;
    if (name ?? text) yield name ?? text;
    if (!comma) return;
  }
}

/**
 * @param {string} filename
 * @param {Set<string>} [visited]
 * @returns {string[]}
 */
function exportNamesOf(filename, visited = new Set()) {
  if (visited.has(filename) || !filename.startsWith("/")) return [];
  visited.add(filename);
  const source = readSource(filename);
  const names = [...source.matchAll(ASSIGNED), ...source.matchAll(DEFINED)].map(
    (match) => match[1] ?? match[2],
  );
  for (const match of source.matchAll(LITERAL))
    names.push(...keysOfLiteral(source, match.index + match[0].length));
  for (const [, request] of source.matchAll(FORWARDED)) {
    try {
      names.push(...exportNamesOf(Module._resolveFilename(request, new Module(filename)), visited));
    } catch {
      // The `require` may be in a branch that is never taken. If it is taken, it throws then.
    }
  }
  return names;
}

exports.exportNamesOf = exportNamesOf;

// An ES module's exports are fixed before anything runs, so those of a CommonJS file have to be
// read from its source, as Node does: https://nodejs.org/api/esm.html#commonjs-namespaces

const { Module } = require("node/modules/commonjs");
const { readSource } = require("node/modules/source");
const { exportNames } = require("node/native");

/**
 * @param {string} filename
 * @param {Set<string>} [visited]
 * @returns {string[]}
 */
function exportNamesOf(filename, visited = new Set()) {
  if (visited.has(filename) || !filename.startsWith("/")) return [];
  visited.add(filename);
  const { names, forwarded } = exportNames(readSource(filename));
  for (const request of forwarded) {
    try {
      names.push(...exportNamesOf(Module._resolveFilename(request, new Module(filename)), visited));
    } catch {
      // The `require` may be in a branch that is never taken. If it is taken, it throws then.
    }
  }
  return names;
}

exports.exportNamesOf = exportNamesOf;

const { Module, loadFile } = require("node/modules/commonjs");
const { formatOf } = require("node/modules/format");
const { givenSources } = require("node/modules/source");

/**
 * Runs the script that was named on the command line.
 * @param {string} script
 * @param {string | undefined} source Its text, when it did not come from the file.
 */
function runMain(script, source) {
  if (source !== undefined) givenSources.set(script, source);
  const filename = source === undefined ? Module._resolveFilename(script) : script;
  if (formatOf(filename) === "module") require("node/modules/esm").runMainModule(filename);
  else loadFile(filename, null);
}

exports.runMain = runMain;

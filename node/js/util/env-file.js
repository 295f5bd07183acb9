// `.env` files. https://nodejs.org/api/environment_variables.html#env-files

const { process } = require("node/process/object");
const { validateString } = require("node/validators");

/** A quoted value may span lines. Any other ends at a comment or with its line. */
const ASSIGNMENT = /^[ \t]*(?:export +)?([^#=\s][^=\n]*)=[ \t]*(?:(["'`])([^]*?)\2|([^#\n]*))/gm;

/** @param {string} content */
function parseEnv(content) {
  validateString(content, "content");
  const variables = new Map();
  for (const [, name, quote, quoted, bare] of content.replaceAll("\r", "").matchAll(ASSIGNMENT))
    variables.set(name.trim(), quote === '"' ? quoted.replaceAll("\\n", "\n") : (quoted ?? bare.trim()));
  return Object.fromEntries([...variables.keys()].sort().map((name) => [name, variables.get(name)]));
}

/** A variable that is set already keeps its value. */
function loadEnvFile(path = ".env") {
  const variables = parseEnv(require("node/fs").readFileSync(path, "utf8"));
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
}

module.exports = { loadEnvFile, parseEnv };

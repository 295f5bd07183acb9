// https://nodejs.org/api/typescript.html#type-stripping

const { codedError } = require("node/errors");
const { addExcerpt } = require("node/modules/excerpt");
const { stripTypes } = require("runtime/typescript");

/** @type {(source: string, url: string) => string} */
function strip(source, url) {
  const result = stripTypes(source, url);
  if (result.fault === undefined) return result.source;
  const code = result.isUnsupported ? "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX" : "ERR_INVALID_TYPESCRIPT_SYNTAX";
  throw addExcerpt(codedError(SyntaxError, code, result.fault), { ...result, url }, result.text);
}

/** @type {(source: string, path: string, url: string) => string} `url` is the name that it will run under. */
function stripFile(source, path, url) {
  if (!path.includes("/node_modules/")) return strip(source, url);
  const message = `Stripping types is currently unsupported for files under node_modules, for "${url}"`;
  throw codedError(Error, "ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING", message);
}

/** @type {(code: string, options?: { mode?: string, sourceUrl?: string }) => string} */
function stripTypeScriptTypes(code, options = {}) {
  const { validateObject, validateOneOf, validateString } = require("node/validators");
  validateString(code, "code");
  validateObject(options, "options");
  const { mode = "strip", sourceUrl = "" } = options;
  validateOneOf(mode, "options.mode", ["strip", "transform"]);
  validateString(sourceUrl, "options.sourceUrl");
  if (mode === "transform") throw require("node/absent").notImplemented("Transforming TypeScript");
  return strip(code, "") + (sourceUrl && `\n\n//# sourceURL=${sourceUrl}`);
}

module.exports = { stripFile, stripTypeScriptTypes };

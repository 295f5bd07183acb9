// https://nodejs.org/api/process.html#processemitwarningwarning-options

const { nextTick } = require("node/process/next-tick");
const { process } = require("node/process/object");
const { validateString } = require("node/validators");

/**
 * @param {string | Error} warning
 * @param {any} [type] A name, or an object with `type`, `code` and `detail`.
 * @param {any} [code]
 */
function emitWarning(warning, type, code) {
  let detail;
  if (typeof type === "object" && type !== null) ({ type, code, detail } = type);
  if (typeof type === "function") type = undefined;
  if (typeof code === "function") code = undefined;
  if (type !== undefined) validateString(type, "type");
  if (code !== undefined) validateString(code, "code");
  const error =
    typeof warning === "string" ? createWarning(warning, type || "Warning", code, detail) : warning;
  if (!(error instanceof Error))
    throw require("node/errors").invalidArgType("warning", ["Error", "string"], warning);
  const isDeprecation = error.name === "DeprecationWarning";
  if (isDeprecation && process.noDeprecation) return;
  nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw error;
    process.emit("warning", error);
  });
}

/** @type {(message: string, name: string, code?: string, detail?: unknown) => Error} */
function createWarning(message, name, code, detail) {
  const warning = Object.assign(
    new Error(message),
    { name },
    code && { code },
    typeof detail === "string" && { detail },
  );
  warning.stack = warning.stack?.replace(/^Error/, () => name);
  return warning;
}

/**
 * The `warning` listener that a process starts with.
 * @param {Error & { code?: string, detail?: unknown }} warning
 */
function printWarning(warning) {
  if (!(warning instanceof Error) || process.env.NODE_NO_WARNINGS === "1") return;
  const code = warning.code ? `[${warning.code}] ` : "";
  const detail = typeof warning.detail === "string" ? `\n${warning.detail}` : "";
  const text = `(node:${process.pid}) ${code}${warning.name}: ${warning.message}${detail}\n`;
  const file = process.env.NODE_REDIRECT_WARNINGS;
  if (file) require("node/fs").appendFileSync(file, text);
  else require("node/process/stdio").print(2, text);
}

module.exports = { emitWarning, printWarning };

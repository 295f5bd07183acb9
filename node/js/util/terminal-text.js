// Colours in a terminal. https://nodejs.org/api/util.html#utilstyletextformat-text-options

const { isTerminal } = require("node/native");
const { process } = require("node/process/object");
const { validateOneOf, validateString } = require("node/validators");

// oxlint-disable-next-line no-control-regex -- an escape sequence is what it looks for
const ESCAPE_SEQUENCE = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;

/** @param {boolean} isTty @param {Record<string, string | undefined>} env */
function wantsColors(isTty, env = process.env) {
  const { FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS, TERM } = env;
  if (FORCE_COLOR !== undefined) return ["", "1", "2", "3", "true"].includes(FORCE_COLOR);
  return isTty && !NO_COLOR && !NODE_DISABLE_COLORS && TERM !== "dumb";
}

/**
 * @param {string | string[]} format
 * @param {string} text
 * @param {{ validateStream?: boolean, stream?: { isTTY?: boolean } }} [options]
 */
function styleText(format, text, { validateStream = true, stream } = {}) {
  validateString(text, "text");
  const colors = /** @type {Record<string, number[]>} */ (require("runtime/inspect/inspect").inspect.colors);
  const names = [format].flat().filter((name) => name !== "none");
  for (const name of names) validateOneOf(name, "format", Object.getOwnPropertyNames(colors));
  if (validateStream && !wantsColors(stream ? stream.isTTY === true : isTerminal(1))) return text;
  return names.reduceRight(
    (styled, name) => `\x1b[${colors[name][0]}m${styled}\x1b[${colors[name][1]}m`,
    text,
  );
}

/** @param {string} text */
function stripVTControlCharacters(text) {
  validateString(text, "str");
  return text.replace(ESCAPE_SEQUENCE, "");
}

module.exports = { stripVTControlCharacters, styleText, wantsColors };

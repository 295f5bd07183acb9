// Glob patterns, taken apart into one pattern for each name of a path.

const native = require("node/native");
const { validateString } = require("node/validators");

/** Braces may hold slashes, so they go first. @param {string} pattern @returns {string[]} */
function expandBraces(pattern) {
  const group = /\{([^{}]*,[^{}]*)\}/.exec(pattern);
  if (!group) return [pattern];
  const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
  return group[1].split(",").flatMap((choice) => expandBraces(before + choice + after));
}

/** @param {string} pattern */
const toAlternatives = (pattern) => expandBraces(pattern).map((each) => each.split(/\/+/));

/** @param {string} part */
const isLiteral = (part) => !/[*?[]/.test(part);

/** A wildcard does not match the dot that hides a name. @param {string} name @param {string} part */
function matchesName(name, part) {
  if (isLiteral(part)) return name === part;
  return (
    (!name.startsWith(".") || part.startsWith(".")) && native.matchesGlob(name, part.replace(/^!/, "\\!"))
  );
}

/** @param {string[]} names @param {string[]} parts @returns {boolean} */
function matchesNames(names, [part, ...rest]) {
  if (part === undefined || names.length === 0) return part === undefined && names.length === 0;
  const canTakeName = part === "**" ? !names[0].startsWith(".") : matchesName(names[0], part);
  if (canTakeName && matchesNames(names.slice(1), rest)) return true;
  if (part !== "**") return false;
  return matchesNames(names, rest) || (canTakeName && matchesNames(names.slice(1), [part, ...rest]));
}

/** @param {string} path @param {string} pattern */
function matchesGlob(path, pattern) {
  validateString(path, "path");
  validateString(pattern, "pattern");
  return toAlternatives(pattern).some((parts) => matchesNames(path.split(/\/+/), parts));
}

module.exports = { isLiteral, matchesGlob, matchesName, toAlternatives };

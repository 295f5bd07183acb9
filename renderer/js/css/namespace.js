// CSS.supports and CSS.escape.

const native = require("renderer/native");
const { defineProperty } = require("runtime/intrinsics");
const { requireArguments } = require("runtime/webidl");

/**
 * https://drafts.csswg.org/cssom/#serialize-an-identifier
 * @type {(character: string, index: number, identifier: string) => string}
 */
function escapeCharacter(character, index, identifier) {
  if (character === "\0") return "\uFFFD";
  const isLeading = index === 0 || (index === 1 && identifier[0] === "-");
  const isControl = character < " " || character === "\x7F";
  if (isControl || (isLeading && /\d/.test(character))) return `\\${character.charCodeAt(0).toString(16)} `;
  return identifier !== "-" && (character > "\x7F" || /[\w-]/.test(character)) ? character : `\\${character}`;
}

const CSS = {
  /**
   * @param {string} conditionOrProperty
   * @param {string} value
   */
  supports(conditionOrProperty, value = "") {
    requireArguments(arguments.length, 1, "CSS.supports");
    const first = `${conditionOrProperty}`;
    if (arguments.length === 1)
      return native.supportsCondition(first) || native.supportsCondition(`(${first})`);
    return !!native.setDeclaration("", first, `${value}`, false);
  },

  /** @param {string} identifier */
  escape(identifier) {
    requireArguments(arguments.length, 1, "CSS.escape");
    return `${identifier}`.replace(/[^]/g, escapeCharacter);
  },
};
defineProperty(CSS, Symbol.toStringTag, { value: "CSS", configurable: true });

module.exports = { CSS };
